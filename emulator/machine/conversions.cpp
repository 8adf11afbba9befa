// The vector unit's conversions between formats.

#include "emulator/machine/floats.hpp"
#include "emulator/machine/operation.hpp"

namespace lockstep::emulator {
namespace {

// Rounds towards zero and saturates. A NaN gives zero.
template <class Integer>
Integer to_integer(double a) {
  constexpr double lowest = std::numeric_limits<Integer>::min(), highest = std::numeric_limits<Integer>::max();
  const double bounded = std::isnan(a) ? 0 : a < lowest ? lowest : a > highest ? highest : a;
  if constexpr (std::is_same_v<Integer, u32>) return u32(i32(std::trunc(bounded) - 0x1p31)) ^ 1u << 31;
  return Integer(i32(bounded));
}

// Maps the numbers from 0, or from -1, to 1 onto the integer's range.
template <class Integer>
u32 to_normalized(float a) {
  constexpr double highest = std::numeric_limits<Integer>::max();
  return u16(to_integer<Integer>(__builtin_roundeven((a < -1 ? -1 : a) * highest)));
}

template <class Integer>
void add_normalizing(Operations& table, const std::string& type) {
  const Operation pair =
      each_active_lane([](float a, float b) { return to_normalized<Integer>(a) | to_normalized<Integer>(b) << 16; });
  table["v_cvt_pknorm_" + type + "_f32"] = pair;
  table["v_cvt_pknorm_" + type + "_f16"] = pair.on_halves();
  table["v_cvt_norm_" + type + "_f16"] = each_active_lane([](Half a) { return u16(to_normalized<Integer>(a)); });
}

template <int byte>
Operation from_byte() {
  return each_lane([](u32 a) { return float(i32(a >> 8 * byte & 255)); });
}

}  // namespace

void add_conversions(Operations& table) {
  table["v_cvt_f32_i32"] = each_lane([](i32 a) { return float(a); });
  table["v_cvt_f64_i32"] = each_lane([](i32 a) { return double(a); });
  // When it rounds downwards, the host's own conversion can give -0.
  table["v_cvt_f32_u32"] = each_lane([](u32 a) { return std::abs(float(a)); });
  table["v_cvt_f64_u32"] = each_lane([](u32 a) { return std::abs(double(a)); });
  table["v_cvt_f16_i16"] = each_lane([](i16 a) -> Half { return a; });
  table["v_cvt_f16_u16"] = each_lane([](u16 a) -> Half { return a; });
  table["v_cvt_i32_f32"] = each_lane([](float a) { return to_integer<i32>(a); });
  table["v_cvt_u32_f32"] = each_lane([](float a) { return to_integer<u32>(a); });
  table["v_cvt_i32_f64"] = each_lane([](double a) { return to_integer<i32>(a); });
  table["v_cvt_u32_f64"] = each_lane([](double a) { return to_integer<u32>(a); });
  table["v_cvt_i16_f16"] = each_lane([](Half a) { return to_integer<i16>(a); });
  table["v_cvt_u16_f16"] = each_lane([](Half a) { return to_integer<u16>(a); });
  table["v_cvt_flr_i32_f32"] = each_lane([](float a) { return to_integer<i32>(std::floor(a)); });
  table["v_cvt_rpi_i32_f32"] = each_lane([](float a) { return to_integer<i32>(std::floor(a + 0.5)); });
  table["v_cvt_f32_f64"] = each_lane([](double a) { return float(a); });
  table["v_cvt_f64_f32"] = each_lane([](float a) { return double{a}; });
  table["v_cvt_f16_f32"] = each_lane([](float a) -> Half { return a; });
  table["v_cvt_f32_f16"] = each_lane([](Half a) { return quieted<float>(a); });
  table["v_cvt_f32_ubyte0"] = from_byte<0>();
  table["v_cvt_f32_ubyte1"] = from_byte<1>();
  table["v_cvt_f32_ubyte2"] = from_byte<2>();
  table["v_cvt_f32_ubyte3"] = from_byte<3>();
  table["v_cvt_off_f32_i4"] = each_lane([](u32 a) { return float(i32(a << 28) >> 28) / 16; });
  table["v_cvt_pk_u8_f32"] = each_active_lane([](float a, u32 b, u32 c) {
    const u32 shift = 8 * (b & 3);
    return (c & ~(255u << shift)) | u32{to_integer<uint8_t>(std::nearbyint(a))} << shift;
  });
  table["v_cvt_pkrtz_f16_f32"] = each_active_lane(
      [](float a, float b) { return _cvtss_sh(a, _MM_FROUND_TO_ZERO) | u32{_cvtss_sh(b, _MM_FROUND_TO_ZERO)} << 16; });
  table["v_pack_b32_f16"] = each_active_lane([](Half a, Half b) { return float_to_half(a) | float_to_half(b) << 16; });
  add_normalizing<i16>(table, "i16");
  add_normalizing<u16>(table, "u16");
}

}  // namespace lockstep::emulator
