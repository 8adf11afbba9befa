// cvt, between any two types.
#include "reals.hpp"

namespace lockstep::detail::ptx {
namespace {

// Brings a value of the source's type into the range of the result's, and cuts it to that width.
Value* clamp_integer(Step& s, Value* value, bool is_signed) {
  const DataType to = s.type();
  const unsigned bits = value->getType()->getIntegerBitWidth();
  if (is_signed && !to.is_signed()) value = greatest(s, value, like(value, 0), true);
  if (is_signed && to.is_signed() && to.bits < bits) value = greatest(s, value, like(value, minIntN(to.bits)), true);
  const unsigned kept = to.bits - (to.is_signed() ? 1 : 0);
  if (kept < bits - (is_signed ? 1 : 0)) value = least(s, value, like(value, maxIntN(kept + 1)), is_signed);
  return resize(s, value, to.bits, is_signed);
}

void integer_to_integer(Step& s) {
  const bool is_signed = s.source_type().is_signed();
  s.write(s.has("sat") ? clamp_integer(s, s[1], is_signed) : resize(s, s[1], s.type().bits, is_signed));
}

Value* to_whole(Step& s, Value* real) {
  constexpr Intrinsic::ID functions[] = {Intrinsic::rint, Intrinsic::trunc, Intrinsic::ceil, Intrinsic::floor};
  return s.ir.CreateUnaryIntrinsic(functions[static_cast<unsigned>(rounding_of(s))], real);
}

// CUDA's meaning gives the cast a GPU's answer for NaN.
void real_to_integer(Step& s) {
  const DataType to = s.type();
  Value* real = read_real(s, 1, s.source_type());
  if (rounding_of(s) != Rounding::zero) real = to_whole(s, real);
  Value* whole = s.ir.CreateIntrinsic(to.is_signed() ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat,
                                      {s.ir.getIntNTy(std::max(to.bits, 32U)), real->getType()}, {real});
  whole = clamp_integer(s, whole, to.is_signed());
  if (to.bits < 32 && s.source_type().bits == 64) {
    whole = s.ir.CreateSelect(s.ir.CreateFCmpUNO(real, real), s.ir.getInt(APInt::getSignMask(to.bits)), whole);
  }
  s.write(whole);
}

void integer_to_real(Step& s) {
  const DataType to = s.type(), from = s.source_type();
  const auto cast_to = [&](Type* type) {
    return from.is_signed() ? s.ir.CreateSIToFP(s[1], type) : s.ir.CreateUIToFP(s[1], type);
  };
  Value* real = nullptr;
  if (to.bits > 16 && rounding_of(s) == Rounding::nearest) {
    real = cast_to(to.in_ir(s.ir.getContext()));
  } else if (from.bits < 64) {
    real = cast_to(from.bits < 32 ? s.ir.getFloatTy() : s.ir.getDoubleTy());
  } else {
    real = call_rounded(s, from.is_signed() ? "signed_to" : "unsigned_to", to, s[1]);
  }
  s.write(finish_real(s, real, to));
}

// From a double, a NaN keeps its sign and the top of its fraction.
Value* narrow_nan(Step& s, Value* real, DataType to) {
  const unsigned fraction_bits = APFloat::semanticsPrecision(format_of(to)) - 1;
  Value* bits = s.ir.CreateBitCast(real, s.ir.getInt64Ty());
  Value* sign = s.ir.CreateAnd(field(s, bits, 48, 16), 0x8000);
  Value* fraction = resize(s, field(s, bits, 52 - fraction_bits, fraction_bits), 16);
  return s.ir.CreateOr({sign, fraction, s.ir.getInt(APFloat::getQNaN(format_of(to)).bitcastToAPInt())});
}

void real_to_real(Step& s) {
  const DataType to = s.type(), from = s.source_type();
  Value* real = read_real(s, 1, from);
  // These only move bits, a NaN's too.
  const bool is_plain = to.bits == 32 && (from.bits == 32 || from.kind == DataType::bfloat);
  if (is_plain && !s.has("ftz") && !s.has("sat")) return s.write(real);
  Value* result = finish_real(s, real, to);
  if (from.bits == 64 && to.bits == 32 && s.has("ftz")) {
    result = flush_if_tiny(s, result, s.ir.CreateFAdd(real, real), to);
  }
  if (from.bits == 64 && to.bits == 16 && !s.has("sat")) {
    result = s.ir.CreateSelect(s.ir.CreateFCmpUNO(real, real), narrow_nan(s, real, to), result);
  }
  s.write(result);
}

void round_to_whole(Step& s) { s.write(finish_real(s, to_whole(s, read_real(s, 1, s.source_type())), s.type())); }

// The first source goes to the upper half.
void reals_to_pair(Step& s) {
  s.write(concatenate(s, {finish_real(s, s[2], s.type().element()), finish_real(s, s[1], s.type().element())}));
}

// Ten bits of fraction, with ties away from zero.
void to_tensor_float(Step& s) {
  Value* bits = s.word(1);
  Value* raised =
      s.ir.CreateSelect(s.ir.createIsFPClass(s[1], fcFinite), s.ir.CreateAdd(bits, like(bits, 0x1000)), bits);
  Value* rounded = s.ir.CreateAnd(raised, like(bits, ~0x1fff));
  if (!s.has("satfinite")) return s.write(rounded);
  Value* is_finite = s.ir.createIsFPClass(s.ir.CreateBitCast(rounded, s.ir.getFloatTy()), fcFinite);
  s.write(s.ir.CreateSelect(is_finite, rounded, s.ir.CreateSub(rounded, like(bits, 0x2000))));
}

// The first of two floats goes to the upper byte.
void convert_eight_bits(Step& s) {
  Value* is_e4m3 = s.ir.getInt1(s.has("e4m3x2"));
  const bool widens = s.type().bits == 16;
  SmallVector<Value*> results;
  for (const unsigned element : {0, 1}) {
    Value* real = widens         ? s.call("widen_f8", {field(s, s[1], 8 * element, 8), is_e4m3})
                  : s.has("f32") ? s[2 - element]
                                 : s.call("widen_f16", field(s, s[1], 16 * element, 16));
    Value* zero = ConstantFP::get(real->getType(), 0);
    if (s.has("relu")) real = s.ir.CreateSelect(s.ir.CreateFCmpOLE(real, zero), zero, real);
    Value* bits = widens ? call_rounded(s, "float_to", s.type(), real) : s.call("float_to_f8", {real, is_e4m3});
    results.push_back(resize(s, bits, s.type().bits));
  }
  s.write(concatenate(s, results));
}

void pack_integers(Step& s) {
  const auto narrow = [&](unsigned index) { return clamp_integer(s, s.word(index), true); };
  Value* pair = resize(s, concatenate(s, {narrow(2), narrow(1)}), 32);
  s.write(s.size() == 3 ? pair : s.ir.CreateOr(pair, s.ir.CreateShl(s.word(3), 2 * s.type().bits)));
}

const Form conversion_table[] = {
    {"cvt sat? <whole> <whole>", "d a", integer_to_integer},
    {"cvt <integral> ftz? sat? <whole> f16|bf16|f32|f64", "d a", real_to_integer},
    {"cvt <round> ftz? sat? f16|bf16|f32|f64 <whole>", "d a", integer_to_real},
    {"cvt <round>? ftz? sat|relu? satfinite? f16|bf16|f32|f64 f16|bf16|f32|f64", "d a", real_to_real},
    {"cvt <integral> ftz? sat? f16|bf16|f32|f64 f16|bf16|f32|f64", "d a", round_to_whole},
    {"cvt rn|rz relu? satfinite? f16x2|bf16x2 f32", "d a b", reals_to_pair},
    {"cvt rn satfinite relu? e4m3x2|e5m2x2 f32", "d a b", convert_eight_bits},
    {"cvt rn satfinite relu? e4m3x2|e5m2x2 f16x2", "d a", convert_eight_bits},
    {"cvt rn relu? f16x2 e4m3x2|e5m2x2", "d a", convert_eight_bits},
    {"cvt rna satfinite? tf32 f32", "d a", to_tensor_float},
    {"cvt pack sat u16|s16 s32", "d a b", pack_integers},
    {"cvt pack sat u8|s8|u4|s4|u2|s2 s32 b32", "d a b c", pack_integers},
};

}  // namespace

Part conversion_forms() { return {conversion_table, true}; }

}  // namespace lockstep::detail::ptx
