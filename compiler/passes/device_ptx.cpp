// The front end's module as the PTX reader's target.
#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/Signals.h>

#include "compiler/ptx/assembly.hpp"
#include "compiler/ptx/lower.hpp"
#include "compiler/ptx/module.hpp"
#include "modules.hpp"

namespace lockstep::detail::lower {
namespace {

// Only shared memory has addresses of its own: the offsets that __cvta_generic_to_shared gives.
class DeviceModule final : public ptx::Target {
 public:
  DeviceModule(Module& device, const Options& options) : device_(device), options_(options) {}

  Function* library_function(StringRef name) override { return device_.getFunction((marks::ptx_library + name).str()); }

  Value* to_generic(IRBuilder<>& ir, ptx::Space space, Value* address) override {
    Value* whole = ptx::reinterpret(ir, address, ir.getPtrTy());
    if (space != ptx::Space::shared) return whole;
    Value* offset = ptx::reinterpret(ir, address, ir.getInt64Ty());
    Value* found = ptx::call_library(ir, *this, "shared_address", offset);
    if (!address->getType()->isPointerTy()) return found;
    // A GPU also takes a generic pointer there, since it ignores the upper bits.
    return ir.CreateSelect(ir.CreateICmpULE(offset, ir.getInt64(UINT32_MAX)), found, whole);
  }

  Value* from_generic(IRBuilder<>& ir, ptx::Space space, Value* pointer) override {
    return space == ptx::Space::shared ? ptx::call_library(ir, *this, "shared_offset", pointer) : pointer;
  }

  std::optional<ptx::Symbol> find_symbol(IRBuilder<>& ir, StringRef name) override {
    GlobalVariable* variable = device_.getNamedGlobal(name);
    if (variable == nullptr || !variable->hasAttribute(marks::device)) return std::nullopt;
    if (variable->isThreadLocal()) return ptx::Symbol{ptx::Space::shared, ir.CreateThreadLocalAddress(variable)};
    return ptx::Symbol{ptx::Space::global, variable};
  }

  // As the front end leaves a __shared__ variable.
  std::string add_shared_variable(StringRef name, uint64_t bytes, Align alignment) override {
    Type* type = ArrayType::get(Type::getInt8Ty(device_.getContext()), bytes);
    auto* variable = new GlobalVariable(device_, type, false, GlobalValue::InternalLinkage,
                                        Constant::getNullValue(type), name + ".ptx");
    variable->setThreadLocal(true);
    variable->setAlignment(alignment);
    variable->addAttribute(marks::device);
    return variable->getName().str();
  }

  SyncScope::ID fence_scope(ptx::Scope scope) override {
    if (options_.sync_scope != nullptr) return options_.sync_scope(device_.getContext(), scope);
    // A block's threads share one worker.
    return scope == ptx::Scope::block ? SyncScope::SingleThread : SyncScope::System;
  }

  void weaken(IRBuilder<>& ir, Instruction& access, ptx::Scope scope, bool acquires) override {
    if (options_.sync_scope == nullptr) return;
    if (access.isAtomic()) relax(access, fence_scope(scope));
    if (acquires) ir.CreateFence(AtomicOrdering::Acquire, fence_scope(scope));
  }

  void note_access(IRBuilder<>& ir, Value* pointer, Align alignment) override {
    if (options_.checks && alignment > 1) check_alignment(ir, pointer, alignment);
  }

  bool contracts() override { return options_.contracts; }

 private:
  Module& device_;
  const Options& options_;
};

// A named barrier does not wait for a warp that has ended.
void note_ends_of_threads(Module& device, ptx::Target& target) {
  Function* wait = target.library_function("wait_at_barrier");
  for (Function& function : device) {
    if (!function.hasFnAttribute(marks::kernel) || !reachable_from(function).contains(wait)) continue;
    for (ReturnInst* end : instructions_of<ReturnInst>(function)) {
      IRBuilder<> ir(end);
      ptx::call_library(ir, target, "leave_barriers");
    }
  }
}

}  // namespace

void read_ptx(Module& device, const Options& options) {
  DeviceModule target(device, options);
  // The front end emits the library only in a file that has PTX.
  if (target.library_function("trap") == nullptr) return;
  ptx::read_inline_assembly(device, target);
  ptx::fit_calls_across_languages(device);
  note_ends_of_threads(device, target);
  for (Function& function : device) {
    if (function.getName().starts_with(marks::ptx_library)) internalise(function);
  }
  remove_unused(device);
}

bool read_ptx_module(StringRef text, Module& device, const Options& options, raw_ostream& log) {
  DeviceModule target(device, options);
  StripDebugInfo(device);
  const ptx::Faults faults = ptx::read_module(text, device, target, options.is_relocatable);
  for (const auto& [line, message] : faults)
    log << device.getSourceFileName() << ':' << line << ": error: " << message << '\n';
  return faults.empty();
}

void report_refused_ptx(const Module& object) {
  const std::vector<std::string> messages = ptx::remaining_refusals(object);
  if (messages.empty()) return;
  for (const std::string& message : messages) errs() << message << '\n';
  // That removes the unfinished object. clang would take any gentler exit for a crash.
  sys::RunInterruptHandlers();
  std::_Exit(1);
}

}  // namespace lockstep::detail::lower
