// Small pieces of integer arithmetic that several parts of the table use.
#pragma once

#include "../table.hpp"

namespace lockstep::detail::ptx {

// A constant of the same type as `model`.
inline Constant* like(const Value* model, int64_t value) {
  return ConstantInt::get(model->getType(), APInt(64, value, true).sextOrTrunc(model->getType()->getIntegerBitWidth()));
}

inline Value* resize(Step& s, Value* value, unsigned bits, bool is_signed = false) {
  return s.ir.CreateIntCast(value, s.ir.getIntNTy(bits), is_signed);
}

// The `bits` bits from `first` up, as an integer of that width.
inline Value* field(Step& s, Value* value, unsigned first, unsigned bits) {
  return resize(s, s.ir.CreateLShr(value, first), bits);
}

// One integer of all the parts, the first in its lowest bits.
inline Value* concatenate(Step& s, ArrayRef<Value*> parts) {
  const unsigned bits = parts[0]->getType()->getPrimitiveSizeInBits();
  Value* whole = s.ir.getIntN(bits * parts.size(), 0);
  for (const auto& [index, part] : enumerate(parts)) {
    whole = s.ir.CreateOr(s.ir.CreateShl(reinterpret(s.ir, part, whole->getType()), index * bits), whole);
  }
  return whole;
}

inline Value* least(Step& s, Value* a, Value* b, bool is_signed) {
  return s.ir.CreateBinaryIntrinsic(is_signed ? Intrinsic::smin : Intrinsic::umin, a, b);
}

inline Value* greatest(Step& s, Value* a, Value* b, bool is_signed) {
  return s.ir.CreateBinaryIntrinsic(is_signed ? Intrinsic::smax : Intrinsic::umax, a, b);
}

// Brings a signed value into the range of a narrower type.
inline Value* saturate(Step& s, Value* value, unsigned bits, bool is_signed) {
  Value* lowest = like(value, is_signed ? minIntN(bits) : 0);
  return least(s, greatest(s, value, lowest, true), like(value, maxIntN(is_signed ? bits : bits + 1)), true);
}

// A distance of the value's width or more leaves zero, or the sign.
inline Value* shift(Step& s, Instruction::BinaryOps operation, Value* value, Value* distance) {
  const unsigned bits = value->getType()->getIntegerBitWidth();
  Value* fits = s.ir.CreateICmpULT(distance, like(distance, bits));
  Value* bounded = resize(s, s.ir.CreateSelect(fits, distance, like(distance, bits - 1)), bits);
  Value* moved = s.ir.CreateBinOp(operation, value, bounded);
  return operation == Instruction::AShr ? moved : s.ir.CreateSelect(fits, moved, like(value, 0));
}

inline Value* shift_right(Step& s, Value* value, Value* distance, bool is_signed) {
  return shift(s, is_signed ? Instruction::AShr : Instruction::LShr, value, distance);
}

// For the modifier from .eq to .hs that the instruction has.
CmpInst::Predicate integer_predicate(const Step& s, bool is_signed);

}  // namespace lockstep::detail::ptx
