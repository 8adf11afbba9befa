// Loads, stores and atomics in each kind of memory, calls, barriers, and how wavefronts start and take turns.
#include <algorithm>
#include <numeric>

#include "instructions.hpp"

namespace {

__device__ uint32_t words[4] = {0x8281f0f1, 2, 3, 4};

struct Totals {
  unsigned count, wrapped;
  unsigned long long largest;
  float sum, tiny;
  double wide_sum;
};

__device__ Totals totals;
__device__ int global[lane_count];

__device__ uint64_t lds_offset(int lane) {
  __shared__ uint64_t places[2 * lane_count];
  return uint32_t(reinterpret_cast<uint64_t>(places + 2 * lane));
}

__device__ __attribute__((noinline)) int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__device__ __attribute__((noinline)) void add_through_flat(int* place, int amount) {
  const int old = atomicAdd(place, amount - 1);
  *static_cast<volatile int*>(place) += old + 1;
}

__global__ void number_work_items(unsigned* numbers) {
  numbers[(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x] =
      threadIdx.z << 16 | threadIdx.y << 8 | threadIdx.x;
}

// The first wavefront spins on the last, the second ends early, and the rest meet at a barrier.
__global__ void take_turns(unsigned* results) {
  __shared__ volatile unsigned flag;
  if (threadIdx.x == 0) flag = 0;
  __syncthreads();
  const unsigned wave = __builtin_amdgcn_readfirstlane(threadIdx.x / lane_count);
  if (wave == 1) __builtin_amdgcn_endpgm();
  if (wave == 3) flag = 7;
  while (flag == 0) {
  }
  __syncthreads();
  results[threadIdx.x] = flag;
}

template <class Kernel>
std::vector<unsigned> run_workgroup(Kernel kernel, dim3 shape) {
  std::vector<unsigned> results(256);
  unsigned* device = nullptr;
  REQUIRE(hipMalloc(&device, 1024) == hipSuccess);
  REQUIRE(hipMemset(device, 0, 1024) == hipSuccess);
  kernel<<<1, shape>>>(device);
  REQUIRE(hipMemcpy(results.data(), device, 1024, hipMemcpyDeviceToHost) == hipSuccess);
  REQUIRE(hipFree(device) == hipSuccess);
  return results;
}

}  // namespace

#define CHECK_LOAD(text, expected) \
  CHECK_ASSEMBLY(text "\n s_waitcnt vmcnt(0) lgkmcnt(0)", reinterpret_cast<uint64_t>(words), 4 * lane, 0, expected)

#define CHECK_LDS(text, expected) \
  CHECK_ASSEMBLY(text "\n s_waitcnt lgkmcnt(0)", lds_offset(lane), pair(lane, 0x8000), pair(7, 9), expected)

TEST_CASE("loads extend their values") {
  CHECK_LOAD("global_load_ubyte v6, v[0:1], off offset:1", 0xf0);
  CHECK_LOAD("global_load_sshort v6, v[0:1], off", 0xfffff0f1);
  CHECK_LOAD("flat_load_sbyte v6, v[0:1] offset:3", 0xffffff82);
  CHECK_LOAD("global_load_short_d16_hi v6, v[0:1], off", 0xf0f10000);
  CHECK_LOAD("global_load_dwordx2 v[6:7], v[0:1], off offset:6", pair(0x30000, 0x40000));
}

#define BUFFER_OF(bytes) \
  "v_readfirstlane_b32 s20, v0\n v_readfirstlane_b32 s21, v1\n s_mov_b32 s22, " #bytes "\n s_mov_b32 s23, 0x20000\n"

TEST_CASE("a buffer reads as zero beyond its end") {
  CHECK_LOAD(BUFFER_OF(16) "buffer_load_dwordx2 v[6:7], v2, s[20:23], 0 offen offset:4",
             pair(lane < 3 ? lane + 2 : 0, lane < 2 ? lane + 3 : 0));
}

TEST_CASE("the scalar offset counts towards a buffer's end") {
  CHECK_LOAD(BUFFER_OF(12) "buffer_load_dwordx2 v[6:7], v2, s[20:23], 4 offen",
             pair(lane < 2 ? lane + 2 : 0, lane < 1 ? lane + 3 : 0));
  CHECK_LOAD(BUFFER_OF(8) "buffer_load_dword v6, v2, s[20:23], 12 offen", 0);
}

TEST_CASE("LDS") {
  CHECK_LDS("ds_write2_b32 v0, v2, v4 offset0:1 offset1:3\n ds_read2_b32 v[6:7], v0 offset0:3 offset1:1",
            pair(7, lane));
  CHECK_LDS("ds_write_b64 v0, v[2:3]\n ds_read_i16 v6, v0 offset:4", 0xffff8000);
  CHECK_LDS("ds_write_b32 v0, v4\n ds_cmpst_rtn_b32 v6, v0, v2, v5\n ds_read_b32 v7, v0", pair(7, lane == 7 ? 9 : 7));
  CHECK_LDS("ds_write_b32 v0, v2\n ds_inc_u32 v0, v4\n ds_read_b32 v6, v0", lane < 7 ? lane + 1 : 0);
  CHECK_LDS("ds_read_b32 v6, v0 offset:60000", 0);
}

TEST_CASE("atomics from many workgroups lose nothing") {
  constexpr int workgroups = 500, count = workgroups * lane_count;
  std::vector<unsigned> tickets = on_device<unsigned>(
      [] __device__(int index) {
        atomicInc(&totals.wrapped, 6);
        atomicMax(&totals.largest, 1ull * index << 20);
        atomicAdd(&totals.wide_sum, 0.5);
        asm volatile("global_atomic_add_f32 %0, %1, off" ::"v"(&totals.sum), "v"(1.0f));
        asm volatile("global_atomic_add_f32 %0, %1, off" ::"v"(&totals.tiny), "v"(0x1p-140f));
        return atomicAdd(&totals.count, 1);
      },
      workgroups);
  std::vector<unsigned> all(count);
  std::iota(all.begin(), all.end(), 0);
  std::sort(tickets.begin(), tickets.end());
  CHECK(tickets == all);
  Totals result{};
  REQUIRE(hipMemcpyFromSymbol(&result, HIP_SYMBOL(totals), sizeof result) == hipSuccess);
  CHECK(result.wrapped == count % 7);
  CHECK(result.largest == (count - 1ull) << 20);
  CHECK(result.wide_sum == count / 2);
  CHECK(result.sum == count);
  CHECK(result.tiny == 0);
}

TEST_CASE("lanes have stacks of their own") {
  const auto results = on_device<int>([] __device__(int lane) {
    volatile char bytes[100];
    for (int i = 0; i < 100; ++i) bytes[i] = i + lane % 8;
    return fibonacci(lane % 8) * 1000 + bytes[lane];
  });
  constexpr int numbers[] = {0, 1, 1, 2, 3, 5, 8, 13};
  for (int lane = 0; lane < lane_count; ++lane) CHECK(results[lane] == numbers[lane % 8] * 1000 + lane + lane % 8);
}

TEST_CASE("one flat instruction reaches all three kinds of memory") {
  const auto results = on_device<int>([] __device__(int lane) {
    __shared__ int shared[lane_count];
    int own = 0;
    shared[lane] = 0;
    add_through_flat(lane % 3 == 0 ? &own : lane % 3 == 1 ? shared + lane : global + lane, lane);
    return own + (shared[lane] << 8) + (global[lane] << 16);
  });
  for (int lane = 0; lane < lane_count; ++lane) CHECK(results[lane] == lane << 8 * (lane % 3));
}

TEST_CASE("registers and LDS start as the same junk each time") {
  const auto read = [] __device__(int lane) {
    uint32_t in_register, in_lds;
    asm volatile("v_mov_b32 %0, v40\n ds_read_b32 %1, %2\n s_waitcnt lgkmcnt(0)\n v_mov_b32 v40, 0"
                 : "=&v"(in_register), "=v"(in_lds)
                 : "v"(uint32_t(lds_offset(lane)))
                 : "v40");
    return pair(in_register, in_lds);
  };
  const auto first = on_device<uint64_t>(read);
  CHECK(uint32_t(first[0]) != 0);
  CHECK(first[0] > UINT32_MAX);
  CHECK(on_device<uint64_t>(read) == first);
}

TEST_CASE("a workgroup may end in a partial wavefront") {
  const std::vector<unsigned> numbers = run_workgroup(number_work_items, dim3(7, 5, 3));
  for (unsigned i = 0; i < 128; ++i) CHECK(numbers[i] == (i < 105 ? i / 35 << 16 | i / 7 % 5 << 8 | i % 7 : 0));
}

TEST_CASE("wavefronts take turns, and one that has ended leaves the barrier") {
  const std::vector<unsigned> results = run_workgroup(take_turns, 256);
  for (int wave = 0; wave < 4; ++wave) CHECK(results[wave * lane_count] == (wave == 1 ? 0 : 7));
}
