// What the random kernels are written in, and the program that runs each on several block shapes.
#pragma once

#include <cstdint>
#include <cstdio>
#include <vector>

using Long = unsigned long long;
using SignedLong = long long;

constexpr unsigned size = 8192;  // Of the input, in words.
constexpr unsigned most_threads = 1024;

struct Table {
  unsigned words[8];
};

struct Pair {
  unsigned word;
  float real;
};

struct Values {
  unsigned word;
  Long wide;
  float real;
};

// A NaN's sign and payload differ between processors.
__device__ inline unsigned bits(float value) { return value == value ? __float_as_uint(value) : 1; }
__device__ inline Long bits(double value) { return value == value ? __double_as_longlong(value) : 1; }

__device__ inline unsigned mix(unsigned a, unsigned b) { return (a ^ a >> 15) * 0x2c1b3c6dU + b; }
__device__ inline Pair pair_of(unsigned word, float real) { return {word + 1, real}; }
__device__ inline Values pack(unsigned word, Long wide, float real) { return {word, wide, real}; }
__device__ inline unsigned fold(Pair pair) { return pair.word ^ bits(pair.real); }

// Keeps a value from the optimiser, which does not know that `zero` is one.
template <class Integer>
__device__ inline Integer hide(Integer value, unsigned zero) {
  return value ^ Integer(zero);
}
__device__ inline float hide(float value, unsigned zero) { return __uint_as_float(__float_as_uint(value) ^ zero); }
__device__ inline double hide(double value, unsigned zero) {
  return __longlong_as_double(__double_as_longlong(value) ^ zero);
}

// These divide first and look at the divisor afterwards, which is no error on a GPU.
template <class Integer>
__device__ inline Integer quotient(Integer dividend, Integer divisor) {
  const Integer result = dividend / divisor;
  return divisor == 0 || divisor == Integer(-1) ? dividend : result;
}

template <class Integer>
__device__ inline Integer modulus(Integer dividend, Integer divisor) {
  const Integer result = dividend % divisor;
  return divisor == 0 || divisor == Integer(-1) ? dividend : result;
}

__device__ inline Pair walk(unsigned depth, Pair pair, unsigned& visits) {
  visits = mix(visits, depth);
  if (depth == 0) return pair;
  const Pair left = walk(depth - 1, {pair.word + threadIdx.x, pair.real + 1}, visits);
  return left.word % 2 == 0 ? left : pair_of(fold(walk(depth / 2, left, visits)), pair.real);
}

__device__ inline unsigned difference(unsigned a, unsigned b) { return a - b; }
__device__ unsigned (*operations[])(unsigned, unsigned) = {mix, difference};  // NOLINT(misc-definitions-in-headers)

__device__ inline void change(unsigned* variable, unsigned value) {
  if (value % 3 != 0) *variable += value;
}

// nvcc 13.0 leaves a warp split after real recursion, so GPUs get a loop. Only a CPU has this macro.
__device__ inline unsigned recurse(unsigned depth, unsigned value) {
#ifndef __LOCKSTEP_VECTOR_BYTES__
  for (unsigned step = 1; step <= depth; ++step) value = mix(value, step + threadIdx.x);
  return value;
#else
  return depth == 0 ? value : mix(recurse(depth - 1, value), depth + threadIdx.x);
#endif
}

__device__ inline void add_by_swapping(unsigned* address, unsigned value) {
  unsigned old = *address, assumed = 0;
  do {
    assumed = old;
    old = atomicCAS(address, assumed, assumed + value);
  } while (assumed != old);
}

__device__ inline unsigned exchange(unsigned* shared, unsigned own, unsigned other, unsigned value) {
  shared[own] = value;
  __syncthreads();
  value = shared[other];
  __syncthreads();
  return value;
}

__device__ inline unsigned reduce(unsigned* shared, unsigned t, unsigned threads, unsigned value) {
  shared[t] = value;
  for (unsigned distance = most_threads / 2; distance > 0; distance /= 2) {
    __syncthreads();
    if (t < distance && t + distance < threads) shared[t] += shared[t + distance];
  }
  __syncthreads();
  value = shared[0];
  __syncthreads();
  return value;
}

__device__ inline unsigned lanes_of_warp(unsigned t, unsigned threads) {
  const unsigned count = threads - t / 32 * 32;
  return count >= 32 ? ~0U : (1U << count) - 1;
}

// What a lane that takes no part would give is undefined.
template <class T>
__device__ inline T shuffle(unsigned mask, T value, unsigned source) {
  const T found = __shfl_sync(mask, value, source);
  return (__ballot_sync(mask, true) >> source & 1) != 0 ? found : value;
}

__device__ inline unsigned shuffle_up(unsigned mask, unsigned t, unsigned value, unsigned distance) {
  const unsigned found = __shfl_up_sync(mask, value, distance);
  return (__ballot_sync(mask, true) >> (t - distance) % 32 & 1) != 0 ? found : value;
}

#define KERNEL(name) \
  __global__ void name(unsigned* out, unsigned* counts, const unsigned* in, const float* reals, Table table, unsigned n)

#define FUNCTION(name)                                                                                                \
  __device__ Values name(unsigned* out, unsigned* counts, const unsigned* in, const float* reals, const Table& table, \
                         unsigned n, unsigned& variable, Values given)

