// ROCm's math library, and the compiler's own division, roots and conversions, against long double on the host.
// The bounds in units of the last place are those that ROCm documents for the library.
#include <doctest/doctest.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#include <cmath>
#include <cstdio>
#include <functional>
#include <vector>

#include "../support/scramble.hpp"

namespace {

using Exact = long double;
using Reference = Exact (*)(Exact, Exact);

struct Format {
  int digits, lowest_exponent, highest_exponent;  // The exponents are those of its normal numbers.

  Exact unit(Exact x) const {
    return std::ldexp(1.0L, std::max(x == 0 ? lowest_exponent : std::ilogb(x), lowest_exponent) - digits + 1);
  }
  Exact overflow() const { return std::ldexp(1.0L, highest_exponent + 1); }
  Exact bounded(Exact x) const { return std::fmax(-overflow(), std::fmin(x, overflow())); }
  double round(Exact x) const {
    if (!std::isfinite(x)) return x;
    const Exact rounded = std::rint(x / unit(x)) * unit(x);
    return std::abs(rounded) >= overflow() ? rounded * INFINITY : rounded;
  }
};

template <class T>
constexpr Format format_of = sizeof(T) == 8   ? Format{53, -1022, 1023}
                             : sizeof(T) == 4 ? Format{24, -126, 127}
                                              : Format{11, -14, 15};

// Doubles carry the values of every format, exactly.
struct Sample {
  double x, y, result;
};

std::vector<Sample> make_samples(Format format) {
  const double tiniest = format.unit(0), smallest = std::ldexp(1.0, format.lowest_exponent);
  const double largest = format.overflow() - format.unit(format.overflow() / 2), step = format.unit(1);
  std::vector<double> edges = {0,
                               tiniest,
                               3 * tiniest,
                               smallest - tiniest,
                               smallest,
                               0.5 - step / 4,
                               0.5,
                               1 - step / 2,
                               1,
                               1 + step,
                               1.5,
                               2,
                               2.5,
                               3,
                               format.round(M_PI),
                               10,
                               1 / step,
                               largest / 2,
                               largest,
                               INFINITY,
                               NAN};
  for (const double edge : std::vector(edges)) edges.push_back(-edge);
  std::vector<Sample> samples;
  for (const double x : edges)
    for (const double y : edges) samples.push_back({x, y, 0});

  uint64_t seed = 0;
  const auto random = [&](int lowest, int highest) {
    const uint64_t bits = scramble(++seed);
    const Exact size =
        std::ldexp(Exact(bits | uint64_t{1} << 63), lowest + int(scramble(++seed) % (highest - lowest + 1)) - 63);
    return format.round(bits & 1 ? -size : size);
  };
  const int lowest = format.lowest_exponent - format.digits, highest = format.highest_exponent;
  for (int i = 0; i < 3000; ++i) {
    samples.push_back({random(lowest, highest), random(lowest, highest), 0});
    samples.push_back({random(-6, 9), random(-6, 6), 0});
    // Subnormal and huge quotients.
    if (i % 2) samples.push_back({random(lowest, lowest + 3 * format.digits), random(-3, format.digits), 0});
    if (i % 4 == 0) samples.push_back({random(-3, 3), random(highest - 3, highest), 0});
  }
  return samples;
}

template <class T, class Function>
__global__ void evaluate(Sample* samples, size_t count, Function function) {
  const size_t index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) samples[index].result = T(function(T(samples[index].x), T(samples[index].y)));
}

// A bound of zero asks for the correctly rounded result, with the right sign of zero.
Exact error_of(double result, Exact exact, Format format, double bound) {
  if (std::isnan(result) || std::isnan(exact)) return std::isnan(result) == std::isnan(exact) ? 0 : INFINITY;
  if (bound == 0) return result == format.round(exact) && std::signbit(result) == std::signbit(exact) ? 0 : INFINITY;
  return std::abs(format.bounded(result) - format.bounded(exact)) / format.unit(format.bounded(exact));
}

