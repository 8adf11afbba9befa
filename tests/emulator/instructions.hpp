// Runs a function, or a few lines of assembly, in each lane of one wavefront.
#pragma once

#include <doctest/doctest.h>
#include <hip/hip_runtime.h>

#include <cstdint>
#include <vector>

inline constexpr int lane_count = 64;

template <class T, class Function>
__global__ void store_each(T* results, Function function) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  results[index] = function(index);
}

// The function takes the thread's index.
template <class T, class Function>
std::vector<T> on_device(Function function, int workgroups = 1) {
  std::vector<T> results(workgroups * lane_count);
  T* device = nullptr;
  REQUIRE(hipMalloc(&device, results.size() * sizeof(T)) == hipSuccess);
  store_each<<<workgroups, lane_count>>>(device, function);
  REQUIRE(hipMemcpy(results.data(), device, results.size() * sizeof(T), hipMemcpyDeviceToHost) == hipSuccess);
  REQUIRE(hipFree(device) == hipSuccess);
  return results;
}

// What v6 holds before the assembly runs. v7 holds zero.
inline constexpr uint32_t untouched = 0xaaaabbbb;

// The sources are in v[0:1], v[2:3] and v[4:5], and may depend on `lane`. The result is v[6:7].
#define ASSEMBLY(text, a, b, c)                                                                     \
  on_device<uint64_t>([=] __device__(int lane __attribute__((unused))) {                            \
    uint64_t result = untouched, first = (a), second = (b), third = (c);                            \
    asm volatile(text                                                                               \
                 : "+{v[6:7]}"(result), "+{v[0:1]}"(first), "+{v[2:3]}"(second), "+{v[4:5]}"(third) \
                 :                                                                                  \
                 : "v8", "v9", "a0", "a1", "s20", "s21", "s22", "s23", "vcc", "scc", "memory");     \
    return result;                                                                                  \
  })

// `expected` may depend on `lane` too.
#define CHECK_ASSEMBLY(text, a, b, c, expected)                              \
  do {                                                                       \
    std::vector<uint64_t> wanted(lane_count);                                \
    for (int lane = 0; lane < lane_count; ++lane) wanted[lane] = (expected); \
    compare_lanes(text, ASSEMBLY(text, a, b, c), wanted);                    \
  } while (false)

inline void compare_lanes(const char* text, const std::vector<uint64_t>& results, const std::vector<uint64_t>& wanted) {
  int lane = 0;
  while (lane < lane_count - 1 && results[lane] == wanted[lane]) ++lane;
  INFO(doctest::String(text), " in lane ", lane);
  CHECK(results[lane] == wanted[lane]);
}

constexpr uint64_t f32(float value) { return __builtin_bit_cast(uint32_t, value); }
constexpr uint64_t f64(double value) { return __builtin_bit_cast(uint64_t, value); }
constexpr uint64_t pair(uint64_t low, uint64_t high) { return low | high << 32; }
