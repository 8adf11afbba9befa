// Addresses that are not what they seem: indices that wrap in the middle of a warp, and pointers in disguise.

#include "../support/managed_vector.hpp"
#include "guarded_pages.hpp"

namespace {

template <class Index>
__global__ void mark(unsigned char* bytes, unsigned first) {
  bytes[static_cast<Index>(first + threadIdx.x)] = 1 + threadIdx.x;
}

template <class Index>
void check_wrap(unsigned first) {
  const GuardedPages<unsigned char> pages(size_t{3} << 31);
  unsigned char* middle = pages.begin() + (size_t{1} << 31);
  mark<Index><<<1, 64>>>(middle, first);
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  for (unsigned i = 0; i < 64; ++i) CHECK(middle[static_cast<Index>(first + i)] == 1 + i);
}

__global__ void walk(const int* values, const unsigned* firsts, int* sums) {
  int sum = 0;
  const unsigned first = firsts[threadIdx.x];
  for (unsigned k = 0; k < 40; ++k) sum += values[first + k];
  sums[threadIdx.x] = sum;
}

__global__ void through_window(const int* order, long long start, int* out) {
  __shared__ int values[32];
  values[threadIdx.x] = 2 * threadIdx.x;
  __syncthreads();
  const int* window = values - start;
  out[threadIdx.x] = window[start + order[threadIdx.x]];
}

// The pointer that it reads through is loaded, so nothing shows that it leads to what the loop writes.
__global__ void walk_own_writes(int which, int length, int* out) {
  __shared__ int first[32][33], second[32][33];
  const int* rows[] = {first[threadIdx.x], second[threadIdx.x]};
  for (int k = 0; k <= length; ++k) first[threadIdx.x][k] = second[threadIdx.x][k] = 0;
  const int* row = rows[which];
  for (int k = 0; k < length; ++k) first[threadIdx.x][k + 1] = row[k] + 1;
  out[threadIdx.x] = first[threadIdx.x][length];
}

}  // namespace

TEST_CASE("each lane's own index counts, whatever its neighbours' do") {
  check_wrap<unsigned>(0xfffffff5);
  check_wrap<int>(0x7ffffff5);
  check_wrap<unsigned char>(250);
  check_wrap<short>(32760);
}

TEST_CASE("a row that wraps is not read ahead across the wrap") {
  const GuardedPages<int> pages((size_t{1} << 34) + 4096);
  int* values = pages.begin() + 100;
  for (unsigned k = 0; k < 80; ++k) values[k - 40] = 1;
  ManagedVector<unsigned> firsts(32, -20U);
  ManagedVector<int> sums(32);
  walk<<<1, 32>>>(values, firsts.data(), sums.data());
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  CHECK(sums == ManagedVector<int>(32, 40));
}

TEST_CASE("shared memory may be reached from a pointer far outside it") {
  ManagedVector<int> order(32), out(32);
  for (int i = 0; i < 32; ++i) order[i] = i * 7 % 32;
  through_window<<<1, 32>>>(order.data(), 3000000000, out.data());
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  for (int i = 0; i < 32; ++i) CHECK(out[i] == 2 * order[i]);
}

TEST_CASE("a row that the loop may write is not read ahead") {
  ManagedVector<int> out(32);
  walk_own_writes<<<1, 32>>>(0, 32, out.data());
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  CHECK(out == ManagedVector<int>(32, 32));
}
