#include "library_calls.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <typeindex>
#include <utility>

#include "backends/common/runtime/locked.hpp"
#include "recorder.hpp"

// A program need not link NCCL.
struct ncclComm;
extern "C" __attribute__((weak)) int ncclCommCuDevice(const ncclComm* comm, int* device);

namespace lockstep::detail::record {

// What each handle has kept, by the parameter's name and in order.
using KeptOperands = std::map<std::pair<std::type_index, const void*>, std::vector<NamedOperand>>;

// The calls of an open group wait here. A program and its shared libraries have one between them.
struct Group {
  int depth = 0;
  std::vector<std::shared_ptr<PendingCall>> calls;
};

Group& group_of_thread() {
  thread_local Group group;
  return group;
}

namespace {

bool is_stream(const Operand& given) { return given.handle != nullptr && *given.handle == typeid(cudaStream_t); }

std::vector<NamedOperand> kept_by(const Operand& handle) {
  if (handle.handle == nullptr) return {};
  runtime::Locked<KeptOperands> kept;
  const auto found = kept->find({*handle.handle, handle.pointer});
  return found != kept->end() ? found->second : std::vector<NamedOperand>{};
}

void keep(const std::vector<NamedOperand>& operands) {
  const Operand& first = operands.front().operand;
  const bool is_new = first.depth == 2;
  runtime::Locked<KeptOperands> all;
  auto& kept = (*all)[{*first.handle, is_new ? *static_cast<const void* const*>(first.pointer) : first.pointer}];
  if (is_new) return kept.assign(operands.begin() + 1, operands.end());
  for (auto given = operands.begin() + 1; given != operands.end(); ++given) {
    const auto old = std::find_if(kept.begin(), kept.end(),
                                  [&](const NamedOperand& one) { return std::string_view(one.name) == given->name; });
    if (old == kept.end()) {
      kept.push_back(*given);
    } else {
      old->operand.pointer = given->operand.pointer;
    }
  }
}

LibraryWork describe(const char* name, const void* caller, const std::vector<NamedOperand>& operands) {
  LibraryWork work{caller, name, {}, nullptr};
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Operand& given = operands[i].operand;
    if (given.handle != nullptr && *given.handle == typeid(ncclComm*) && ncclCommCuDevice != nullptr) {
      ncclCommCuDevice(static_cast<const ncclComm*>(given.pointer), &work.device);
    }
    // A handle's pointers count as the members of a struct.
    std::size_t offset = 0;
    for (const auto& [member, held] :
         given.handle != nullptr && !is_stream(given) ? kept_by(given) : std::vector{operands[i]}) {
      if (is_stream(held)) work.stream = static_cast<cudaStream_t>(const_cast<void*>(held.pointer));
      if (held.pointer == nullptr || held.handle != nullptr) continue;
      work.pointers.push_back(
          {reinterpret_cast<std::uintptr_t>(held.pointer), i + 1, offset, {8, held.depth, held.element}});
      offset += 8;
    }
  }
  return work;
}

}  // namespace

Operand element_among(std::initializer_list<const char*> names, unsigned value) {
  return {nullptr, value < names.size() && *names.begin()[value] != '-' ? names.begin()[value] : ""};
}

Operand operand(cudaDataType type) {
  return element_among(
      {"f32",  "f64",  "f16", "i8", "f32", "f64", "f16", "i8",  "u8",  "u8",  "i32", "i32", "u32", "u32",
       "bf16", "bf16", "-",   "-",  "-",   "-",   "i16", "i16", "u16", "u16", "i64", "i64", "u64", "u64"},
      type);
}

Operand typed(Operand pointer, const Operand& type) {
  pointer.element = type.element;
  for (const NamedOperand& kept : kept_by(type)) {
    if (*kept.operand.element != '\0') pointer.element = kept.operand.element;
  }
  return pointer;
}

struct LibraryCall::State {
  Role role;
  std::vector<NamedOperand> operands;
  std::shared_ptr<PendingCall> pending;
  Unrecorded unrecorded;
};

LibraryCall::LibraryCall(Role role, const char* name, const void* caller, bool is_linked,
                         std::initializer_list<NamedOperand> operands) {
  if (!is_linked) {
    std::fprintf(stderr, "lockstep: with --record, a program that calls %s must link that function's shared library.\n",
                 name);
    ::_exit(2);
  }
  if (passes_through()) return;
  std::shared_ptr<PendingCall> pending = role == Role::work ? begin_call(describe(name, caller, operands)) : nullptr;
  state_.reset(new State{role, operands, std::move(pending), {}});
}

LibraryCall::~LibraryCall() = default;

void LibraryCall::conclude(int status) {
  if (state_ == nullptr) return;
  const Role role = state_->role;
  Group& group = group_of_thread();
  if (role == Role::keeps && status == 0) keep(state_->operands);
  if (role == Role::drops) {
    const Operand& handle = state_->operands.front().operand;
    runtime::Locked<KeptOperands>()->erase({*handle.handle, handle.pointer});
  }
  // A refused call does nothing.
  if (state_->pending != nullptr && status == 0) group.calls.push_back(state_->pending);
  state_.reset();
  if (role == Role::opens) ++group.depth;
  if (role == Role::closes && group.depth > 0) --group.depth;
  if (group.depth > 0) return;
  for (const auto& call : std::exchange(group.calls, {})) finish_call(*call);
}

}  // namespace lockstep::detail::record
