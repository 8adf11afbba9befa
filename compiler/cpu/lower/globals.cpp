#include "globals.hpp"

namespace lockstep::detail::lower {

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

Constant* text_constant(Module& module, StringRef text) {
  return private_constant(module, ConstantDataArray::getString(module.getContext(), text));
}

Constant* array_constant(Module& module, ArrayRef<Constant*> elements) {
  if (elements.empty()) return or_null(module, nullptr);
  return private_constant(module,
                          ConstantArray::get(ArrayType::get(elements[0]->getType(), elements.size()), elements));
}

}  // namespace lockstep::detail::lower
