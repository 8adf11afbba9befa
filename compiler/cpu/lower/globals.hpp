// What the steps that deal with variables have in common.
#pragma once

#include "lower.hpp"

namespace lockstep::detail::lower {

// In each function of the device's that uses the variable, replaces it by what `find` makes at that function's start.
void replace_in_device_code(GlobalValue& variable, function_ref<Value*(IRBuilder<>&)> find);

// A call of the runtime that gives one address for as long as a block runs.
CallInst* ask_for_address(IRBuilder<>& builder, StringRef function, ArrayRef<Value*> arguments);

inline void internalise(GlobalValue& value) {
  value.setLinkage(GlobalValue::InternalLinkage);
  if (auto* object = dyn_cast<GlobalObject>(&value)) object->setComdat(nullptr);
}

Constant* private_constant(Module& module, Constant* value);
Constant* text_constant(Module& module, StringRef text);

// Null if there are no elements.
Constant* array_constant(Module& module, ArrayRef<Constant*> elements);

inline Constant* number(const Module& module, uint64_t value, unsigned bits = 64) {
  return ConstantInt::get(Type::getIntNTy(module.getContext(), bits), value);
}

inline Constant* or_null(const Module& module, Constant* pointer) {
  return pointer != nullptr ? pointer : ConstantPointerNull::get(PointerType::get(module.getContext(), 0));
}

}  // namespace lockstep::detail::lower
