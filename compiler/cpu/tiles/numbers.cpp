// Conversions of whole vectors. Where the CPU has none for halves, LLVM would call a function for each element.
#include <cmath>

#include "routines.hpp"

namespace lockstep::detail::tiles {
namespace {

// A float has so many more bits of fraction than a half, and its exponent's bias is higher by so much.
constexpr unsigned extra_bits = 13, extra_bias = 112 << 23;
constexpr unsigned least_normal_half = 0x400, half_infinity = 0x7c00, half_magnitude = 0x7fff, half_sign = 0x8000;

bool converts_halves(const Routine& routine) {
  return routine.target.kind == simd::Target::Kind::neon || routine.has_feature("+f16c");
}

Type* vector_like(const Value* vector, Type* element) { return vector->getType()->getWithNewType(element); }

Value* each(const Value* vector, uint64_t number) { return ConstantInt::get(vector->getType(), number); }

Value* from_halves(Routine& r, Value* halves) {
  Type* floats = vector_like(halves, r.getFloatTy());
  if (converts_halves(r)) return r.CreateFPExt(r.as_vector_of(halves, r.getHalfTy()), floats);
  Value* bits = r.CreateZExt(halves, vector_like(halves, r.getInt32Ty()));
  Value* size = r.CreateAnd(bits, half_magnitude);
  const auto is_below = [&](unsigned bound) { return r.CreateICmpSLT(size, each(size, bound)); };
  Value* subnormal = r.CreateFMul(r.CreateSIToFP(size, floats), ConstantFP::get(floats, std::ldexp(1, -24)));
  Value* normal =
      r.CreateAdd(r.CreateShl(size, extra_bits),
                  r.CreateSelect(is_below(half_infinity), each(size, extra_bias), each(size, 2 * extra_bias)));
  Value* wide = r.CreateSelect(is_below(least_normal_half), r.CreateBitCast(subnormal, bits->getType()), normal);
  return r.CreateBitCast(r.CreateOr(wide, r.CreateShl(r.CreateXor(bits, size), 16)), floats);
}

Value* to_upper_half(Routine& r, Value* elements) {
  Type* type = elements->getType();
  return r.CreateShl(r.CreateZExt(elements, type->getExtendedType()), type->getScalarSizeInBits());
}

// With one more bit of exponent it is a half, and 2^8 too small.
Value* from_e4m3(Routine& r, Value* bytes) {
  Value* upper = to_upper_half(r, bytes);
  Value* size = r.CreateAnd(upper, half_magnitude);
  Value* halves = r.CreateSelect(r.CreateICmpEQ(size, each(size, 0x7f00)), each(size, half_magnitude),
                                 r.CreateOr(r.CreateXor(upper, size), r.CreateLShr(size, 1)));
  Value* floats = from_halves(r, halves);
  return r.CreateFMul(floats, ConstantFP::get(floats->getType(), 256));
}

}  // namespace

Value* unpack(Routine& r, Value* registers, Element element) {
  if (element.kind == Element::bit) return registers;
  Value* elements = r.as_vector_of(registers, r.getIntNTy(std::max(8U, element.bits)));
  if (element.bits >= 8) return elements;
  const auto upper_nibbles = [&](Value* bytes) {
    return element.kind == Element::signed_integer ? r.CreateAShr(bytes, 4) : r.CreateLShr(bytes, 4);
  };
  const unsigned count = cast<FixedVectorType>(elements->getType())->getNumElements();
  return r.permute(r.concatenate({upper_nibbles(r.CreateShl(elements, 4)), upper_nibbles(elements)}), 2 * count,
                   [&](unsigned place) { return place % 2 * count + place / 2; });
}

Value* to_reals(Routine& r, Value* elements, Element element) {
  Type* floats = vector_like(elements, r.getFloatTy());
  switch (element.kind) {
    case Element::f64: return r.as_vector_of(elements, r.getDoubleTy());
    case Element::f32: return r.CreateBitCast(elements, floats);
    case Element::tf32: return r.CreateBitCast(r.CreateAnd(elements, UINT32_MAX << extra_bits), floats);
    case Element::f16: return from_halves(r, elements);
    case Element::bf16: return r.CreateBitCast(to_upper_half(r, elements), floats);
    case Element::e4m3: return from_e4m3(r, elements);
    case Element::e5m2: return from_halves(r, to_upper_half(r, elements));
    case Element::signed_integer: return r.CreateSIToFP(elements, floats);
    case Element::unsigned_integer: return r.CreateUIToFP(elements, floats);
    case Element::bit: break;
  }
  return elements;
}

Value* to_halves(Routine& r, Value* floats) {
  if (converts_halves(r)) {
    return r.as_vector_of(r.CreateFPTrunc(floats, vector_like(floats, r.getHalfTy())), r.getInt16Ty());
  }
  Value* bits = r.as_vector_of(floats, r.getInt32Ty());
  Value* size = r.CreateAnd(bits, INT32_MAX);
  // The floats just above 1/2 are as far apart as subnormal halves, so a sum does the rounding.
  Value* anchor = ConstantFP::get(floats->getType(), 0.5);
  Value* subnormal =
      r.CreateSub(r.as_vector_of(r.CreateFAdd(r.as_vector_of(size, r.getFloatTy()), anchor), r.getInt32Ty()),
                  r.as_vector_of(anchor, r.getInt32Ty()));
  Value* rebiased = r.CreateSub(size, each(size, extra_bias));
  Value* nudge = r.CreateAdd(r.CreateAnd(r.CreateLShr(size, extra_bits), 1), each(size, (1 << (extra_bits - 1)) - 1));
  Value* normal = r.CreateBinaryIntrinsic(Intrinsic::smin, r.CreateLShr(r.CreateAdd(rebiased, nudge), extra_bits),
                                          each(size, half_infinity));
  Value* is_small = r.CreateICmpSLT(rebiased, each(size, least_normal_half << extra_bits));
  Value* number =
      r.CreateOr(r.CreateSelect(is_small, subnormal, normal), r.CreateAnd(r.CreateLShr(bits, 16), half_sign));
  return r.CreateTrunc(r.CreateSelect(r.CreateFCmpUNO(floats, floats), each(size, half_magnitude), number),
                       vector_like(floats, r.getInt16Ty()));
}

}  // namespace lockstep::detail::tiles
