// The vector unit's operations on integers and bits.

#include <algorithm>
#include <limits>

#include "emulator/machine/bits.hpp"
#include "emulator/machine/operation.hpp"

namespace lockstep::emulator {
namespace {

template <class T, class Wide>
T saturated(Wide value) {
  return std::clamp<Wide>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
}

// The function gives the exact result, which wraps around or, with the clamp modifier, saturates.
template <class T, class... Sources, class Function>
void add_exact(Operations& table, const std::string& name, Function function, unsigned traits = 0) {
  table[name] = each_lane([=](Sources... sources) { return T(function(sources...)); }).with(traits);
  table[name + " clamp"] =
      each_lane([=](Sources... sources) { return saturated<T, i64>(function(sources...)); }).with(traits);
}

template <class T>
void add_ordering(Operations& table, const std::string& type) {
  table["v_min_" + type] = each_lane([](T a, T b) { return a < b ? a : b; });
  table["v_max_" + type] = each_lane([](T a, T b) { return a > b ? a : b; });
  constexpr unsigned traits = Operation::keeps_other_half;
  table["v_min3_" + type] = each_lane([](T a, T b, T c) { return std::min(std::min(a, b), c); }).with(traits);
  table["v_max3_" + type] = each_lane([](T a, T b, T c) { return std::max(std::max(a, b), c); }).with(traits);
  table["v_med3_" + type] =
      each_lane([](T a, T b, T c) { return std::max(std::min(a, b), std::min(std::max(a, b), c)); }).with(traits);
}

i64 low_24(i32 a) { return extract_field(a, 0, 24); }
i64 low_24(u32 a) { return a & 0xffffff; }

template <class T>
void add_products(Operations& table, const std::string& sign) {
  using Narrow = std::conditional_t<std::is_signed_v<T>, i16, u16>;
  using Wide = std::conditional_t<std::is_signed_v<T>, i64, u64>;
  const std::string of_24 = sign + "32_" + sign + "24";
  const auto multiply_add = [](i64 a, i64 b, i64 c) { return a * b + c; };
  add_exact<T, T, T>(table, "v_mul_" + of_24, [](T a, T b) { return low_24(a) * low_24(b); });
  add_exact<T, T, T, T>(table, "v_mad_" + of_24, [](T a, T b, T c) { return low_24(a) * low_24(b) + c; });
  add_exact<T, Narrow, Narrow, T>(table, "v_mad_" + sign + "32_" + sign + "16", multiply_add);
  add_exact<Narrow, Narrow, Narrow, Narrow>(table, "v_mad_" + sign + "16", multiply_add, Operation::keeps_other_half);
  add_exact<Narrow, Narrow, Narrow, Narrow>(table, "v_mad_legacy_" + sign + "16", multiply_add);
  table["v_mul_hi_" + of_24] = each_lane([](T a, T b) { return T(low_24(a) * low_24(b) >> 32); });
  table["v_mul_hi_" + sign + "32"] = each_lane([](T a, T b) { return T(Wide{a} * b >> 32); });
  table["v_mad_" + sign + "64_" + sign + "32"] = each_lane([](T a, T b, Wide c) {
    const u64 product = Wide{a} * b, sum = product + c;
    // Bit 64 of the exact sum.
    return Flagged<u64>{sum, bool((sum < product) ^ (std::is_signed_v<T> && i64(product ^ c) < 0))};
  });
}

template <class T, int bits>
void add_dot_product(Operations& table, const std::string& types) {
  const auto dot = [](T a, T b, i64 sum) {
    for (int offset = 0; offset < 32; offset += bits)
      sum += i64{extract_field(a, offset, bits)} * extract_field(b, offset, bits);
    return sum;
  };
  const std::string stem = "v_dot" + std::to_string(32 / bits);
  add_exact<T, T, T, T>(table, stem + "_" + types, dot);
  table[stem + "c_" + types] = table[stem + "_" + types].with(Operation::accumulates);
}

template <int bits, bool skips_zeros = false>
i64 sum_of_differences(u32 a, u32 b) {
  u32 sum = 0;
  for (int offset = 0; offset < 32; offset += bits) {
    const u32 x = extract_field(a, offset, bits), y = extract_field(b, offset, bits);
    sum += skips_zeros && y == 0 ? 0 : std::max(x, y) - std::min(x, y);
  }
  return sum;
}

template <bool skips_zeros>
u64 sliding_differences(u64 a, u32 b, u64 c) {
  u64 sums = 0;
  for (int i = 0; i < 4; ++i)
    sums |= u64{u16(sum_of_differences<8, skips_zeros>(a >> 8 * i, b) + u16(c >> 16 * i))} << 16 * i;
  return sums;
}

u32 permute_bytes(u32 high, u32 low, u32 selectors) {
  u32 result = 0;
  for (int i = 0; i < 4; ++i) {
    const u32 selector = selectors >> 8 * i & 255;
    const u32 byte = (selector & 4 ? high : low) >> 8 * (selector & 3) & 255;
    const u32 sign = (selector & 2 ? high : low) >> (15 + 16 * (selector & 1)) & 1;
    result |= (selector < 8 ? byte : selector < 12 ? sign * 255 : selector == 12 ? 0 : 255) << 8 * i;
  }
  return result;
}

Flagged<u32> add_with_carry(u32 a, u32 b, u32 carry) {
  const u32 sum = a + b + carry;
  return {sum, i32((a & b) | ((a | b) & ~sum)) < 0};
}

Flagged<u32> subtract_with_borrow(u32 a, u32 b, u32 borrow) {
  const u32 difference = a - b - borrow;
  return {difference, i32((~a & b) | ((~a | b) & difference)) < 0};
}

void add_sums(Operations& table) {
  const auto add = [](i64 a, i64 b) { return a + b; };
  const auto subtract = [](i64 a, i64 b) { return a - b; };
  const auto subtract_reversed = [](i64 a, i64 b) { return b - a; };
  add_exact<u32, u32, u32>(table, "v_add_u32", add);
  add_exact<u32, u32, u32>(table, "v_sub_u32", subtract);
  add_exact<u32, u32, u32>(table, "v_subrev_u32", subtract_reversed);
  add_exact<i32, i32, i32>(table, "v_add_i32", add);
  add_exact<i32, i32, i32>(table, "v_sub_i32", subtract);
  add_exact<u16, u16, u16>(table, "v_add_u16", add);
  add_exact<u16, u16, u16>(table, "v_sub_u16", subtract);
  add_exact<u16, u16, u16>(table, "v_subrev_u16", subtract_reversed);
  add_exact<i16, i16, i16>(table, "v_add_i16", add, Operation::keeps_other_half);
  add_exact<i16, i16, i16>(table, "v_sub_i16", subtract, Operation::keeps_other_half);
  table["v_add_co_u32"] = each_lane([](u32 a, u32 b) { return add_with_carry(a, b, 0); });
  table["v_sub_co_u32"] = each_lane([](u32 a, u32 b) { return subtract_with_borrow(a, b, 0); });
  table["v_subrev_co_u32"] = each_lane([](u32 a, u32 b) { return subtract_with_borrow(b, a, 0); });
  table["v_add_co_u32 clamp"] = each_lane([](u32 a, u32 b) { return Flagged<u32>{a + std::min(b, ~a), b > ~a}; });
  table["v_sub_co_u32 clamp"] = each_lane([](u32 a, u32 b) { return Flagged<u32>{a - std::min(a, b), b > a}; });
  table["v_addc_co_u32"] = each_lane([](u32 a, u32 b, bool c) { return add_with_carry(a, b, c); });
  table["v_subb_co_u32"] = each_lane([](u32 a, u32 b, bool c) { return subtract_with_borrow(a, b, c); });
  table["v_subbrev_co_u32"] = each_lane([](u32 a, u32 b, bool c) { return subtract_with_borrow(b, a, c); });
  table["v_add3_u32"] = each_lane([](u32 a, u32 b, u32 c) { return a + b + c; });
  table["v_xad_u32"] = each_lane([](u32 a, u32 b, u32 c) { return (a ^ b) + c; });
  table["v_lshl_add_u32"] = each_lane([](u32 a, u32 b, u32 c) { return (a << (b & 31)) + c; });
  table["v_add_lshl_u32"] = each_lane([](u32 a, u32 b, u32 c) { return (a + b) << (c & 31); });
  add_exact<u32, u32, u32, u32>(table, "v_sad_u8", [](u32 a, u32 b, u32 c) { return sum_of_differences<8>(a, b) + c; });
  add_exact<u32, u32, u32, u32>(table, "v_sad_u16",
                                [](u32 a, u32 b, u32 c) { return sum_of_differences<16>(a, b) + c; });
  add_exact<u32, u32, u32, u32>(table, "v_sad_u32",
                                [](u32 a, u32 b, u32 c) { return sum_of_differences<32>(a, b) + c; });
  table["v_sad_hi_u8"] = each_lane([](u32 a, u32 b, u32 c) { return u32(sum_of_differences<8>(a, b) << 16) + c; });
  table["v_msad_u8"] = each_lane([](u32 a, u32 b, u32 c) { return u32(sum_of_differences<8, true>(a, b) + c); });
  table["v_qsad_pk_u16_u8"] = each_active_lane([](u64 a, u32 b, u64 c) { return sliding_differences<false>(a, b, c); });
  table["v_mqsad_pk_u16_u8"] = each_active_lane([](u64 a, u32 b, u64 c) { return sliding_differences<true>(a, b, c); });
  table["v_lerp_u8"] =
      each_lane([](u32 a, u32 b, u32 c) { return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f) + ((a ^ b) & c & 0x01010101); });
}

void add_bit_operations(Operations& table) {
  table["v_mov_b32"] = table["v_accvgpr_read_b32"] = table["v_accvgpr_write_b32"] = table["v_accvgpr_mov_b32"] =
      each_lane([](u32 a) { return a; });
  table["v_cndmask_b32"] = each_lane([](u32 a, u32 b, bool c) { return c ? b : a; });
  table["v_not_b32"] = each_lane([](u32 a) { return ~a; });
  table["v_and_b32"] = each_lane([](u32 a, u32 b) { return a & b; });
  table["v_or_b32"] = each_lane([](u32 a, u32 b) { return a | b; });
  table["v_xor_b32"] = each_lane([](u32 a, u32 b) { return a ^ b; });
  table["v_xnor_b32"] = each_lane([](u32 a, u32 b) { return ~(a ^ b); });
  table["v_or3_b32"] = each_lane([](u32 a, u32 b, u32 c) { return a | b | c; });
  table["v_and_or_b32"] = each_lane([](u32 a, u32 b, u32 c) { return (a & b) | c; });
  table["v_lshl_or_b32"] = each_lane([](u32 a, u32 b, u32 c) { return a << (b & 31) | c; });
  table["v_lshlrev_b16"] = each_lane([](u16 a, u16 b) { return u16(b << (a & 15)); });
  table["v_lshrrev_b16"] = each_lane([](u16 a, u16 b) { return u16(b >> (a & 15)); });
  table["v_ashrrev_i16"] = each_lane([](u16 a, i16 b) { return i16(b >> (a & 15)); });
  table["v_lshlrev_b32"] = each_lane([](u32 a, u32 b) { return b << (a & 31); });
  table["v_lshrrev_b32"] = each_lane([](u32 a, u32 b) { return b >> (a & 31); });
  table["v_ashrrev_i32"] = each_lane([](u32 a, i32 b) { return b >> (a & 31); });
  table["v_lshlrev_b64"] = each_lane([](u32 a, u64 b) { return b << (a & 63); });
  table["v_lshrrev_b64"] = each_lane([](u32 a, u64 b) { return b >> (a & 63); });
  table["v_ashrrev_i64"] = each_lane([](u32 a, i64 b) { return b >> (a & 63); });
  table["v_alignbit_b32"] = each_lane([](u32 a, u32 b, u32 c) { return b >> (c & 31) | a << 1 << (~c & 31); });
  table["v_alignbyte_b32"] =
      each_lane([](u32 a, u32 b, u32 c) { return b >> (8 * c & 31) | a << 1 << (~(8 * c) & 31); });
  table["v_bfe_u32"] = each_lane([](u32 a, u32 b, u32 c) { return a >> (b & 31) & field_mask<u32>(c, 0); });
  table["v_bfe_i32"] = each_lane([](i32 a, u32 b, u32 c) { return extract_field(a, b, c & 31); });
  table["v_bfi_b32"] = each_lane([](u32 a, u32 b, u32 c) { return (a & b) | (~a & c); });
  table["v_bfm_b32"] = each_lane([](u32 a, u32 b) { return field_mask<u32>(a, b); });
  table["v_bfrev_b32"] = each_lane([](u32 a) { return reverse_bits(a); });
  table["v_perm_b32"] = each_lane([](u32 a, u32 b, u32 c) { return permute_bytes(a, b, c); });
  table["v_bcnt_u32_b32"] = each_active_lane([](u32 a, u32 b) { return __builtin_popcount(a) + b; });
  table["v_ffbh_u32"] = each_active_lane([](u32 a) { return zeros_above_highest_one(a); });
  table["v_ffbh_i32"] = each_active_lane([](i32 a) { return leading_sign_bits(a); });
  table["v_ffbl_b32"] = each_active_lane([](u32 a) { return lowest_one(a); });
  table["v_cvt_pk_u16_u32"] = each_lane([](u32 a, u32 b) { return saturated<u16>(a) | u32{saturated<u16>(b)} << 16; });
  table["v_cvt_pk_i16_i32"] =
      each_lane([](i32 a, i32 b) { return u16(saturated<i16>(a)) | u32(saturated<i16>(b)) << 16; });
  table["v_sat_pk_u8_i16"] =
      each_lane([](i32 a) { return u16(saturated<uint8_t, i32>(i16(a)) | saturated<uint8_t>(a >> 16) << 8); });
}

// Counts the bits of a mask's half that belong to earlier lanes.
template <int shift>
Operation count_earlier_lanes() {
  const auto compute = [](const Frame& frame) {
    for (int lane = 0; lane < lane_count; ++lane) {
      const u32 earlier = field_mask<u64>(lane, 0) >> shift;
      (*frame.result)[lane] = __builtin_popcount((*frame.sources[0])[lane] & earlier) + (*frame.sources[1])[lane];
    }
  };
  return {compute, Type::b32, false, 2, {Type::b32, Type::b32}, 0};
}

}  // namespace

void add_integer_operations(Operations& table) {
  add_sums(table);
  add_bit_operations(table);
  add_ordering<u16>(table, "u16");
  add_ordering<i16>(table, "i16");
  add_ordering<u32>(table, "u32");
  add_ordering<i32>(table, "i32");
  add_products<u32>(table, "u");
  add_products<i32>(table, "i");
  table["v_mul_lo_u16"] = each_lane([](u16 a, u16 b) { return u16(u32{a} * b); });
  table["v_mul_lo_u32"] = each_lane([](u32 a, u32 b) { return a * b; });
  add_dot_product<i32, 16>(table, "i32_i16");
  add_dot_product<u32, 16>(table, "u32_u16");
  add_dot_product<i32, 8>(table, "i32_i8");
  add_dot_product<u32, 8>(table, "u32_u8");
  add_dot_product<i32, 4>(table, "i32_i4");
  add_dot_product<u32, 4>(table, "u32_u4");
  table["v_mbcnt_lo_u32_b32"] = count_earlier_lanes<0>();
  table["v_mbcnt_hi_u32_b32"] = count_earlier_lanes<32>();
}

}  // namespace lockstep::emulator
