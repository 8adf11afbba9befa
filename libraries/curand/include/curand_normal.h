// Normal numbers, with mean 0 and standard deviation 1.
#pragma once

#include "curand_uniform.h"
#include "lockstep/curand/box_muller.hpp"

__host__ __device__ inline float2 _curand_box_muller(unsigned int first, unsigned int second) {
  const float angle = static_cast<float>(second) * CURAND_2POW32_INV_2PI + CURAND_2POW32_INV_2PI / 2;
  return lockstep::detail::curand::normal_pair(_curand_uniform(first), angle);
}

__host__ __device__ inline double2 _curand_box_muller_double(unsigned int first_low, unsigned int first_high,
                                                             unsigned int second_low, unsigned int second_high) {
  return lockstep::detail::curand::normal_pair(_curand_uniform_double_hq(first_low, first_high),
                                               _curand_uniform_double_hq(second_low, second_high));
}

__host__ __device__ inline float2 curand_normal2(curandStateXORWOW* state) {
  const unsigned first = curand(state);
  return _curand_box_muller(first, curand(state));
}

__host__ __device__ inline float2 curand_normal2(curandStatePhilox4_32_10* state) {
  const unsigned first = curand(state);
  return _curand_box_muller(first, curand(state));
}

__host__ __device__ inline float2 curand_normal2(curandStateMRG32k3a* state) {
  const float first = curand_uniform(state);
  return lockstep::detail::curand::normal_pair(first, curand_uniform(state) * CURAND_2PI);
}

__host__ __device__ inline double2 curand_normal2_double(curandStateXORWOW* state) {
  const double first = curand_uniform_double(state);
  return lockstep::detail::curand::normal_pair(first, curand_uniform_double(state));
}

__host__ __device__ inline double2 curand_normal2_double(curandStateMRG32k3a* state) {
  const double first = curand_uniform_double(state);
  return lockstep::detail::curand::normal_pair(first, curand_uniform_double(state));
}

__host__ __device__ inline double2 curand_normal2_double(curandStatePhilox4_32_10* state) {
  const uint4 bits = curand4(state);
  return _curand_box_muller_double(bits.x, bits.y, bits.z, bits.w);
}

__host__ __device__ inline float4 curand_normal4(curandStatePhilox4_32_10* state) {
  const uint4 bits = curand4(state);
  const float2 first = _curand_box_muller(bits.x, bits.y);
  const float2 second = _curand_box_muller(bits.z, bits.w);
  return make_float4(first.x, first.y, second.x, second.y);
}

__host__ __device__ inline double4 curand_normal4_double(curandStatePhilox4_32_10* state) {
  const double2 first = curand_normal2_double(state);
  const double2 second = curand_normal2_double(state);
  return make_double4(first.x, first.y, second.x, second.y);
}

template <class State>
__host__ __device__ inline float curand_normal(State* state) {
  return lockstep::detail::curand::half_of_pair(EXTRA_FLAG_NORMAL, state->boxmuller_flag, state->boxmuller_extra,
                                                [=] { return curand_normal2(state); });
}

template <class State>
__host__ __device__ inline double curand_normal_double(State* state) {
  return lockstep::detail::curand::half_of_pair(EXTRA_FLAG_NORMAL, state->boxmuller_flag_double,
                                                state->boxmuller_extra_double,
                                                [=] { return curand_normal2_double(state); });
}
