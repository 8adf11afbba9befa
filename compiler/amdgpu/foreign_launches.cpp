// In ROCm's objects a kernel's symbol is a variable. A launch leaves its configuration with ROCm, and calls a function
// whose name begins with __device_stub__.
#include <llvm/Demangle/Demangle.h>

#include "passes.hpp"

namespace lockstep::detail::amdgpu {
namespace {

// Only Lockstep's objects have a symbol with this suffix.
constexpr const char* own_suffix = ".own";

std::string name_of_rocms_stub(const Function& kernel) {
  const std::string symbol = kernel.getName().str();
  const std::string name = kernel.getFnAttribute(marks::identifier).getValueAsString().str();
  const std::string mangled = std::to_string(name.size()) + name;
  std::string prefixed = "__device_stub__" + name;
  // A namespace may have the kernel's name too.
  for (size_t at = 0; (at = symbol.find(mangled, at)) != std::string::npos; ++at) {
    std::string changed = std::string(symbol).replace(at, mangled.size(), std::to_string(prefixed.size()) + prefixed);
    const std::string text = demangle(changed);
    if (any_of(StringRef("(<["), [&](char next) { return StringRef(text).contains(prefixed + next); }) &&
        text != changed)
      return changed;
  }
  return prefixed;
}

Function* like(Function& kernel, GlobalValue::LinkageTypes linkage, const Twine& name) {
  Function* function = Function::Create(kernel.getFunctionType(), linkage, name, kernel.getParent());
  function->setAttributes(kernel.getAttributes());
  if (!function->hasLocalLinkage()) function->setVisibility(kernel.getVisibility());
  return function;
}

void end_in_call(IRBuilder<>& builder, Function& callee) {
  const SmallVector<Value*> arguments(make_pointer_range(builder.GetInsertBlock()->getParent()->args()));
  builder.CreateCall(&callee, arguments)->setAttributes(callee.getAttributes().removeFnAttributes(callee.getContext()));
  builder.CreateRetVoid();
}

void offer(Function& kernel) {
  const auto linkage = kernel.isWeakForLinker() ? GlobalValue::WeakODRLinkage : GlobalValue::ExternalLinkage;
  for (const bool is_for_rocm : {false, true}) {
    Function* entry =
        like(kernel, linkage, is_for_rocm ? name_of_rocms_stub(kernel) : kernel.getName().str() + own_suffix);
    IRBuilder<> builder(BasicBlock::Create(kernel.getContext(), "", entry));
    if (is_for_rocm) call_library(builder, "lockstep_take_launch", builder.getVoidTy());
    end_in_call(builder, kernel);
  }
}

void reach(Function& kernel) {
  const auto is_launch = [](const Use& use) {
    const auto* call = dyn_cast<CallBase>(use.getUser());
    return call != nullptr && call->isCallee(&use);
  };
  if (none_of(kernel.uses(), is_launch)) return;
  Function* launcher = like(kernel, GlobalValue::InternalLinkage, kernel.getName() + ".launcher");
  kernel.replaceUsesWithIf(launcher, is_launch);
  Function* own = like(kernel, GlobalValue::ExternalWeakLinkage, kernel.getName() + own_suffix);
  const auto block = [&] { return BasicBlock::Create(kernel.getContext(), "", launcher); };
  BasicBlock *entry = block(), *direct = block(), *foreign = block(), *accepted = block(), *refused = block();
  IRBuilder<> builder(entry);
  builder.CreateCondBr(builder.CreateIsNotNull(own), direct, foreign);
  builder.SetInsertPoint(direct);
  end_in_call(builder, kernel);
  builder.SetInsertPoint(foreign);
  builder.CreateCondBr(builder.CreateIsNull(call_library(builder, "lockstep_give_launch", builder.getInt32Ty())),
                       accepted, refused);
  builder.SetInsertPoint(accepted);
  end_in_call(builder, *like(kernel, GlobalValue::ExternalLinkage, name_of_rocms_stub(kernel)));
  IRBuilder<>(refused).CreateRetVoid();
}

}  // namespace

void join_foreign_launches(Module& host) {
  for (Function* function : to_vector(make_pointer_range(host))) {
    if (!function->hasFnAttribute(marks::identifier) || function->hasLocalLinkage()) continue;
    function->isDeclaration() ? reach(*function) : offer(*function);
  }
}

}  // namespace lockstep::detail::amdgpu
