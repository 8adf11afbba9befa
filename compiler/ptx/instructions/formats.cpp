#include "reals.hpp"

namespace lockstep::detail::ptx {
namespace {

// A GPU has one NaN for floats. But choosing it would keep a product from being fused with a sum.
Value* with_one_nan(Step& s, Value* value) {
  const auto* product = dyn_cast<BinaryOperator>(value);
  const bool may_fuse = product != nullptr && product->getOpcode() == Instruction::FMul && product->hasAllowContract();
  if (!value->getType()->isFloatTy() || may_fuse) return value;
  Value* bits = s.ir.CreateBitCast(value, s.ir.getInt32Ty());
  return s.ir.CreateSelect(s.ir.CreateFCmpUNO(value, value), like(bits, INT32_MAX), bits);
}

// Takes a float, a double or the bits of a half.
Value* flush(Step& s, Value* value, DataType type) {
  if (!flushes(s, type)) return value;
  Value* bits = reinterpret(s.ir, value, s.ir.getIntNTy(type.bits));
  Value* is_small = s.ir.CreateIsNull(s.ir.CreateAnd(bits, APFloat::getInf(format_of(type)).bitcastToAPInt()));
  bits = s.ir.CreateSelect(is_small, s.ir.CreateAnd(bits, APInt::getSignMask(type.bits)), bits);
  return reinterpret(s.ir, bits, value->getType());
}

}  // namespace

const fltSemantics& format_of(DataType type) {
  if (type.bits == 16) return type.kind == DataType::bfloat ? APFloat::BFloat() : APFloat::IEEEhalf();
  return type.bits == 32 ? APFloat::IEEEsingle() : APFloat::IEEEdouble();
}

// In a conversion, .ftz is for the float alone, and on its way to .f16 an H100 does not flush that either.
bool flushes(const Step& s, DataType type) {
  if (!s.has("ftz")) return false;
  if (s.opcode() != "cvt") return type.bits < 64 || s.has("approx");
  return type.bits == 32 && !s.has("f16");
}

Rounding rounding_of(const Step& s) {
  const unsigned place = s.choice({"rn", "rz", "rp", "rm", "rni", "rzi", "rpi", "rmi"});
  return static_cast<Rounding>(place % 4);
}

std::string typed(StringRef name, DataType type) {
  return (name + (type.kind == DataType::bfloat ? "_bf" : "_f") + Twine(type.bits)).str();
}

Value* call_rounded(Step& s, StringRef name, DataType type, ArrayRef<Value*> arguments) {
  SmallVector<Value*> all(arguments);
  all.push_back(s.ir.getInt32(static_cast<unsigned>(rounding_of(s))));
  return s.call(typed(name, type), all);
}

Value* read_real(Step& s, unsigned index, DataType type, unsigned element) {
  Value* value = s.read(index, type);
  if (type.bits > 16) return flush(s, value, type);
  Value* bits = flush(s, field(s, value, 16 * element, 16), type);
  return s.call(typed("widen", type), bits);
}

Value* finish_real(Step& s, Value* value, DataType type) {
  IRBuilder<>& ir = s.ir;
  // Rounding keeps order, so these may come first.
  Value *zero = ConstantFP::get(value->getType(), 0), *one = ConstantFP::get(value->getType(), 1);
  if (s.has("relu")) value = ir.CreateSelect(ir.CreateFCmpOLE(value, zero), zero, value);
  if (s.has("sat")) {
    value = ir.CreateSelect(ir.CreateFCmpOGT(value, zero), value, zero);
    value = ir.CreateSelect(ir.CreateFCmpOLT(value, one), value, one);
  }
  if (s.has("satfinite")) {
    Value* largest = ConstantFP::get(value->getType(), APFloat::getLargest(format_of(type)).convertToDouble());
    Value* is_beyond = ir.CreateFCmpOGT(ir.CreateUnaryIntrinsic(Intrinsic::fabs, value), largest);
    value = ir.CreateSelect(is_beyond, ir.CreateCopySign(largest, value), value);
  }
  const bool is_double = value->getType()->isDoubleTy();
  if (type.bits == 64 || (type.bits == 32 && (!is_double || rounding_of(s) == Rounding::nearest))) {
    value = ir.CreateFPCast(value, type.in_ir(ir.getContext()));
    return flush(s, is_double ? value : with_one_nan(s, value), type);
  }
  value = call_rounded(s, is_double ? "double_to" : "float_to", type, value);
  return flush(s, reinterpret(ir, value, type.element().in_ir(ir.getContext())), type);
}

Value* flush_if_tiny(Step& s, Value* result, Value* twice, DataType type) {
  // Neither an overflow nor .sat may make it seem small.
  Value *size = s.ir.CreateUnaryIntrinsic(Intrinsic::fabs, twice), *one = ConstantFP::get(twice->getType(), 1);
  twice = finish_real(s, s.ir.CreateSelect(s.ir.CreateFCmpOLT(size, one), twice, one), type);
  Type* word = s.ir.getIntNTy(type.bits);
  const APInt sign = APInt::getSignMask(type.bits),
              least = APFloat::getSmallestNormalized(format_of(type)).bitcastToAPInt();
  Value* is_tiny = s.ir.CreateICmpULT(s.ir.CreateAnd(reinterpret(s.ir, twice, word), ~sign), s.ir.getInt(2 * least));
  result = reinterpret(s.ir, result, word);
  return s.ir.CreateSelect(is_tiny, s.ir.CreateAnd(result, sign), result);
}

}  // namespace lockstep::detail::ptx
