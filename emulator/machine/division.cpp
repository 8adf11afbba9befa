// The steps that compilers build a correctly rounded division from, and the one that reduces a sine's argument.

#include "emulator/machine/floats.hpp"
#include "emulator/machine/operation.hpp"

namespace lockstep::emulator {
namespace {

template <class T>
constexpr T scaling = sizeof(T) == 4 ? 0x1p64 : 0x1p128;

// Scales `a`, which is the numerator or the denominator, so that Newton's steps meet no subnormal number. The flag
// says that only one of the two is scaled, so that v_div_fmas has to scale the quotient back.
template <class T>
Flagged<T> scale_operand(T a, T denominator, T numerator) {
  constexpr int widest_gap = sizeof(T) == 4 ? 96 : 768, tiny_exponent = sizeof(T) == 4 ? 23 : 53;
  constexpr T largest_with_normal_reciprocal = 1 / Format<T>::smallest_normal, up = scaling<T>, down = 1 / up;
  const T bottom = std::abs(denominator);
  const bool is_quotient_huge = exponent_of(numerator) - exponent_of(denominator) >= widest_gap;
  const bool is_quotient_tiny = std::abs(numerator) * largest_with_normal_reciprocal < bottom;

  // Each line overrules the ones before it.
  T factor = exponent_of(numerator) <= tiny_exponent ? up : 1;
  factor = is_quotient_tiny ? (a == numerator ? up : 1) : factor;
  factor = bottom > largest_with_normal_reciprocal ? (is_quotient_tiny & (a != denominator) ? 1 : down) : factor;
  factor = bottom < Format<T>::smallest_normal ? up : factor;
  factor = is_quotient_huge ? (a == denominator ? up : 1) : factor;
  const bool has_zero = (numerator == 0) | (denominator == 0);
  return {has_zero ? default_nan<T>() : a * factor, bool((!has_zero) & (is_quotient_huge | is_quotient_tiny))};
}

// The sum rounded to odd, so that rounding it again is as good as rounding once. The quotient is the larger term.
template <class Wider>
Wider sum_to_odd(Wider product, Wider quotient) {
  using Word = std::conditional_t<sizeof(Wider) == 8, u64, __uint128_t>;
  const Wider sum = product + quotient, lost = product - (sum - quotient);
  if (!(lost > 0) && !(lost < 0)) return sum;
  return bit_cast<Wider>((bit_cast<Word>(sum) - ((lost > 0) != (sum > 0) ? 1 : 0)) | 1);
}

// `c` is the quotient so far. The wider type lets a subnormal result be rounded only once.
template <class T, class Wider>
void correct_and_scale_back(const Frame& frame) {
  using lanes::load;
  const Row *a = frame.sources[0], *b = frame.sources[1], *c = frame.sources[2];
  Row result[2];
  for (int lane = 0; lane < lane_count; ++lane)
    lanes::store(result, nullptr, lane, std::fma(load<T>(a, lane), load<T>(b, lane), load<T>(c, lane)));
  for_lanes(gather_signs(*frame.sources[3]) & frame.exec, [&](int lane) {
    const T quotient = load<T>(c, lane);
    const T factor = exponent_of(quotient) > Format<T>::bias ? scaling<T> : 1 / scaling<T>;
    lanes::store(result, nullptr, lane,
                 T(sum_to_odd<Wider>(Wider{load<T>(a, lane)} * load<T>(b, lane), quotient) * factor));
  });
  std::copy_n(result, sizeof(T) / 4, frame.result);
}

template <class T>
T fix_up(T quotient, T denominator, T numerator) {
  constexpr T infinity = Format<T>::infinity;
  constexpr int underflow = -(Format<T>::bias + Format<T>::fraction_bits);
  const T top = std::abs(numerator), bottom = std::abs(denominator);

  // Each line overrules the ones before it.
  T size = std::isnan(quotient) ? infinity : std::abs(quotient);
  size = exponent_of(numerator) - exponent_of(denominator) < underflow ? 0 : size;
  size = (bottom == infinity) | (top == 0) ? 0 : size;
  size = (bottom == 0) | (top == infinity) ? infinity : size;
  T result = bit_cast<T>(bits_of(size) | ((bits_of(numerator) ^ bits_of(denominator)) & Format<T>::sign));
  result = (top == bottom) & ((top == 0) | (top == infinity)) ? default_nan<T>() : result;
  result = std::isnan(denominator) ? denominator : result;
  return quieted(std::isnan(numerator) ? numerator : result);
}

// 53 bits of 2/pi, from the place that the argument's exponent and the segment's number choose.
double segment_of_two_over_pi(double argument, u32 segment) {
  // The first 1201 bits after the point.
  static constexpr u64 words[] = {0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
                                  0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
                                  0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
                                  0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
                                  0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};
  const auto word = [](size_t index) { return index < std::size(words) ? words[index] : 0; };
  const int exponent = exponent_of(argument), shift = (segment & 31) * 53 + std::max(exponent - 1077, 0);
  const u64 bits = word(shift / 64) << shift % 64 | word(shift / 64 + 1) >> 1 >> (63 - shift % 64);
  return std::ldexp(double(bits >> 11), -53 - shift + (exponent >= 1968 ? 128 : 0));
}

template <class T, class Wider>
void add_steps(Operations& table, const std::string& name) {
  constexpr Type type = lanes::type_of<T>();
  table["v_div_scale_" + name] = each_lane([](T a, T b, T c) { return scale_operand(a, b, c); });
  table["v_div_fmas_" + name] = {
      correct_and_scale_back<T, Wider>, type, false, 4, {type, type, type, Type::mask}, Operation::reads_vcc};
  table["v_div_fixup_" + name] = each_lane([](T a, T b, T c) { return fix_up(a, b, c); });
}

}  // namespace

void add_division_steps(Operations& table) {
  add_steps<float, double>(table, "f32");
  add_steps<double, __float128>(table, "f64");
  table["v_div_fixup_legacy_f16"] = table["v_div_fixup_f32"].on_halves();
  table["v_div_fixup_f16"] = table["v_div_fixup_legacy_f16"].with(Operation::keeps_other_half);
  table["v_trig_preop_f64"] = each_active_lane([](double a, u32 b) { return segment_of_two_over_pi(a, b); });
}

}  // namespace lockstep::emulator
