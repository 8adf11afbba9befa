// The GPU's part of backends/common/children/requests.hpp. The host reads the requests once the grid has ended.
#pragma once

#include "../request_log.hpp"
#include "places.hpp"

namespace children = lockstep::detail::children;

struct ParentBlock {
  children::Parent* parent;
  const children::Answers* answers;
  uint16_t errors[1024];
};

static LOCKSTEP_IN_LDS ParentBlock& parent_block() {
  LOCKSTEP_SHARED ParentBlock block;
  return block;
}

static children::Word count_up(children::Word& counter, children::Word step) {
  return __atomic_fetch_add(&counter, step, __ATOMIC_RELAXED);
}

// A kernel's address that the host has taken is its stub.
static const children::KernelEntry* find_entry(const void* kernel) {
  const children::Answers& answers = *parent_block().answers;
  uint64_t index = cast<uint64_t>(kernel) - 1;
  if (index >= answers.kernel_count) {
    for (index = 0; index < answers.kernel_count && answers.kernels[index].stub != kernel;) ++index;
  }
  return index < answers.kernel_count && answers.kernels[index].stub != nullptr ? &answers.kernels[index] : nullptr;
}

extern "C" {

// Every thread of a parent begins with this, so none needs a barrier.
void lockstep_begin_parent(const children::ParentArgument* argument) {
  parent_block().parent = argument->parent;
  parent_block().answers = argument->answers;
  parent_block().errors[thread_number()] = 0;
}

int lockstep_child_error(unsigned thread) { return parent_block().errors[thread]; }

void lockstep_child_set_error(unsigned thread, int error) {
  parent_block().errors[thread] = static_cast<uint16_t>(error);
}

children::Word lockstep_child_handle() { return count_up(parent_block().parent->log->handles, 1); }

children::Word lockstep_child_fact(unsigned number) { return parent_block().answers->facts[number]; }

__attribute__((noinline)) int lockstep_child_queue(const children::Request* request, const void* arguments) {
  constexpr int invalid_configuration = 9, pending_count_exceeded = 69;
  // The hardware counts an axis's threads in 32 bits.
  if ((uint64_t{request->blocks[0]} * request->threads[0]) >> 32 != 0) return invalid_configuration;
  children::Parent& parent = *parent_block().parent;
  children::Log& log = *parent.log;
  const bool is_tail = request->stream == children::tail_stream;
  if (request->action == children::Action::launch &&
      count_up(parent.pending, is_tail ? 1 : 0) >= lockstep_child_fact(children::pending_limit_fact))
    return pending_count_exceeded;
  const uint64_t bytes = entry_bytes(*request), offset = count_up(log.claimed, bytes);
  if (offset + bytes > log.capacity) {
    if (offset <= log.capacity) log.filled = offset;
    return pending_count_exceeded;
  }
  auto* entry = cast<children::Entry*>(log.entries + offset);
  *entry = {*request, &parent};
  __builtin_memcpy(entry + 1, arguments, request->argument_bytes);
  return 0;
}

__attribute__((noinline)) bool lockstep_child_kernel(const void* kernel, children::KernelFacts* facts) {
  const children::KernelEntry* entry = find_entry(kernel);
  if (entry != nullptr) *facts = entry->facts;
  return entry != nullptr;
}

int lockstep_child_occupancy(const void* kernel, int threads, unsigned shared_bytes) {
  const children::KernelEntry& entry = *find_entry(kernel);
  const int blocks = entry.resident_blocks[(threads - 1) / 32];
  if (shared_bytes == 0) return blocks;
  const auto room = static_cast<int>(parent_block().answers->shared_bytes_of_multiprocessor /
                                     (entry.facts.shared_bytes + shared_bytes));
  return room < blocks ? room : blocks;
}
}
