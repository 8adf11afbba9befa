// Philox4x32-10 of Salmon and others, which enciphers a counter. Its subsequences begin 2^66 numbers apart.
#pragma once

#include <cuda_runtime.h>

#define PHILOX_W32_0 (0x9E3779B9)
#define PHILOX_W32_1 (0xBB67AE85)
#define PHILOX_M4x32_0 (0xD2511F53)
#define PHILOX_M4x32_1 (0xCD9E8D57)

struct curandStatePhilox4_32_10 {
  uint4 ctr;
  uint4 output;  // The enciphered counter.
  uint2 key;
  unsigned int STATE;  // How many of its four words have been used.
  int boxmuller_flag;
  int boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
};

typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;

__host__ __device__ inline uint4 curand_Philox4x32_10(uint4 counter, uint2 key) {
  unsigned x = counter.x, y = counter.y, z = counter.z, w = counter.w;
  for (unsigned round = 0; round < 10; ++round) {
    const unsigned long long first = 1ULL * PHILOX_M4x32_0 * x;
    const unsigned long long second = 1ULL * PHILOX_M4x32_1 * z;
    x = static_cast<unsigned>(second >> 32) ^ y ^ (key.x + round * PHILOX_W32_0);
    y = static_cast<unsigned>(second);
    z = static_cast<unsigned>(first >> 32) ^ w ^ (key.y + round * PHILOX_W32_1);
    w = static_cast<unsigned>(first);
  }
  return make_uint4(x, y, z, w);
}

namespace lockstep {
namespace detail {
namespace curand {

__host__ __device__ inline unsigned long long joined(unsigned low, unsigned high) {
  return static_cast<unsigned long long>(high) << 32 | low;
}

// Adds to the lower and the upper half of the counter, and enciphers it.
__host__ __device__ inline void advance_philox(unsigned long long blocks, unsigned long long subsequences,
                                               curandStatePhilox4_32_10* state) {
  const unsigned long long low = joined(state->ctr.x, state->ctr.y) + blocks;
  const unsigned long long high = joined(state->ctr.z, state->ctr.w) + subsequences + (low < blocks ? 1 : 0);
  state->ctr = make_uint4(static_cast<unsigned>(low), static_cast<unsigned>(low >> 32), static_cast<unsigned>(high),
                          static_cast<unsigned>(high >> 32));
  state->output = curand_Philox4x32_10(state->ctr, state->key);
}

// An array would do the same, but in memory.
__host__ __device__ inline unsigned one_of(unsigned index, unsigned a, unsigned b, unsigned c, unsigned d) {
  return index < 2 ? (index == 0 ? a : b) : (index == 2 ? c : d);
}

}  // namespace curand
}  // namespace detail
}  // namespace lockstep

__host__ __device__ inline unsigned int curand(curandStatePhilox4_32_10* state) {
  using namespace lockstep::detail::curand;
  const unsigned word = one_of(state->STATE, state->output.x, state->output.y, state->output.z, state->output.w);
  state->STATE = (state->STATE + 1) % 4;
  if (state->STATE == 0) advance_philox(1, 0, state);
  return word;
}

__host__ __device__ inline uint4 curand4(curandStatePhilox4_32_10* state) {
  using namespace lockstep::detail::curand;
  const uint4 old = state->output;
  advance_philox(1, 0, state);
  const uint4 next = state->output;
  const unsigned used = state->STATE;
  return make_uint4(one_of(used, old.x, old.y, old.z, old.w), one_of(used, old.y, old.z, old.w, next.x),
                    one_of(used, old.z, old.w, next.x, next.y), one_of(used, old.w, next.x, next.y, next.z));
}

__host__ __device__ inline void skipahead(unsigned long long count, curandStatePhilox4_32_10* state) {
  const unsigned used = state->STATE + static_cast<unsigned>(count % 4);
  state->STATE = used % 4;
  lockstep::detail::curand::advance_philox(count / 4 + used / 4, 0, state);
}

__host__ __device__ inline void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10* state) {
  lockstep::detail::curand::advance_philox(0, count, state);
}

__host__ __device__ inline void curand_init(unsigned long long seed, unsigned long long subsequence,
                                            unsigned long long offset, curandStatePhilox4_32_10* state) {
  state->key = make_uint2(static_cast<unsigned>(seed), static_cast<unsigned>(seed >> 32));
  state->ctr = make_uint4(0, 0, 0, 0);
  state->STATE = static_cast<unsigned>(offset % 4);
  lockstep::detail::curand::advance_philox(offset / 4, subsequence, state);
  state->boxmuller_flag = state->boxmuller_flag_double = 0;
  state->boxmuller_extra = 0;
  state->boxmuller_extra_double = 0;
}
