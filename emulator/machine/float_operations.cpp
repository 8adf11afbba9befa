// The vector unit's arithmetic on halves, floats and doubles.

#include "emulator/machine/floats.hpp"
#include "emulator/machine/operation.hpp"

namespace lockstep::emulator {
namespace {

template <class T>
T fraction(T a, T below_one) {
  const T result = a - std::floor(a);
  return result > below_one ? below_one : result;
}

// Whatever the rounding mode.
template <class T>
T nearest_even(T a) {
  const T below = std::floor(std::abs(a)), rest = std::abs(a) - below;
  const T needed = std::floor(below / 2) * 2 == below ? T{0.5} + std::numeric_limits<T>::epsilon() / 2 : T{0.5};
  return std::copysign(below + (rest >= needed ? 1 : 0), a);
}

template <class T>
bool has_exponent(T a) {
  return (a != 0) & (std::abs(a) < Format<T>::infinity);
}

template <class T>
T normalized(T a) {
  return a * (std::abs(a) < Format<T>::smallest_normal ? T(0x1p64) : T{1});
}

template <class T>
T frexp_mantissa(T a) {
  const auto kept = bits_of(normalized(a)) & ~bits_of(Format<T>::infinity);
  return has_exponent(a) ? bit_cast<T>(kept | bits_of(T{0.5})) : quieted(a);
}

template <class T>
i32 frexp_exponent(T a) {
  const auto exponent = exponent_of(normalized(a)) - (Format<T>::bias - 1) - (exponent_of(a) == 0 ? 64 : 0);
  return has_exponent(a) ? exponent : 0;
}

double scale_in_double(float a, i32 exponent) { return a * power_of_two<double>(std::clamp(exponent, -400, 400)); }

// A step down stops short of the subnormal numbers by a whole fraction, so that the result is rounded only once.
double scale(double a, i32 exponent) {
  const auto step = [](i32 left) {
    return std::min(std::max(left, 0), 1023) - ((std::min(left, 0) + 1022) >> 31 & 969);
  };
  const i32 first = step(exponent), second = step(exponent - first);
  const i32 last = std::clamp(exponent - first - second, -1022, 1023);
  return a * power_of_two<double>(first) * power_of_two<double>(second) * power_of_two<double>(last);
}

float median(float a, float b, float c) {
  const float low = extreme<false>(a, b);
  const bool has_nan = (std::isnan(a) + std::isnan(b) + std::isnan(c)) != 0;
  return has_nan ? extreme<false>(low, c) : extreme<true>(low, extreme<false>(extreme<true>(a, b), c));
}

// The argument counts whole turns. Reducing it first makes the zeros exact.
double sine_of_turns(double turns) {
  const double part = turns - std::round(turns);
  const double folded = std::abs(part) > 0.25 ? std::copysign(0.5, part) - part : part;
  return turns == 0 ? turns : std::sin(2 * M_PI * folded);
}

double cosine_of_turns(double turns) { return sine_of_turns(0.25 - std::abs(turns - std::round(turns))); }

float legacy_product(float a, float b) { return (a == 0) | (b == 0) ? 0 : a * b; }

template <class T>
void add_common(Operations& table, const std::string& type) {
  table["v_min_" + type] = each_lane([](T a, T b) { return extreme<false>(a, b); });
  table["v_max_" + type] = each_lane([](T a, T b) { return extreme<true>(a, b); });
  table["v_trunc_" + type] = each_lane([](T a) { return std::trunc(a); });
  table["v_ceil_" + type] = each_lane([](T a) { return std::ceil(a); });
  table["v_floor_" + type] = each_lane([](T a) { return std::floor(a); });
  table["v_rndne_" + type] = each_lane([](T a) { return nearest_even(a); });
  table["v_fract_" + type] = each_lane([](T a) { return fraction(a, 1 - std::numeric_limits<T>::epsilon() / 2); });
  table["v_frexp_mant_" + type] = each_lane([](T a) { return frexp_mantissa(a); });
  table["v_frexp_exp_i32_" + type] = each_lane([](T a) { return frexp_exponent(a); });
  // The hardware approximates these, and those in add_floats, more coarsely.
  table["v_rcp_" + type] = each_lane([](T a) { return 1 / a; });
  table["v_sqrt_" + type] = each_lane([](T a) { return std::sqrt(a); });
  table["v_rsq_" + type] = each_lane([](T a) { return T(1 / std::sqrt(double{a})); });
}

__m256d sum(const __m256d* sources) { return sources[0] + sources[1]; }
__m256d product(const __m256d* sources) { return sources[0] * sources[1]; }
__m256d fused(const __m256d* sources) { return _mm256_fmadd_pd(sources[0], sources[1], sources[2]); }

// Twice as fast as each_lane, whose loop spends its time on keeping the lanes in order.
template <int count, __m256d (*function)(const __m256d*)>
Operation on_doubles() {
  const auto compute = [](const Frame& shared) {
    const Frame frame = shared;
    for (int part = 0; part < 8; ++part) {
      __m256d first[count], second[count];
      for (int i = 0; i < count; ++i) {
        const __m256i low = frame.sources[i][0].parts()[part], high = frame.sources[i][1].parts()[part];
        first[i] = _mm256_castsi256_pd(_mm256_unpacklo_epi32(low, high));
        second[i] = _mm256_castsi256_pd(_mm256_unpackhi_epi32(low, high));
      }
      const __m256 a = _mm256_castpd_ps(function(first)), b = _mm256_castpd_ps(function(second));
      frame.result[0].parts()[part] = _mm256_castps_si256(_mm256_shuffle_ps(a, b, 0x88));
      frame.result[1].parts()[part] = _mm256_castps_si256(_mm256_shuffle_ps(a, b, 0xdd));
    }
  };
  return {compute, Type::f64, false, count, {Type::f64, Type::f64, Type::f64}, 0};
}

void add_doubles(Operations& table) {
  table["v_add_f64"] = on_doubles<2, sum>();
  table["v_mul_f64"] = on_doubles<2, product>();
  table["v_fma_f64"] = on_doubles<3, fused>();
  table["v_fmac_f64"] = table["v_fma_f64"].with(Operation::accumulates);
  table["v_ldexp_f64"] = each_lane([](double a, i32 b) { return scale(a, b); });
}

void add_floats(Operations& table) {
  table["v_add_f32"] = each_lane([](float a, float b) { return a + b; });
  table["v_mul_f32"] = each_lane([](float a, float b) { return a * b; });
  table["v_fma_f32"] = each_lane([](float a, float b, float c) { return std::fma(a, b, c); });
  table["v_fmac_f32"] = table["v_fma_f32"].with(Operation::accumulates);
  table["v_sub_f32"] = each_lane([](float a, float b) { return a - b; });
  table["v_subrev_f32"] = each_lane([](float a, float b) { return b - a; });
  table["v_mul_legacy_f32"] = each_lane([](float a, float b) { return legacy_product(a, b); });
  table["v_mad_f32"] = table["v_madak_f32"] = table["v_madmk_f32"] =
      each_lane([](float a, float b, float c) { return flushed(a * b) + c; }).with(Operation::flushes);
  table["v_mac_f32"] = table["v_mad_f32"].with(Operation::accumulates);
  table["v_mad_legacy_f32"] =
      each_lane([](float a, float b, float c) { return flushed(legacy_product(a, b)) + c; }).with(Operation::flushes);
  table["v_min3_f32"] = each_lane([](float a, float b, float c) { return extreme<false>(extreme<false>(a, b), c); });
  table["v_max3_f32"] = each_lane([](float a, float b, float c) { return extreme<true>(extreme<true>(a, b), c); });
  table["v_med3_f32"] = each_lane([](float a, float b, float c) { return median(a, b, c); });
  table["v_ldexp_f32"] = each_lane([](float a, i32 b) { return float(scale_in_double(a, b)); });
  table["v_exp_f32"] = each_active_lane([](float a) { return std::exp2(a); });
  table["v_log_f32"] = each_active_lane([](float a) { return a < 0 ? default_nan<float>() : std::log2(a); });
  table["v_sin_f32"] = each_active_lane([](float a) { return float(sine_of_turns(a)); });
  table["v_cos_f32"] = each_active_lane([](float a) { return float(cosine_of_turns(a)); });
}

// A float has more than twice a half's digits, so rounding a sum, product, quotient or root twice does no harm.
void add_halves(Operations& table) {
  for (const std::string name : {"add", "sub", "subrev", "mul", "min", "max", "trunc", "ceil", "floor", "rndne",
                                 "frexp_mant", "rcp", "sqrt", "rsq", "exp", "log", "sin", "cos"})
    table["v_" + name + "_f16"] = table.at("v_" + name + "_f32").on_halves();
  for (const std::string name : {"min3", "max3", "med3"})
    table["v_" + name + "_f16"] = table.at("v_" + name + "_f32").on_halves().with(Operation::keeps_other_half);
  table["v_fma_legacy_f16"] =
      each_lane([](Half a, Half b, Half c) -> Half { return narrow_for_half(double{a} * b + c); });
  table["v_fma_f16"] = table["v_fma_legacy_f16"].with(Operation::keeps_other_half);
  table["v_mad_legacy_f16"] = each_active_lane([](Half a, Half b, Half c) -> Half {
                                return flushed(half_to_float(float_to_half(a * b)), smallest_normal_half) + c;
                              }).with(Operation::flushes);
  table["v_mad_f16"] = table["v_madak_f16"] = table["v_madmk_f16"] =
      table["v_mad_legacy_f16"].with(Operation::keeps_other_half);
  table["v_mac_f16"] = table["v_mad_f16"].with(Operation::accumulates);
  table["v_fract_f16"] = each_lane([](Half a) -> Half { return fraction<float>(a, 1 - 0x1p-11f); });
  table["v_frexp_exp_i16_f16"] = each_lane([](Half a) { return i16(frexp_exponent<float>(a)); });
  table["v_ldexp_f16"] =
      each_lane([](Half a, i16 b) -> Half { return scale_in_double(a, std::clamp<i32>(b, -64, 64)); });
}

}  // namespace

void add_float_operations(Operations& table) {
  add_common<float>(table, "f32");
  add_common<double>(table, "f64");
  add_doubles(table);
  add_floats(table);
  add_halves(table);
  for (const char* name : {"v_rcp_f32", "v_sqrt_f32", "v_rsq_f32", "v_exp_f32", "v_log_f32"})
    table.at(name).traits |= Operation::flushes;
  table["v_rcp_iflag_f32"] = table["v_rcp_f32"];
}

}  // namespace lockstep::emulator