using Kernel = std::function<void(Sample*, size_t)>;

void check_samples(const char* name, Format format, double bound, Reference reference, std::vector<Sample> samples,
                   double lowest, double highest, const Kernel& launch) {
  const size_t bytes = samples.size() * sizeof(Sample);
  Sample* device = nullptr;
  REQUIRE(hipMalloc(&device, bytes) == hipSuccess);
  REQUIRE(hipMemcpy(device, samples.data(), bytes, hipMemcpyHostToDevice) == hipSuccess);
  launch(device, samples.size());
  REQUIRE(hipMemcpy(samples.data(), device, bytes, hipMemcpyDeviceToHost) == hipSuccess);
  REQUIRE(hipFree(device) == hipSuccess);

  Exact worst_error = 0;
  Sample worst{};
  for (const Sample& sample : samples) {
    if (sample.x < lowest || sample.x > highest) continue;
    const Exact error = error_of(sample.result, reference(sample.x, sample.y), format, bound);
    if (error > worst_error) worst = sample;
    worst_error = std::max(worst_error, error);
  }
  char text[200];
  std::snprintf(text, sizeof text, "%s with %d digits gives %a, not %La, for %a and %a", name, format.digits,
                worst.result, reference(worst.x, worst.y), worst.x, worst.y);
  CHECK_MESSAGE(worst_error <= bound, doctest::String(text));
}

template <class T, class Function>
void check(const char* name, double bound, Function function, Reference reference, double lowest = -INFINITY,
           double highest = INFINITY) {
  static const std::vector<Sample> samples = make_samples(format_of<T>);
  check_samples(name, format_of<T>, bound, reference, samples, lowest, highest, [&](Sample* device, size_t count) {
    evaluate<T><<<(count + 255) / 256, 256>>>(device, count, function);
  });
}

const Exact pi = std::acos(-1.0L);

Exact sin_of_half_turns(Exact x) {
  const Exact part = std::remainder(x, 2.0L);
  return std::sin(pi * (std::abs(part) > 0.5L ? std::copysign(1.0L, part) - part : part));
}

// Where a rising function reaches the target, between -30 and 30.
template <class Function>
Exact solve(Function function, Exact target) {
  Exact low = -30, high = 30;
  for (int i = 0; i < 90; ++i) (function((low + high) / 2) < target ? low : high) = (low + high) / 2;
  return std::isnan(target) ? target : low;
}

Exact inverse_erfc(Exact x) {
  return -solve([](Exact z) { return std::erfc(-z); }, x);
}

Exact inverse_erf(Exact x) {
  if (std::abs(x) > 1e-4L) return std::copysign(inverse_erfc(1 - std::abs(x)), x);
  return std::sqrt(pi) / 2 * (x + pi / 12 * x * x * x + 7 * pi * pi / 480 * std::pow(x, 5));
}

Exact modified_bessel(int order, Exact x) {
  Exact term = order ? x / 2 : 1, sum = term;
  for (int k = 1; k < 200; ++k) sum += term *= x * x / (4 * k * (k + order));
  return sum;
}

}  // namespace

