#include "globals.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/ReplaceConstant.h>

namespace lockstep::detail::lower {

void replace_in_device_code(GlobalValue& variable, function_ref<Value*(IRBuilder<>&)> find) {
  convertUsersOfConstantsToInstructions({&variable});
  MapVector<Function*, SetVector<Instruction*>> users;
  for (User* user : variable.users()) {
    auto* step = dyn_cast<Instruction>(user);
    if (step != nullptr && is_device_code(*step->getFunction())) users[step->getFunction()].insert(step);
  }
  for (const auto& [function, steps] : users) {
    BasicBlock& entry = function->getEntryBlock();
    IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
    builder.SetCurrentDebugLocation({});
    Value* address = find(builder);
    for (Instruction* step : steps) {
      const auto* intrinsic = dyn_cast<IntrinsicInst>(step);
      if (intrinsic != nullptr && intrinsic->getIntrinsicID() == Intrinsic::threadlocal_address) {
        replace(*step, address);
      } else {
        step->replaceUsesOfWith(&variable, address);
      }
    }
  }
}

CallInst* ask_for_address(IRBuilder<>& builder, StringRef function, ArrayRef<Value*> arguments) {
  const SmallVector<Type*> types(arguments.size(), builder.getPtrTy());
  FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      function, FunctionType::get(builder.getPtrTy(), types, false));
  auto& declaration = *cast<Function>(callee.getCallee());
  declaration.setDoesNotAccessMemory();
  declaration.setDoesNotThrow();
  declaration.setWillReturn();
  declaration.setSpeculatable();
  declaration.addRetAttr(Attribute::NonNull);
  return builder.CreateCall(callee, arguments);
}

Constant* private_constant(Module& module, Constant* value) {
  auto* global =
      new GlobalVariable(module, value->getType(), true, GlobalValue::PrivateLinkage, value, "lockstep.table");
  global->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  return global;
}

Constant* text_constant(Module& module, StringRef text) {
  return private_constant(module, ConstantDataArray::getString(module.getContext(), text));
}

Constant* array_constant(Module& module, ArrayRef<Constant*> elements) {
  if (elements.empty()) return or_null(module, nullptr);
  return private_constant(module,
                          ConstantArray::get(ArrayType::get(elements[0]->getType(), elements.size()), elements));
}

SetVector<Function*> reachable_from(Function& function) {
  SetVector<Function*> found;
  found.insert(&function);
  for (size_t i = 0; i < found.size(); ++i) {
    for (const CallBase* call : instructions_of<CallBase>(*found[i])) {
      if (auto* callee = dyn_cast<Function>(call->getCalledOperand()->stripPointerCastsAndAliases()))
        found.insert(callee);
    }
  }
  return found;
}

}  // namespace lockstep::detail::lower
