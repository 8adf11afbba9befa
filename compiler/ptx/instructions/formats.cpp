#include "reals.hpp"

namespace lockstep::detail::ptx {
namespace {

// Takes a float, a double or the bits of a half.
Value* flush(Step& s, Value* value, DataType type) {
  // In a conversion, .ftz is for the float alone.
  if (!s.has("ftz") || (s.opcode() == "cvt" && type.bits != 32)) return value;
  const fltSemantics& format = type.kind == DataType::bfloat ? APFloat::BFloat()
                               : type.bits == 16             ? APFloat::IEEEhalf()
                                                             : value->getType()->getFltSemantics();
  Value* bits = reinterpret(s.ir, value, s.ir.getIntNTy(type.bits));
  Value* is_small = s.ir.CreateIsNull(s.ir.CreateAnd(bits, APFloat::getInf(format).bitcastToAPInt()));
  bits = s.ir.CreateSelect(is_small, s.ir.CreateAnd(bits, APInt::getSignMask(type.bits)), bits);
  return reinterpret(s.ir, bits, value->getType());
}

}  // namespace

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
  const bool is_double = value->getType()->isDoubleTy();
  if (type.bits == 64 || (type.bits == 32 && (!is_double || rounding_of(s) == Rounding::nearest))) {
    return flush(s, ir.CreateFPCast(value, type.in_ir(ir.getContext())), type);
  }
  value = call_rounded(s, is_double ? "double_to" : "float_to", type, value);
  return flush(s, reinterpret(ir, value, type.element().in_ir(ir.getContext())), type);
}

}  // namespace lockstep::detail::ptx
