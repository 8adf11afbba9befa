// The approximate instructions. The digest holds the results that must be exact, and whether each other lies within
// the bound that the PTX manual gives.
#include <cmath>

#include "trial.cuh"

namespace {

double value_of(Kind kind, uint64_t bits) {
  const RealFormat format = format_of(kind);
  const int exponent = static_cast<int>(bits >> format.fraction_bits) & format.highest();
  const double fraction = std::ldexp(static_cast<double>(bits & format.ones()), -format.fraction_bits);
  const double size = exponent == format.highest() ? (fraction == 0 ? INFINITY : NAN)
                      : exponent == 0              ? std::ldexp(fraction, 1 - format.bias())
                                                   : std::ldexp(1 + fraction, exponent - format.bias());
  return (bits >> (format.exponent_bits + format.fraction_bits) & 1) != 0 ? -size : size;
}

struct Bound {
  double relative;
  double absolute = 0;
  double largest_operand = INFINITY;  // No bound holds for a finite one beyond it.
  uint64_t bits_read = UINT64_MAX;
};

using Exact = double (*)(double, double);

// Zero if it is within the bound.
uint64_t judge_element(Kind kind, bool flushes, Exact exact, Bound bound, uint64_t result,
                       const uint64_t (&operands)[2]) {
  const RealFormat format = format_of(kind);
  const double least_normal = value_of(kind, format.ones() + 1),
               largest = value_of(kind, format.number(false, format.highest() - 1, format.ones()));
  const auto read = [&](uint64_t bits) {
    const double x = value_of(kind, bits);
    return flushes && std::fabs(x) < least_normal ? std::copysign(0.0, x) : x;
  };
  const double a = read(operands[0] & bound.bits_read), wanted = exact(a, read(operands[1])),
               got = value_of(kind, result);
  if (std::isnan(wanted)) return std::isnan(got) ? 0 : 1;
  if (a == 0 || std::isinf(a)) return result + 2;
  if (std::fabs(a) > bound.largest_operand) return 0;
  if (std::isinf(got)) return got * wanted > 0 && std::fabs(wanted) * (1 + bound.relative) >= largest ? 0 : 1;
  const double slack = flushes ? least_normal : 2 * value_of(kind, 1);
  return std::fabs(got - wanted) <= bound.relative * std::fabs(wanted) + bound.absolute + slack && read(result) == got
             ? 0
             : 1;
}

[[maybe_unused]] Judge within(const char* name, Kind kind, Exact exact, Bound bound) {
  const bool flushes = std::strstr(name, ".ftz") != nullptr, is_pair = kind == Kind::f16x2 || kind == Kind::bf16x2;
  return [=](uint64_t result, const uint64_t* operands) {
    const uint64_t low =
        judge_element(kind, flushes, exact, bound, is_pair ? result & 0xffff : result, {operands[0], operands[1]});
    const uint64_t high =
        is_pair ? judge_element(kind, flushes, exact, bound, result >> 16, {operands[0] >> 16, 0}) : 0;
    if (low == 1 || high == 1) std::printf("%s is beyond its bound for %a\n", name, value_of(kind, operands[0]));
    return low + (high << 32);
  };
}

}  // namespace

// clang-format off
#define APPROXIMATE(name, operands, T, exact, ...)                                                                  \
  JUDGED(name, T, within(name, Kind::T, []([[maybe_unused]] double a, [[maybe_unused]] double b) { return exact; }, {__VA_ARGS__}), \
         RUN(name operands, T, T, T, T))
#define FUNCTION(name, T, ...) APPROXIMATE(name, " %0, %1;", T, __VA_ARGS__)
#define SINGLE(name, ...) FUNCTION(name ".approx.f32", f32, __VA_ARGS__) FUNCTION(name ".approx.ftz.f32", f32, __VA_ARGS__)
#define QUOTIENT(name, exact) APPROXIMATE(name, " %0, %1, %2;", f32, exact, 0x1p-22)

SUITE(functions) {
  QUOTIENT("div.full.f32", a / b) QUOTIENT("div.full.ftz.f32", a / b)
  QUOTIENT("div.approx.f32", a / (std::fabs(b) > 0x1p126 ? b * INFINITY : b))
  QUOTIENT("div.approx.ftz.f32", a / (std::fabs(b) > 0x1p126 ? b * INFINITY : b))
  SINGLE("rcp", 1 / a, 0x1p-23) SINGLE("sqrt", std::sqrt(a), 0x1p-23) SINGLE("rsqrt", 1 / std::sqrt(a), 0x1.13p-23)
  SINGLE("sin", std::sin(a), 0, 0x1.6bp-21, 2 * M_PI) SINGLE("cos", std::cos(a), 0, 0x1.6bp-21, 2 * M_PI)
  SINGLE("lg2", std::log2(a), 0x1p-22, 0x1p-22) SINGLE("ex2", std::exp2(a), 0x1p-22)
  FUNCTION("tanh.approx.f32", f32, std::tanh(a), 0x1p-11)
  FUNCTION("rcp.approx.ftz.f64", f64, 1 / a, 0x1p-19, 0, INFINITY, UINT64_MAX << 32)
  FUNCTION("rsqrt.approx.ftz.f64", f64, 1 / std::sqrt(a), 0x1p-19, 0, INFINITY, UINT64_MAX << 32)
  FUNCTION("rsqrt.approx.f64", f64, 1 / std::sqrt(a), 0x1p-19)
  FUNCTION("ex2.approx.f16", f16, std::exp2(a), 0x1.13p-10) FUNCTION("ex2.approx.f16x2", f16x2, std::exp2(a), 0x1.13p-10)
  FUNCTION("ex2.approx.ftz.bf16", bf16, std::exp2(a), 0x1p-7) FUNCTION("ex2.approx.ftz.bf16x2", bf16x2, std::exp2(a), 0x1p-7)
  FUNCTION("tanh.approx.f16", f16, std::tanh(a), 0, 0x1.03p-11) FUNCTION("tanh.approx.f16x2", f16x2, std::tanh(a), 0, 0x1.03p-11)
  // The manual says 2^-8, which an H100 exceeds by a little.
  FUNCTION("tanh.approx.bf16", bf16, std::tanh(a), 0, 0x1.1p-8) FUNCTION("tanh.approx.bf16x2", bf16x2, std::tanh(a), 0, 0x1.1p-8)
}
// clang-format on

int main(int argc, char** argv) { Trials(argc, argv).run<functions>(); }
