// A lane that is not active touches no memory and does not trap.
#include <climits>
#include <numeric>

#include "../support/managed_vector.hpp"
#include "guarded_pages.hpp"

namespace {

template <class T, int spacing>
__global__ void add_one(T* values, int count) {
  const int i = (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  if (i < count) values[i * spacing] += 1;
}

template <class T, int spacing>
void check_ends() {
  for (const dim3 block : {dim3(64), dim3(16, 4), dim3(7, 3)}) {
    for (const int count : {1, 17, 32, 45, 64}) {
      const GuardedPages<T> pages;
      T* first = spacing > 0 ? pages.end() - 1 - (count - 1) * spacing : pages.begin() - (count - 1) * spacing;
      add_one<T, spacing><<<5, block>>>(first, count);
      REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
      CHECK(std::accumulate(pages.begin(), pages.end(), 0.0) == count);
      CHECK(first[(count - 1) * spacing] == 1);
    }
  }
}

__global__ void follow_rows(const int* const* rows, int* out) {
  if (const int* row = rows[threadIdx.y]) out[threadIdx.y * blockDim.x + threadIdx.x] = row[0] + row[threadIdx.x];
}

__global__ void divide(const int* divisors, long long* out) {
  const int divisor = divisors[threadIdx.x], of_row = divisors[threadIdx.y];
  long long result = 0;
  if (divisor > 0) result += INT_MIN / divisor + (1LL << 40) % divisor;
  if (of_row > 0) result += INT_MIN / of_row;
  out[threadIdx.y * blockDim.x + threadIdx.x] = result;
}

__global__ void sum_rows(const int* values, const int* starts, int* sums) {
  int sum = 0;
  for (int i = starts[threadIdx.x], end = starts[threadIdx.x + 1]; i < end; ++i) sum += values[i];
  sums[threadIdx.x] = sum;
}

}  // namespace

TEST_CASE("an array may end, or begin, at an inaccessible page") {
  check_ends<float, 1>();
  check_ends<int, -1>();
  check_ends<char, 1>();
  check_ends<double, 3>();
}

TEST_CASE("a row of a block that is idle follows no pointer") {
  const ManagedVector<int> data(16, 4);
  const ManagedVector<const int*> rows{nullptr, data.data(), data.data(), nullptr};
  ManagedVector<int> out(64);
  follow_rows<<<1, dim3(16, 4)>>>(rows.data(), out.data());
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  for (int i = 0; i < 64; ++i) CHECK(out[i] == (rows[i / 16] != nullptr ? 8 : 0));
}

TEST_CASE("an idle lane divides by neither zero nor minus one") {
  ManagedVector<int> divisors{0, 7, -1, 3, 0, 0, 1000, -1};
  divisors.resize(16);
  ManagedVector<long long> out(64);
  divide<<<1, dim3(16, 4)>>>(divisors.data(), out.data());
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  for (int i = 0; i < 64; ++i) {
    const int own = divisors[i % 16], of_row = divisors[i / 16];
    CHECK(out[i] == (own > 0 ? INT_MIN / own + (1LL << 40) % own : 0) + (of_row > 0 ? INT_MIN / of_row : 0));
  }
}

TEST_CASE("reading ahead along a row stops at the end of its page") {
  const GuardedPages<int> pages;
  std::iota(pages.begin(), pages.end(), 0);
  ManagedVector<int> starts(41), sums(40);
  for (int row = 0; row <= 40; ++row) starts[row] = row * (row + 3) * 2;
  const int* values = pages.end() - starts.back();
  sum_rows<<<1, 40>>>(values, starts.data(), sums.data());
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  for (int row = 0; row < 40; ++row)
    CHECK(sums[row] == std::accumulate(values + starts[row], values + starts[row + 1], 0));
}
