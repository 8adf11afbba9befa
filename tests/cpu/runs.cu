// Threads that each go through neighbouring elements of their own, which move in pieces and are transposed.
#include <numeric>

#include "../support/managed_vector.hpp"
#include "guarded_pages.hpp"

namespace {

// Each thread reverses `count` of its `stride` elements.
template <class T, int count, int stride>
__global__ void reverse_own(T* out, const T* in) {
  const int first = (threadIdx.y * 16 + threadIdx.x) * stride;
  T items[count];
  for (int i = 0; i < count; ++i) items[i] = in[first + i];
  for (int i = 0; i < count; ++i) out[first + i] = items[count - 1 - i];
}

template <class T, int count, int stride>
void check_reversal(dim3 block) {
  const int size = (block.x * block.y - 1) * stride + count;
  const GuardedPages<T> pages;
  T* in = pages.end() - size;
  std::iota(in, in + size, T{1});
  ManagedVector<T> out(size);
  reverse_own<T, count, stride><<<1, block>>>(out.data(), in);
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  ManagedVector<T> wanted(size);
  for (int i = 0; i < size; ++i) wanted[i] = i % stride < count ? in[i + count - 1 - 2 * (i % stride)] : 0;
  CHECK(out == wanted);
}

// No access may move past one that goes to the same place by another name.
__global__ void through_alias(int* values, int* alias) {
  int* own = values + 8 * static_cast<int>(threadIdx.x);
  const int a = own[0], b = own[1];
  alias[8 * threadIdx.x + 2] = 100;
  const int c = own[2], d = own[3];
  own[4] = a;
  own[5] = b;
  own[6] = c + alias[8 * threadIdx.x + 5];
  own[7] = d;
}

}  // namespace

TEST_CASE("runs of any length stay within each thread's own elements") {
  for (const dim3 block : {dim3(64), dim3(45), dim3(16, 4)}) {
    check_reversal<float, 4, 4>(block);
    check_reversal<int, 7, 9>(block);
    check_reversal<unsigned, 20, 20>(block);
    check_reversal<double, 5, 6>(block);
  }
}

TEST_CASE("a run ends at an access that may overlap it") {
  ManagedVector<int> values(8 * 32);
  std::iota(values.begin(), values.end(), 0);
  through_alias<<<1, 32>>>(values.data(), values.data());
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  for (int first = 0; first < 8 * 32; first += 8) CHECK(values[first + 6] == 100 + first + 1);
}
