// What the steps that deal with variables have in common.
#pragma once

#include "lower.hpp"

namespace lockstep::detail::lower {

// A call of the runtime that gives one address for as long as a block runs.
CallInst* ask_for_address(IRBuilder<>& builder, StringRef function, ArrayRef<Value*> arguments);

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
