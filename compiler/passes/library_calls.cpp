#include "modules.hpp"

namespace lockstep::detail::lower {
namespace {

// The runtime's function takes the first so many arguments.
void redirect(Function& function, StringRef name, size_t argument_count) {
  FunctionType* type = function.getFunctionType();
  if (argument_count < type->getNumParams()) {
    type = FunctionType::get(type->getReturnType(), type->params().take_front(argument_count), false);
  }
  FunctionCallee replacement = function.getParent()->getOrInsertFunction(name, type);
  for (User* user : make_early_inc_range(function.users())) {
    auto* call = dyn_cast<CallInst>(user);
    if (call == nullptr || call->getCalledOperand() != &function) continue;
    SmallVector<Value*> arguments(call->args());
    arguments.resize(std::min(argument_count, arguments.size()));
    replace(*call, IRBuilder<>(call).CreateCall(replacement, arguments));
  }
  function.replaceAllUsesWith(replacement.getCallee());
}

}  // namespace

void redirect_library_calls(Module& device, const Options& options) {
  for (Function& function : device) {
    if (!function.isDeclaration()) continue;
    const StringRef name = function.getName();
    // CUDA's own form, which a program declares for itself.
    if (name == "__assertfail") redirect(function, "lockstep_assert_fail", 4);
    if (function.hasFnAttribute(marks::device)) continue;
    if (name == "printf") redirect(function, "lockstep_printf", SIZE_MAX);
    if (name == "__assert_fail") redirect(function, "lockstep_assert_fail", SIZE_MAX);
    if (name == "clock") redirect(function, "lockstep_clock", 0);
    if (name == "llvm.trap" || name == "abort") redirect(function, "lockstep_trap", 0);
    // The checker has a heap of its own.
    if (options.checks) continue;
    const bool is_new = name.starts_with("_Znwm") || name.starts_with("_Znam");
    const bool is_aligned = name.contains("align_val_t");
    if (name == "malloc" || (is_new && !is_aligned && !name.contains("Pv"))) redirect(function, "lockstep_malloc", 1);
    if (is_new && is_aligned) redirect(function, "lockstep_aligned_malloc", 2);
    if (name == "free" || name.starts_with("_ZdlPv") || name.starts_with("_ZdaPv"))
      redirect(function, "lockstep_free", 1);
  }
}

void check_alignment(IRBuilder<>& builder, Value* address, Align alignment) {
  Module& module = *builder.GetInsertBlock()->getModule();
  builder.CreateCall(module.getOrInsertFunction("lockstep_check_alignment", builder.getVoidTy(), builder.getPtrTy(),
                                                builder.getInt64Ty()),
                     {address, builder.getInt64(alignment.value())});
}

}  // namespace lockstep::detail::lower
