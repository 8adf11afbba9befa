// Numbers whose logarithms are normal, with the given mean and standard deviation.
#pragma once

#include "curand_normal.h"

template <class State>
__host__ __device__ inline float2 curand_log_normal2(State* state, float mean, float stddev) {
  const float2 normal = curand_normal2(state);
  return make_float2(expf(mean + stddev * normal.x), expf(mean + stddev * normal.y));
}

template <class State>
__host__ __device__ inline double2 curand_log_normal2_double(State* state, double mean, double stddev) {
  const double2 normal = curand_normal2_double(state);
  return make_double2(exp(mean + stddev * normal.x), exp(mean + stddev * normal.y));
}

__host__ __device__ inline float4 curand_log_normal4(curandStatePhilox4_32_10* state, float mean, float stddev) {
  const float4 normal = curand_normal4(state);
  return make_float4(expf(mean + stddev * normal.x), expf(mean + stddev * normal.y), expf(mean + stddev * normal.z),
                     expf(mean + stddev * normal.w));
}

__host__ __device__ inline double4 curand_log_normal4_double(curandStatePhilox4_32_10* state, double mean,
                                                             double stddev) {
  const double2 first = curand_log_normal2_double(state, mean, stddev);
  const double2 second = curand_log_normal2_double(state, mean, stddev);
  return make_double4(first.x, first.y, second.x, second.y);
}

// As in cuRAND, every second call gives a value that was made with the parameters of the call before.
template <class State>
__host__ __device__ inline float curand_log_normal(State* state, float mean, float stddev) {
  return lockstep::detail::curand::half_of_pair(EXTRA_FLAG_LOG_NORMAL, state->boxmuller_flag, state->boxmuller_extra,
                                                [=] { return curand_log_normal2(state, mean, stddev); });
}

template <class State>
__host__ __device__ inline double curand_log_normal_double(State* state, double mean, double stddev) {
  return lockstep::detail::curand::half_of_pair(EXTRA_FLAG_LOG_NORMAL, state->boxmuller_flag_double,
                                                state->boxmuller_extra_double,
                                                [=] { return curand_log_normal2_double(state, mean, stddev); });
}
