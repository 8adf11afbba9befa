// What Lockstep's own compiler must carry from the host's types and from CUDA's scheduling to an AMD GPU.
#include <cooperative_groups.h>
#include <cuda_fp16.h>
#include <doctest/doctest.h>

#include <climits>
#include <complex>
#include <cstdarg>
#include <string_view>

#include "../support/managed_vector.hpp"

// The device's library has a helper of this name.
__device__ __noinline__ unsigned thread_number() { return 64; }

namespace {

constexpr unsigned whole_warp = 0xffffffff;

struct Wide {
  char before;
  __int128 number;
  long double real;
  int after;
};

__device__ Wide wide_variable[2] = {{1, 2, 3.5L, 4}, {5, __int128{6} << 64, -0.25L, 8}};

__global__ void mix(Wide* out, Wide given, int index) {
  const Wide& other = wide_variable[index];
  out[index] = {given.before, given.number + other.number, given.real * other.real, given.after + other.after};
}

__device__ __noinline__ double total(int count, ...) {  // NOLINT(modernize-avoid-variadic-functions)
  va_list list;
  va_start(list, count);
  double sum = 0;
  for (int i = 0; i < count; ++i) sum += i % 2 == 0 ? va_arg(list, int) : va_arg(list, double);
  va_end(list);
  return sum;
}

__global__ void add_any(double* out) { *out = total(4, 1, 0.5, 20, 0.25F); }

__device__ __noinline__ const dim3& shape() { return blockDim; }

__global__ void read_through_reference(unsigned* out) { out[threadIdx.x] = shape().x; }

__managed__ int unknown_to_host = 3;

__global__ void use_names(int* out, const char* text) {
  *out = thread_number() + unknown_to_host + std::string_view(text).find('c') + __builtin_powi(10.0, out[1]);
}

template <class Real>
__host__ __device__ void complex_functions(std::complex<Real> z, std::complex<Real> w, std::complex<Real>* out) {
  for (const std::complex<Real> value :
       {z * w,  z / w,   w / z,   {abs(z), arg(z)}, exp(z),  log(z),  sqrt(z), pow(z, w), proj(z),  sin(z),  cos(z),
        tan(z), sinh(z), cosh(z), tanh(z),          asin(z), acos(z), atan(z), asinh(z),  acosh(z), atanh(z)})
    *out++ = value;
}

template <class Real>
__global__ void complex_kernel(std::complex<Real> z, std::complex<Real> w, std::complex<Real>* out) {
  complex_functions(z, w, out);
}

// Each operand is extended from fewer bits.
__host__ __device__ void divide(int a, int b, unsigned long long* out) {
  const unsigned long long wide = a;
  const unsigned word = static_cast<short>(a);
  out[0] = wide / (static_cast<unsigned>(b) | 1), out[1] = wide % ((b & 0xfff) | 1);
  out[2] = word / ((b & 0xfff) | 1), out[3] = word % (static_cast<short>(b) | 1);
  out[4] = static_cast<long long>(a) / (b | 1), out[5] = (a >> 8) / (b >> 8 | 1);
}

__global__ void divide_kernel(int a, int b, unsigned long long* out) { divide(a, b, out); }

__global__ void read_as_two_types(const float* in, float* out) {
  const unsigned i = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  const float4& quad = reinterpret_cast<const float4*>(in)[i];
  out[i] = in[i + 1] + quad.x + quad.w;
}

__device__ __noinline__ void wait_in_call() { __syncthreads(); }

__global__ void read_after_call(int* __restrict__ word, int* __restrict__ out) {
  const int before = *word;
  wait_in_call();
  if (threadIdx.x == 64) word[threadIdx.x - 64] = 7;
  wait_in_call();
  out[threadIdx.x] = before + *word;
}

__global__ void write_and_leave(int* out, unsigned leaving) {
  __shared__ int written[64];
  written[threadIdx.x] = 0;
  __syncthreads();
  if (threadIdx.x / 32 == leaving) {
    written[threadIdx.x] = threadIdx.x + 100;
    return;
  }
  __syncthreads();
  out[threadIdx.x % 32] = written[threadIdx.x ^ 32];
}

// The two warps of a wavefront wait at different barriers.
__global__ void specialised_warps(int* out) {
  __shared__ int buffer[32];
  const int lane = threadIdx.x % 32;
  if (threadIdx.x / 32 == 1) {
    for (int round = 1; round <= 3; ++round) {
      buffer[lane] = round * lane;
      __syncthreads();
      __syncthreads();
    }
  } else {
    int sum = 0;
    for (int round = 1; round <= 3; ++round) {
      __syncthreads();
      sum += __shfl_xor_sync(whole_warp, buffer[lane], 1);
      __syncthreads();
    }
    out[threadIdx.x] = sum;
  }
}

// Lanes leave the lock in different rounds, and must be together again for the shuffles and the count.
__global__ void meet_after_lock(int* lock, int* out) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  __threadfence();
  int ticket = (*static_cast<volatile int*>(lock + 1))++;
  __threadfence();
  atomicExch(lock, 0);
  if (threadIdx.x >= 64) return;
  int ones = 1;
  for (int distance = 16; distance > 0; distance /= 2) ones += __shfl_xor_sync(whole_warp, ones, distance);
  out[threadIdx.x] = ones + 100 * __syncthreads_count(ticket >= 0);
}

