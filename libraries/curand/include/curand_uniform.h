// Uniform numbers, which may be 1 but never 0. Each takes one rounding, so contraction cannot change its bits.
#pragma once

#include <math.h>

#include "curand_globals.h"
#include "curand_mrg32k3a.h"
#include "curand_philox4x32_x.h"
#include "lockstep/curand/xorwow.hpp"

__host__ __device__ inline float _curand_uniform(unsigned int bits) {
  return static_cast<float>(bits) * CURAND_2POW32_INV + CURAND_2POW32_INV / 2;
}

__host__ __device__ inline float4 _curand_uniform4(uint4 bits) {
  return make_float4(_curand_uniform(bits.x), _curand_uniform(bits.y), _curand_uniform(bits.z),
                     _curand_uniform(bits.w));
}

__host__ __device__ inline double _curand_uniform_double(unsigned int bits) {
  return (bits + 1.0) * CURAND_2POW32_INV_DOUBLE;
}

// The two words overlap, to make 53 bits.
__host__ __device__ inline double _curand_uniform_double_hq(unsigned int low, unsigned int high) {
  // Few CPUs can convert a vector of 64-bit integers, so the upper 31 bits and the lower 22 go separately.
  const int upper = static_cast<int>((high ^ (low >> 21)) >> 1);
  const int lower = static_cast<int>((low ^ (high << 21)) % (1 << 22));
  return upper * (2 * CURAND_2POW32_INV_DOUBLE) + (lower + 0.5) * CURAND_2POW53_INV_DOUBLE;
}

__host__ __device__ inline double curand_uniform_double(curandStateXORWOW* state) {
  const unsigned low = curand(state);
  return _curand_uniform_double_hq(low, curand(state));
}

__host__ __device__ inline double curand_uniform_double(curandStateMRG32k3a* state) {
  return curand_MRG32k3a(state) * MRG32K3A_NORM;
}

// As in cuRAND, this has only 32 random bits. The forms that give two and four values have 53.
__host__ __device__ inline double curand_uniform_double(curandStatePhilox4_32_10* state) {
  return _curand_uniform_double(curand(state));
}

__host__ __device__ inline float curand_uniform(curandStateXORWOW* state) { return _curand_uniform(curand(state)); }

__host__ __device__ inline float curand_uniform(curandStateMRG32k3a* state) {
  return static_cast<float>(curand_uniform_double(state));
}

__host__ __device__ inline float curand_uniform(curandStatePhilox4_32_10* state) {
  return _curand_uniform(curand(state));
}

__host__ __device__ inline float4 curand_uniform4(curandStatePhilox4_32_10* state) {
  return _curand_uniform4(curand4(state));
}

__host__ __device__ inline double2 curand_uniform2_double(curandStatePhilox4_32_10* state) {
  const uint4 bits = curand4(state);
  return make_double2(_curand_uniform_double_hq(bits.x, bits.y), _curand_uniform_double_hq(bits.z, bits.w));
}

__host__ __device__ inline double4 curand_uniform4_double(curandStatePhilox4_32_10* state) {
  const double2 first = curand_uniform2_double(state);
  const double2 second = curand_uniform2_double(state);
  return make_double4(first.x, first.y, second.x, second.y);
}
