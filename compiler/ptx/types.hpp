// PTX's data types and state spaces, and how their values stand in IR.
#pragma once

#include "compiler/passes/llvm.hpp"

namespace lockstep::detail::ptx {

struct DataType {
  enum Kind { untyped, unsigned_integer, signed_integer, real, bfloat, other_real, predicate };

  Kind kind;
  unsigned bits;       // Of one element.
  unsigned count = 1;  // Two in a packed type such as .f16x2.

  bool is_signed() const { return kind == signed_integer; }
  bool is_real() const { return kind == real || kind == bfloat || kind == other_real; }
  unsigned width() const { return bits * count; }
  DataType element() const { return {kind, bits}; }

  // float or double for .f32 and .f64. Every other value is an integer that holds its bits, which any target can widen.
  Type* in_ir(LLVMContext& context) const;
};

inline constexpr DataType b16{DataType::untyped, 16}, b32{DataType::untyped, 32}, b64{DataType::untyped, 64},
    s32{DataType::signed_integer, 32}, f32{DataType::real, 32}, f64{DataType::real, 64}, pred{DataType::predicate, 1};

// For a modifier without its dot.
std::optional<DataType> type_named(StringRef modifier);

enum class Space : unsigned { global, shared, constant, local, generic, parameter };

// Keeps a value's bits, and extends or cuts them to fit the type.
Value* reinterpret(IRBuilder<>& ir, Value* value, Type* type, bool is_signed = false);

}  // namespace lockstep::detail::ptx