// Both expressions are in x and y. The rest is the range of x in which the bound holds.
#define CHECK_AS(T, bound, on_device, on_host, ...)                                       \
  check<T>(                                                                               \
      #on_device, bound, [] __device__(T x, T y) { return (void)x, (void)y, on_device; }, \
      []([[maybe_unused]] Exact x, [[maybe_unused]] Exact y) -> Exact { return on_host; }, ##__VA_ARGS__)

#define CHECK_BOTH(name, arguments, float_bound, double_bound, on_host, ...) \
  CHECK_AS(float, float_bound, name##f arguments, on_host, ##__VA_ARGS__);   \
  CHECK_AS(double, double_bound, name arguments, on_host, ##__VA_ARGS__)

#define CHECK_STANDARD(name, arguments, bound, ...) \
  CHECK_BOTH(name, arguments, bound, bound, name##l arguments, ##__VA_ARGS__)

#define CHECK_HALF(name, bound) CHECK_AS(_Float16, bound, __ocml_##name##_f16(x), name##l(x))

TEST_CASE("arithmetic is correctly rounded") {
  CHECK_AS(float, 0, x / y, x / y);
  CHECK_AS(float, 0, sqrtf(x), sqrtl(x));
  CHECK_AS(float, 0, fmaf(x, y, x), fmaf(x, y, x));
  // A long double has too few digits to be rounded to a double again.
  CHECK_AS(double, 0, x / y, double(x) / double(y));
  CHECK_AS(double, 0, 1 / y, 1 / double(y));
  CHECK_AS(double, 0, sqrt(x), std::sqrt(double(x)));
  CHECK_AS(double, 0, fma(x, y, x), std::fma(double(x), double(y), double(x)));
  CHECK_AS(_Float16, 0, x + y, x + y);
  CHECK_AS(_Float16, 0, (x)*y, (x)*y);
  CHECK_AS(_Float16, 0, __builtin_fmaf16(x, y, x), (x)*y + x);
  CHECK_AS(_Float16, 1, x / y, x / y);
}

TEST_CASE("conversions") {
  CHECK_AS(double, 0, float(x), format_of<float>.round(x));
  CHECK_AS(float, 0, _Float16(x), format_of<_Float16>.round(x));
  CHECK_AS(double, 0, x == x ? int64_t(x) : 0, x == x ? int64_t(x) : 0, -9e18, 9e18);
  CHECK_AS(float, 0, x == x ? uint64_t(x) : 0, x == x ? uint64_t(x) : 0, 0, 1.8e19);
  CHECK_AS(double, 0, x == x ? unsigned(x) : 0, x == x ? unsigned(x) : 0, 0, 4294967295);
  CHECK_AS(_Float16, 0, x == x ? short(x) : 0, x == x ? short(x) : 0, -32768, 32767);
}

TEST_CASE("functions with exact results") {
  CHECK_STANDARD(ceil, (x), 0);
  CHECK_STANDARD(floor, (x), 0);
  CHECK_STANDARD(trunc, (x), 0);
  CHECK_STANDARD(rint, (x), 0);
  CHECK_STANDARD(logb, (x), 0);
  CHECK_STANDARD(copysign, (x, y), 0);
  CHECK_STANDARD(fmod, (x, y), 0);
  CHECK_STANDARD(remainder, (x, y), 0);
  CHECK_STANDARD(ldexp, (x, y > -3000 && y < 3000 ? int(y * 16) : 0), 0);
  // C leaves the order of the two zeros open, and ROCm 5.2 loses the sign of a zero in round and nextafter.
  CHECK_STANDARD(round, (x), 0.1);
  CHECK_STANDARD(fmin, (x, y), 0.1);
  CHECK_STANDARD(fmax, (x, y), 0.1);
  CHECK_AS(float, 0.1, nextafterf(x, y), nextafterf(x, y));
  CHECK_AS(double, 0.1, nextafter(x, y), std::nextafter(double(x), double(y)));
  CHECK_AS(float, 0, fdimf(x, y), fdimf(x, y));
  CHECK_AS(double, 0, fdim(x, y), std::fdim(double(x), double(y)));
}

TEST_CASE("powers and logarithms") {
  CHECK_STANDARD(exp, (x), 3);
  CHECK_STANDARD(exp2, (x), 3);
  CHECK_STANDARD(exp10, (x), 3);
  CHECK_STANDARD(expm1, (x), 3);
  CHECK_STANDARD(log, (x), 3);
  CHECK_STANDARD(log2, (x), 3);
  CHECK_STANDARD(log10, (x), 3);
  CHECK_STANDARD(log1p, (x), 2);
  CHECK_STANDARD(pow, (x, y), 16);
  CHECK_STANDARD(cbrt, (x), 2);
  CHECK_STANDARD(hypot, (x, y), 4);
  CHECK_BOTH(rsqrt, (x), 2, 2, 1 / sqrtl(x));
  CHECK_BOTH(rcbrt, (x), 2, 2, 1 / cbrtl(x));
  CHECK_BOTH(rhypot, (x, y), 2, 2, 1 / hypotl(x, y));
  CHECK_BOTH(norm3d, (x, y, x), 2, 2, hypotl(hypotl(x, y), x));
}

TEST_CASE("circular and hyperbolic functions") {
  CHECK_STANDARD(sin, (x), 4);
  CHECK_STANDARD(cos, (x), 4);
  CHECK_STANDARD(tan, (x), 5);
  CHECK_STANDARD(asin, (x), 4);
  CHECK_STANDARD(acos, (x), 4);
  CHECK_STANDARD(atan, (x), 5);
  CHECK_STANDARD(atan2, (x, y), 6);
  CHECK_STANDARD(sinh, (x), 4);
  CHECK_STANDARD(cosh, (x), 4);
  CHECK_STANDARD(tanh, (x), 5);
  CHECK_STANDARD(asinh, (x), 4);
  CHECK_STANDARD(acosh, (x), 4);
  CHECK_STANDARD(atanh, (x), 5);
  CHECK_BOTH(sinpi, (x), 4, 4, sin_of_half_turns(x));
  CHECK_BOTH(cospi, (x), 4, 4, sin_of_half_turns(0.5L - std::abs(remainderl(x, 2))));
}

TEST_CASE("special functions") {
  CHECK_STANDARD(erf, (x), 16);
  CHECK_STANDARD(erfc, (x), 16);
  // For a negative argument, ROCm's tgammaf loses digits or overflows.
  CHECK_AS(float, 16, tgammaf(x), tgammal(x), 0, INFINITY);
  CHECK_AS(double, 16, tgamma(x), tgammal(x));
  CHECK_BOTH(lgamma, (x), 6, 4, lgammal(x), 0, INFINITY);
  CHECK_BOTH(erfcx, (x), 6, 6, expl(x * x) * erfcl(x), -26, 26);
  CHECK_BOTH(erfinv, (x), 3, 8, inverse_erf(x), -0.9999999, 0.9999999);
  CHECK_BOTH(erfcinv, (x), 7, 8, inverse_erfc(x), 1e-300, 0.999);
  CHECK_BOTH(normcdf, (x), 16, 16, erfcl(-x / sqrtl(2)) / 2);
  CHECK_BOTH(normcdfinv, (x), 16, 16, -sqrtl(2) * inverse_erfc(2 * x), 1e-300, 0.499);
  CHECK_STANDARD(j0, (x), 6, -12, 12);
  CHECK_STANDARD(j1, (x), 6, -12, 12);
  CHECK_STANDARD(y0, (x), 6, 0, 12);
  CHECK_STANDARD(y1, (x), 6, 0, 12);
  CHECK_BOTH(cyl_bessel_i0, (x), 6, 6, modified_bessel(0, x), -80, 80);
  // From -8 down, ROCm takes the root of the negative argument.
  CHECK_BOTH(cyl_bessel_i1, (x), 6, 6, modified_bessel(1, x), -7.9, 80);
}

// ROCm 5.2's sine of a half is NaN for every finite argument, so it is left out.
TEST_CASE("functions of halves") {
  CHECK_HALF(ceil, 0);
  CHECK_HALF(floor, 0);
  CHECK_HALF(trunc, 0);
  CHECK_HALF(rint, 0);
  CHECK_HALF(sqrt, 0);
  CHECK_HALF(exp, 2);
  CHECK_HALF(exp2, 2);
  CHECK_HALF(exp10, 2);
  CHECK_HALF(log, 2);
  CHECK_HALF(log2, 2);
  CHECK_HALF(log10, 2);
  CHECK_HALF(cos, 2);
  // Without optimization, ROCm 6 rounds the root before it divides.
  CHECK_AS(_Float16, 2, __ocml_rsqrt_f16(x), 1 / sqrtl(x));
}
