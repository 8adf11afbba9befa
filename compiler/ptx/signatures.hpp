// How a .func takes its arguments and gives its results.
#pragma once

#include "syntax.hpp"

namespace lockstep::detail::ptx {

// The attribute of a function that a module of PTX defines.
inline constexpr StringLiteral written_in_ptx = "lockstep-written-in-ptx";

// Anything else travels by its address, and the function copies it.
inline bool travels_by_value(const Declaration& parameter) {
  return !parameter.is_array && parameter.elements == 1 && parameter.bytes <= 8;
}

// Compilers declare a float as .b32, so a value is only its bits.
inline Type* travelling_type(const Declaration& parameter, LLVMContext& context) {
  if (!travels_by_value(parameter)) return PointerType::get(context, 0);
  return Type::getIntNTy(context, parameter.bytes <= 4 ? 32 : 64);
}

// The results that travel by value are returned, several of them as a structure. The addresses of the others come
// before the parameters.
inline FunctionType* type_for(const Signature& signature, LLVMContext& context) {
  SmallVector<Type*> returned, passed;
  for (const Declaration& result : signature.results)
    (travels_by_value(result) ? returned : passed).push_back(travelling_type(result, context));
  for (const Declaration& parameter : signature.parameters) passed.push_back(travelling_type(parameter, context));
  Type* whole = returned.empty()       ? Type::getVoidTy(context)
                : returned.size() == 1 ? returned.front()
                                       : StructType::get(context, returned);
  return FunctionType::get(whole, passed, false);
}

// For a .param variable that travels by value.
inline Value* load_parameter(IRBuilder<>& ir, const Declaration& variable, Value* memory) {
  return ir.CreateAlignedLoad(ir.getIntNTy(8 * variable.bytes), memory, variable.alignment);
}
inline void store_parameter(IRBuilder<>& ir, const Declaration& variable, Value* memory, Value* value) {
  ir.CreateAlignedStore(reinterpret(ir, value, ir.getIntNTy(8 * variable.bytes)), memory, variable.alignment);
}

}  // namespace lockstep::detail::ptx
