// SLEEF's vector functions at the edges of their ranges, beside the C library's. tests/device holds them to CUDA's
// bounds.
#include <doctest/doctest.h>

#include <limits>

#include "../support/managed_vector.hpp"

namespace {

template <class Real, class Function>
__global__ void apply(Function function, const Real* in, Real* out, int count) {
  if (static_cast<int>(threadIdx.x) < count) out[threadIdx.x] = function(in[threadIdx.x]);
}

template <class Real, class Function>
void check(const char* name, Function function) {
  using Limits = std::numeric_limits<Real>;
  ManagedVector<Real> in{Limits::quiet_NaN()};
  for (const double size :
       {0.0, 1e-30, 0.3, 1.0, 8.9, 9.5, 25.0, 26.4, 87.0, 89.2, 708.0, 709.782712, 710.2, 1e10, 1e25, 1e200}) {
    if (size < Limits::max()) in.insert(in.end(), {Real(size), Real(-size)});
  }
  in.insert(in.end(), {Limits::max(), Limits::denorm_min(), Limits::infinity(), -Limits::infinity()});
  ManagedVector<Real> out(in.size());
  apply<<<1, 64>>>(function, in.data(), out.data(), static_cast<int>(in.size()));
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  for (size_t i = 0; i < in.size(); ++i) {
    const Real wanted = function(in[i]);
    const Real tolerance = 4 * (Limits::epsilon() * std::abs(wanted) + Limits::denorm_min());
    CAPTURE(name);
    CAPTURE(in[i]);
    CAPTURE(out[i]);
    CHECK((std::isnan(wanted)   ? std::isnan(out[i])
           : std::isinf(wanted) ? out[i] == wanted
                                : std::abs(out[i] - wanted) <= tolerance));
  }
}

}  // namespace

#define CHECK_MATH(expression) check<Real>(#expression, [](Real x) { return expression; })

TEST_CASE_TEMPLATE("vector math agrees with scalar math everywhere", Real, float, double) {
  CHECK_MATH(sin(x));
  CHECK_MATH(tan(x));
  CHECK_MATH(exp(x));
  CHECK_MATH(log(x));
  CHECK_MATH(log1p(x));
  CHECK_MATH(pow(x, Real(-1.5)));
  CHECK_MATH(pow(x, x / x));
  CHECK_MATH(atan2(x, Real(-2)));
  CHECK_MATH(hypot(x, x));
  CHECK_MATH(sinh(x));
  CHECK_MATH(cosh(x));
  CHECK_MATH(asinh(x));
  CHECK_MATH(acosh(x));
  CHECK_MATH(erfc(x));
}