__global__ void wide_values_across_branches(double* out) {
  const double own = threadIdx.x + 0.5;
  if (threadIdx.x % 2 == 0) {
    out[threadIdx.x] = __shfl_xor_sync(whole_warp, own, 1);
  } else {
    out[threadIdx.x] = -__shfl_xor_sync(whole_warp, 2 * own, 1);
  }
}

__managed__ int managed_count = 5;

__global__ void count_in_grid(int* out) {
  atomicAdd(&managed_count, 1);
  cooperative_groups::this_grid().sync();
  out[blockIdx.x] = managed_count;
}

// Each is an instruction pattern that LLVM has got wrong.
__global__ void patterns(const unsigned* in, unsigned* out, const float* reals) {
  const unsigned a = in[threadIdx.x], b = in[threadIdx.x + 1], carry = a + b < a;
  out[0] = a >> 24 < b >> 24 ? (b >> 24) - (a >> 24) : (a >> 24) - (b >> 24);
  const unsigned sum = a + b + a, with_carry = sum + carry;
  out[1] = with_carry < sum;
  out[2] = with_carry;
  out[3] = __half_as_ushort(__float2half(reals[threadIdx.x] * reals[threadIdx.x + 1]));
}

void finish() { REQUIRE(cudaDeviceSynchronize() == cudaSuccess); }

}  // namespace

TEST_CASE("__int128 and long double lie where the host has them") {
  ManagedVector<Wide> out(2);
  mix<<<1, 1>>>(out.data(), {9, 1, 3, 30}, 1);
  finish();
  CHECK(out[1].before == 9);
  CHECK((out[1].number == (__int128{6} << 64) + 1));
  CHECK(out[1].real == -0.75L);
  CHECK(out[1].after == 38);
}

TEST_CASE("a device function takes variable arguments") {
  ManagedVector<double> out(1);
  add_any<<<1, 1>>>(out.data());
  finish();
  CHECK(out[0] == 21.75);
}

TEST_CASE("a reference to a built-in variable outlives the function that gave it") {
  ManagedVector<unsigned> out(7);
  read_through_reference<<<1, 7>>>(out.data());
  finish();
  CHECK(out == ManagedVector<unsigned>(7, 7));
}

TEST_CASE("warps of one wavefront wait at different barriers") {
  ManagedVector<int> out(128);
  specialised_warps<<<1, 128>>>(out.data());
  finish();
  for (const int thread : {0, 5, 31, 64, 127}) CHECK(out[thread] == 6 * (thread % 32 ^ 1));
}

TEST_CASE("lanes meet again after a lock") {
  ManagedVector<int> lock(2), out(64);
  meet_after_lock<<<2, 100>>>(lock.data(), out.data());
  finish();
  CHECK(lock[1] == 200);
  CHECK(out == ManagedVector<int>(64, 6432));
}