#define RECEIVE u1 = given.word, u2 = variable, l0 = given.wide, f1 = given.real

#define RETURN \
  return variable += u0 + own[1], Values { u1 + 3 * u2 + 7U * i0, l0 + bits(d0), f0 + f1 }

#define CALL(name, variable, ...)                                                              \
  do {                                                                                         \
    const Values result = name(out, counts, in, reals, table, n, variable, pack(__VA_ARGS__)); \
    u2 ^= result.word, l0 += result.wide, f1 = result.real;                                    \
  } while (false)

#define VARIABLES                                                            \
  const unsigned id = blockIdx.x * threads + t, total = gridDim.x * threads; \
  const unsigned zero = table.words[1] - 1;                                  \
  const unsigned* middle = in + size / 2;                                    \
  const auto* bytes = reinterpret_cast<const uint8_t*>(in);                  \
  const auto* quads = reinterpret_cast<const float4*>(reals);                \
  auto* out_bytes = reinterpret_cast<uint8_t*>(out + 5 * total);             \
  unsigned u0 = in[id], u1 = t, u2 = n, own[6] = {1, 2, u0, 4, 5, 6};        \
  int i0 = -7;                                                               \
  Long l0 = 3;                                                               \
  float f0 = reals[id], f1 = 0.5F;                                           \
  double d0 = 1.25

#define BEGIN_FLAT                                               \
  const unsigned t = threadIdx.x, threads = blockDim.x, row = 3; \
  VARIABLES

#define BEGIN                                                                                      \
  const unsigned row = threadIdx.y + blockDim.y * threadIdx.z, t = threadIdx.x + blockDim.x * row; \
  const unsigned threads = blockDim.x * blockDim.y * blockDim.z;                                   \
  VARIABLES

#define STATIC_SHARED                       \
  __shared__ unsigned shared[most_threads]; \
  shared[t] = t;                            \
  __syncthreads()

#define DYNAMIC_SHARED                 \
  extern __shared__ unsigned shared[]; \
  shared[t] = t;                       \
  __syncthreads()

#define FINISH                                                                                               \
  do {                                                                                                       \
    const Long wide = l0 + bits(d0);                                                                         \
    const unsigned rest = 7U * i0 + bits(f0) + 9 * bits(f1) + own[1] + own[4] + unsigned(wide ^ wide >> 32); \
    out[id] = u0 + 3 * u1 + 5 * u2 + (is_small ? 0 : rest);                                                  \
    return;                                                                                                  \
  } while (false)

struct Registered {
  const char* name;
  void (*kernel)(unsigned*, unsigned*, const unsigned*, const float*, Table, unsigned);
  bool is_flat;
};

inline std::vector<Registered> kernels;

#define REGISTER(name, is_flat) static const bool name##_registered = (kernels.push_back({#name, name, is_flat}), true)

template <class T>
T* on_device(const std::vector<T>& values) {
  T* copy = nullptr;
  cudaMalloc(&copy, values.size() * sizeof(T));
  cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return copy;
}

// NOLINTNEXTLINE(misc-definitions-in-headers): a generated program includes this once.
int main() {
  std::vector<unsigned> words(size);
  std::vector<float> reals(size);
  unsigned state = 1;
  for (unsigned i = 0; i < size; ++i) {
    state = state * 1664525 + 1013904223;
    words[i] = state ^ state >> 13;
    reals[i] = static_cast<float>(static_cast<int>(state) >> 12) / 4096;
  }
  const unsigned* in = on_device(words);
  const float* in_reals = on_device(reals);
  std::vector<unsigned> written(16 + 6 * 2 * most_threads);
  unsigned* counts = on_device(written);

  const std::vector<dim3> flat{1, 7, 32, 33, 64, 100, 256, 1024};
  const std::vector<dim3> folded{{16, 16}, {32, 3}, {8, 8, 2}, {16, 3},    {8, 5},    {5, 7, 3},
                                 {30, 30}, {48, 2}, {1, 40},   {64, 2, 2}, {16, 3, 2}};
  for (const Registered& entry : kernels) {
    std::printf("%s", entry.name);
    for (const dim3 block : entry.is_flat ? flat : folded) {
      const unsigned threads = block.x * block.y * block.z;
      cudaMemset(counts, 0, written.size() * sizeof(unsigned));
      const unsigned blocks = threads > 400 ? 2 : 5;
      entry.kernel<<<blocks, block, threads * sizeof(unsigned)>>>(counts + 16, counts, in, in_reals,
                                                                  {{3, 1, 4, 1, 5, 9, 2, 6}}, 37);
      cudaError_t status = cudaGetLastError();
      if (status == cudaSuccess)
        status = cudaMemcpy(written.data(), counts, written.size() * sizeof(unsigned), cudaMemcpyDeviceToHost);
      if (status != cudaSuccess) {
        std::printf(" %s\n", cudaGetErrorName(status));
        return 1;
      }
      unsigned digest = 0;
      for (const unsigned word : written) digest = (digest ^ digest >> 15) * 0x2c1b3c6dU + word;
      std::printf(" %08x", digest);
    }
    std::printf("\n");
    std::fflush(stdout);
  }
}
