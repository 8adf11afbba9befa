// Needs --expt-relaxed-constexpr: the standard library's math and its constexpr parts in a kernel.
#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdio>
#include <limits>
#include <tuple>
#include <utility>

__global__ void show(std::array<float, 3> values, std::complex<double> z) {
  const float x = values[1];
  printf("%g %g %g %g %d %d\n", std::sqrt(x), std::pow(x, 2), std::abs(-x), std::floor(7), std::isnan(x),
         std::signbit(-x));
  printf("%g %g %g\n", std::max(x, values.back()), std::clamp(x, 0.0f, 2.0f), std::min({x, 3.0f, 5.0f}));
  const auto [first, second] = std::make_pair(1, z.imag());
  printf("%d %g %d %g\n", first, second, std::get<1>(std::make_tuple(1, 2)), std::numeric_limits<float>::infinity());
}
int main() {
  show<<<1, 1>>>({1, 4, 9}, {2, 3});
  return cudaDeviceSynchronize();
}