TEST_CASE("both words of a double cross between branches") {
  ManagedVector<double> out(64);
  wide_values_across_branches<<<1, 64>>>(out.data());
  finish();
  for (int thread = 0; thread < 64; ++thread) CHECK(out[thread] == ((thread ^ 1) + 0.5) * (thread % 2 == 0 ? 2 : -1));
}

TEST_CASE("a managed variable is one for the host and a whole grid") {
  ManagedVector<int> out(3);
  int* pointer = out.data();
  void* arguments[] = {static_cast<void*>(&pointer)};
  managed_count += 10;
  REQUIRE(cudaLaunchCooperativeKernel(count_in_grid, 3, 70, arguments) == cudaSuccess);
  finish();
  CHECK(out == ManagedVector<int>(3, 225));
  CHECK(managed_count == 225);
}

TEST_CASE("a difference of bytes, a chain of carries and a product of -0 are right") {
  const ManagedVector<unsigned> in{0xf0000000, 0x20000000};
  const ManagedVector<float> reals{-2, 0};
  ManagedVector<unsigned> out(4);
  patterns<<<1, 1>>>(in.data(), out.data(), reals.data());
  finish();
  CHECK(out == ManagedVector<unsigned>{0xd0, 0, 1, 0x8000});
}

TEST_CASE("a program keeps its own names, and has the host's library") {
  ManagedVector<int> out{0, 3};
  const ManagedVector<char> text{'a', 'b', 'c', 0};
  use_names<<<1, 1>>>(out.data(), text.data());
  finish();
  CHECK(out[0] == 64 + 3 + 2 + 1000);
}

TEST_CASE_TEMPLATE("std::complex gives the host's values, on both sides of each cut", Real, float, double) {
  using Complex = std::complex<Real>;
  constexpr int count = 21;
  ManagedVector<Complex> out(count);
  Complex expected[count];
  for (const Complex z :
       {Complex(0.3, 0.4), {-2, 1.5}, {3, -0.25}, {-0.5, -7}, {-4, 0.0}, {-4, -0.0}, {0.0, 2}, {-0.0, 2}}) {
    complex_kernel<Real><<<1, 1>>>(z, {1.5, -2}, out.data());
    finish();
    complex_functions<Real>(z, {1.5, -2}, expected);
    for (int i = 0; i < count; ++i) {
      INFO("function ", i, " of ", z.real(), ", ", z.imag());
      CHECK(abs(out[i] - expected[i]) <= 16 * std::numeric_limits<Real>::epsilon() * abs(expected[i]));
    }
  }
}

TEST_CASE("a barrier in a call orders accesses through a __restrict__ pointer") {
  ManagedVector<int> word(1), out(128);
  read_after_call<<<1, 128>>>(word.data(), out.data());
  finish();
  CHECK(out == ManagedVector<int>(128, 7));
}

TEST_CASE("a barrier waits for threads that write and then end") {
  ManagedVector<int> out(32);
  for (const unsigned leaving : {0, 1}) {
    write_and_leave<<<1, 64>>>(out.data(), leaving);
    finish();
    CHECK(out[5] == 105 + 32 * leaving);
  }
}

TEST_CASE("a division of extended numbers has all its bits") {
  ManagedVector<unsigned long long> out(6), expected(6);
  for (const int a : {-37, INT_MIN, INT_MAX, 5}) {
    for (const int b : {3, -1, -100, 4095}) {
      divide_kernel<<<1, 1>>>(a, b, out.data());
      finish();
      divide(a, b, expected.data());
      for (int i = 0; i < 6; ++i) CHECK_MESSAGE(out[i] == expected[i], a, " and ", b, " in division ", i);
    }
  }
}

TEST_CASE("one index counts elements of two sizes") {
  const ManagedVector<float> in{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048};
  ManagedVector<float> out(3);
  read_as_two_types<<<1, 2>>>(in.data(), out.data());
  finish();
  CHECK(out == ManagedVector<float>{2 + 1 + 8, 0, 8 + 256 + 2048});
}
