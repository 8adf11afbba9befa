// The scalar unit's arithmetic: SOP1, SOP2, SOPK and SOPC.

#include <functional>

#include "emulator/machine/bits.hpp"
#include "emulator/machine/instruction.hpp"

namespace lockstep::emulator {
namespace {

using u32 = uint32_t;
using i32 = int32_t;
using u64 = uint64_t;
using i64 = int64_t;
using Decoder = std::function<Decoded(const Syntax&)>;

template <class T>
constexpr Type type_of = sizeof(T) < 8         ? Type::b32
                         : std::is_signed_v<T> ? Type::i64
                                               : Type::b64;

template <class T>
T read(const Wave& wave, Scalar scalar) {
  return sizeof(T) == 8 ? wave.read_wide(scalar) : wave.read(scalar);
}

template <class T>
void write(Wave& wave, int index, T value) {
  std::memcpy(wave.s + index, &value, sizeof value);
}

// The function takes two sources and scc. An instruction with one operand besides its result has the result's old
// value as its first source.
template <class Result, class A, class B = A, class Function>
Decoder binary(Function function) {
  return [=](const Syntax& syntax) {
    const size_t first = syntax.operands.size() - 2;
    return instruction([function, result = syntax.scalar_register(0), a = syntax.scalar(first, type_of<A>),
                        b = syntax.scalar(first + 1, type_of<B>)](Wave& wave) {
      write<Result>(wave, result, function(read<A>(wave, a), read<B>(wave, b), wave.scc()));
    });
  };
}

template <class Result, class A = Result, class B = A, class Function>
Decoder keeping_scc(Function function) {
  return binary<Result, A, B>([=](A a, B b, u32) { return function(a, b); });
}

// Sets scc if the result is not zero.
template <class Result, class A = Result, class B = A, class Function>
Decoder testing(Function function) {
  return binary<Result, A, B>([=](A a, B b, u32& scc) {
    const Result result = function(a, b);
    scc = result != 0;
    return result;
  });
}

template <class Result, class A = Result, class Function>
Decoder unary(Function function) {
  return keeping_scc<Result, u32, A>([=](u32, A a) { return function(a); });
}

template <class Result, class A = Result, class Function>
Decoder unary_testing(Function function) {
  return testing<Result, u32, A>([=](u32, A a) { return function(a); });
}

// The function's result has 64 bits, and scc is set if it does not fit in a T.
template <class T, class Function>
Decoder carrying(Function function) {
  return binary<T, T>([=](i64 a, i64 b, u32& scc) {
    const i64 result = function(a, b, scc);
    scc = result != T(result);
    return result;
  });
}

template <class T, class Comparison>
Decoder choosing(Comparison is_first) {
  return binary<T, T>([=](T a, T b, u32& scc) {
    scc = is_first(a, b);
    return scc ? a : b;
  });
}

template <class A, class B = A, class Function>
Decoder comparing(Function function) {
  return [=](const Syntax& syntax) {
    return instruction([function, a = syntax.scalar(0, type_of<A>), b = syntax.scalar(1, type_of<B>)](Wave& wave) {
      wave.scc() = function(read<A>(wave, a), read<B>(wave, b));
    });
  };
}

template <class Function>
Decoder changing_exec(Function function, bool saves_old) {
  return [=](const Syntax& syntax) {
    return instruction([=, result = syntax.scalar_register(0), a = syntax.scalar(1, Type::b64)](Wave& wave) {
      const u64 old = wave.exec(), exec = function(wave.read_wide(a), old);
      wave.set_pair(result, saves_old ? old : exec);
      wave.set_pair(exec_register, exec);
      wave.scc() = exec != 0;
    });
  };
}

template <class T>
Decoder moving_relative(bool indexes_result) {
  return [=](const Syntax& syntax) {
    return instruction([=, to = syntax.scalar_register(0), from = syntax.scalar(1, type_of<T>)](Wave& wave) {
      const u64 index = u64{wave.s[m0_register]} + (indexes_result ? to : from.index);
      if (index >= flat_scratch_register) {
        if (!indexes_result) write(wave, to, read<T>(wave, {0, 0}));
        return;
      }
      write(wave, indexes_result ? index : to, read<T>(wave, indexes_result ? from : Scalar{int(index), 0}));
    });
  };
}

template <class Function>
void add_logic(Table<Decoder>& table, const std::string& name, Function function) {
  table["s_" + name + "_b32"] = testing<u32>(function);
  table["s_" + name + "_b64"] = testing<u64>(function);
  table["s_" + name + "_saveexec_b64"] = changing_exec(function, true);
  table["s_" + name + "_wrexec_b64"] = changing_exec(function, false);
}

template <class Function>
void add_comparison(Table<Decoder>& table, const std::string& name, Function function) {
  table["s_cmp_" + name + "_i32"] = comparing<i32>(function);
  table["s_cmp_" + name + "_u32"] = comparing<u32>(function);
  table["s_cmp_" + name + "_u64"] = comparing<u64>(function);
  table["s_cmpk_" + name + "_i32"] = comparing<i32, int16_t>(function);
  table["s_cmpk_" + name + "_u32"] = comparing<u32, uint16_t>(function);
}

template <class T>
T quad_mask(T value, int result_bits) {
  T result = 0;
  for (u32 quad = 0; quad < width_of<T> / 4; ++quad)
    if (value >> 4 * quad & 15) result |= field_mask<T>(result_bits, quad * result_bits);
  return result;
}

template <class T>
void add_sized(Table<Decoder>& table) {
  using Signed = std::make_signed_t<T>;
  constexpr u32 last = width_of<T> - 1;
  const std::string bits = std::to_string(width_of<T>);
  const auto extract = [](auto a, u32 b) { return extract_field(a, b, b >> 16 & 127); };
  table["s_mov_b" + bits] = unary<T>([](T a) { return a; });
  table["s_cmov_b" + bits] = binary<T, T>([](T old, T a, u32 scc) { return scc ? a : old; });
  table["s_cselect_b" + bits] = binary<T, T>([](T a, T b, u32 scc) { return scc ? a : b; });
  table["s_not_b" + bits] = unary_testing<T>([](T a) { return ~a; });
  table["s_wqm_b" + bits] = unary_testing<T>([](T a) { return quad_mask(a, 4); });
  table["s_quadmask_b" + bits] = unary_testing<T>([](T a) { return quad_mask(a, 1); });
  table["s_brev_b" + bits] = unary<T>([](T a) { return reverse_bits(a); });
  table["s_bcnt0_i32_b" + bits] = unary_testing<u32, T>([](T a) { return __builtin_popcountll(T(~a)); });
  table["s_bcnt1_i32_b" + bits] = unary_testing<u32, T>([](T a) { return __builtin_popcountll(a); });
  table["s_ff0_i32_b" + bits] = unary<u32, T>([](T a) { return lowest_one(T(~a)); });
  table["s_ff1_i32_b" + bits] = unary<u32, T>([](T a) { return lowest_one(a); });
  table["s_flbit_i32_b" + bits] = unary<u32, T>([](T a) { return zeros_above_highest_one(a); });
  table["s_bitset0_b" + bits] = keeping_scc<T, T, u32>([](T old, u32 a) { return old & ~(T{1} << (a & last)); });
  table["s_bitset1_b" + bits] = keeping_scc<T, T, u32>([](T old, u32 a) { return old | T{1} << (a & last); });
  table["s_bitcmp0_b" + bits] = comparing<T, u32>([](T a, u32 b) { return ~a >> (b & last) & 1; });
  table["s_bitcmp1_b" + bits] = comparing<T, u32>([](T a, u32 b) { return a >> (b & last) & 1; });
  table["s_lshl_b" + bits] = testing<T, T, u32>([](T a, u32 b) { return a << (b & last); });
  table["s_lshr_b" + bits] = testing<T, T, u32>([](T a, u32 b) { return a >> (b & last); });
  table["s_ashr_i" + bits] = testing<T, Signed, u32>([](Signed a, u32 b) { return a >> (b & last); });
  table["s_bfm_b" + bits] = keeping_scc<T, u32>([](u32 a, u32 b) { return field_mask<T>(a, b); });
  table["s_bfe_u" + bits] = testing<T, T, u32>(extract);
  table["s_bfe_i" + bits] = testing<T, Signed, u32>(extract);
  table["s_movrels_b" + bits] = moving_relative<T>(false);
  table["s_movreld_b" + bits] = moving_relative<T>(true);
}

u32 absolute(u32 a) { return i32(a) < 0 ? -a : a; }

Table<Decoder> make_table() {
  Table<Decoder> table;
  table["s_add_u32"] = carrying<u32>([](i64 a, i64 b, u32) { return a + b; });
  table["s_sub_u32"] = carrying<u32>([](i64 a, i64 b, u32) { return a - b; });
  table["s_add_i32"] = carrying<i32>([](i64 a, i64 b, u32) { return a + b; });
  table["s_sub_i32"] = carrying<i32>([](i64 a, i64 b, u32) { return a - b; });
  table["s_addc_u32"] = carrying<u32>([](i64 a, i64 b, u32 scc) { return a + b + scc; });
  table["s_subb_u32"] = carrying<u32>([](i64 a, i64 b, u32 scc) { return a - b - scc; });
  table["s_addk_i32"] = carrying<i32>([](i64 a, i64 b, u32) { return a + int16_t(b); });
  for (int shift = 1; shift <= 4; ++shift)
    table["s_lshl" + std::to_string(shift) + "_add_u32"] =
        carrying<u32>([=](i64 a, i64 b, u32) { return (a << shift) + b; });
  table["s_min_i32"] = choosing<i32>(std::less());
  table["s_min_u32"] = choosing<u32>(std::less());
  table["s_max_i32"] = choosing<i32>(std::greater());
  table["s_max_u32"] = choosing<u32>(std::greater());
  table["s_mul_i32"] = keeping_scc<u32>(std::multiplies());
  table["s_mulk_i32"] = keeping_scc<u32, u32, int16_t>(std::multiplies());
  table["s_mul_hi_u32"] = keeping_scc<u32>([](u64 a, u64 b) { return a * b >> 32; });
  table["s_mul_hi_i32"] = keeping_scc<i32>([](i64 a, i64 b) { return a * b >> 32; });
  table["s_abs_i32"] = unary_testing<u32>([](u32 a) { return absolute(a); });
  table["s_absdiff_i32"] = testing<u32>([](u32 a, u32 b) { return absolute(a - b); });
  table["s_pack_ll_b32_b16"] = keeping_scc<u32>([](u32 a, u32 b) { return (a & 0xffff) | b << 16; });
  table["s_pack_lh_b32_b16"] = keeping_scc<u32>([](u32 a, u32 b) { return (a & 0xffff) | (b & 0xffff0000); });
  table["s_pack_hh_b32_b16"] = keeping_scc<u32>([](u32 a, u32 b) { return a >> 16 | (b & 0xffff0000); });
  table["s_movk_i32"] = table["s_sext_i32_i16"] = unary<i32, int16_t>([](i32 a) { return a; });
  table["s_sext_i32_i8"] = unary<i32>([](i32 a) { return extract_field(a, 0, 8); });
  table["s_cmovk_i32"] = binary<i32, i32, int16_t>([](i32 old, i32 a, u32 scc) { return scc ? a : old; });
  table["s_flbit_i32"] = unary<u32, i32>([](i32 a) { return leading_sign_bits(a); });
  table["s_flbit_i32_i64"] = unary<u32, i64>([](i64 a) { return leading_sign_bits(a); });
  table["s_bitreplicate_b64_b32"] = unary<u64, u32>([](u32 a) { return _pdep_u64(a, 0x5555555555555555) * 3; });
  add_sized<u32>(table);
  add_sized<u64>(table);
  add_logic(table, "and", std::bit_and());
  add_logic(table, "or", std::bit_or());
  add_logic(table, "xor", std::bit_xor());
  add_logic(table, "andn1", [](auto a, auto b) { return ~a & b; });
  add_logic(table, "andn2", [](auto a, auto b) { return a & ~b; });
  add_logic(table, "orn1", [](auto a, auto b) { return ~a | b; });
  add_logic(table, "orn2", [](auto a, auto b) { return a | ~b; });
  add_logic(table, "nand", [](auto a, auto b) { return ~(a & b); });
  add_logic(table, "nor", [](auto a, auto b) { return ~(a | b); });
  add_logic(table, "xnor", [](auto a, auto b) { return ~(a ^ b); });
  add_comparison(table, "eq", std::equal_to());
  add_comparison(table, "lg", std::not_equal_to());
  add_comparison(table, "gt", std::greater());
  add_comparison(table, "ge", std::greater_equal());
  add_comparison(table, "lt", std::less());
  add_comparison(table, "le", std::less_equal());
  return table;
}

}  // namespace

Decoded decode_scalar(const Syntax& syntax) {
  static const auto& table = *new Table<Decoder>(make_table());
  const Decoder* decoder = find(table, syntax.name);
  return decoder ? (*decoder)(syntax) : nullptr;
}

}  // namespace lockstep::emulator
