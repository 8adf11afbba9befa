// Integer division, which vector code does in doubles, at the values where a rounding could go wrong.
#include <doctest/doctest.h>

#include <limits>
#include <random>

#include "../support/managed_vector.hpp"

namespace {

template <bool is_uniform, class T>
__global__ void divide(const T* dividends, const T* divisors, T* quotients, T* remainders) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const T divisor = divisors[is_uniform ? blockIdx.x * blockDim.x : i];
  quotients[i] = dividends[i] / divisor;
  remainders[i] = dividends[i] % divisor;
}

}  // namespace

TEST_CASE_TEMPLATE("quotients and remainders are exact", T, int, unsigned, long long, unsigned long long) {
  constexpr unsigned blocks = 4000, threads = 32, bits = std::numeric_limits<T>::digits;
  std::mt19937_64 random(bits);
  const auto below_power = [&](unsigned power) { return static_cast<T>(random() >> (64 - power)); };
  ManagedVector<T> dividends, divisors;
  for (unsigned block = 0; block < blocks; ++block) {
    const T sign = std::is_signed_v<T> && block % 3 == 0 ? -1 : 1;
    const T divisor = std::max<T>(below_power(1 + random() % bits), 1);
    const unsigned power = block % 2 == 0 ? std::min(bits, 49U) : 1 + random() % bits;
    for (unsigned thread = 0; thread < threads; ++thread) {
      // A multiple, or the number before one.
      const T multiple = below_power(power) / divisor * divisor;
      dividends.push_back(sign * (multiple - (thread % 2 == 1 && multiple != 0)));
      divisors.push_back(block % 5 == 0 ? sign * divisor : divisor);
    }
  }
  for (const auto kernel : {divide<true, T>, divide<false, T>}) {
    ManagedVector<T> quotients(dividends.size()), remainders(dividends.size());
    kernel<<<blocks, threads>>>(dividends.data(), divisors.data(), quotients.data(), remainders.data());
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
    size_t wrong = 0;
    for (size_t i = 0; i < dividends.size(); ++i) {
      wrong += quotients[i] != dividends[i] / divisors[i] || remainders[i] != dividends[i] % divisors[i];
    }
    CHECK(wrong == 0);
  }
}
