// What one state gives in its turn, for each distribution: one value, a pair of normal ones, or four from Philox.
#pragma once

#include <curand_kernel.h>

#include <type_traits>

namespace lockstep::detail::curand {

using Philox = curandStatePhilox4_32_10;

template <class T, unsigned Count>
struct Values {
  T at[Count];
};

template <class Vector>
__host__ __device__ auto four_of(const Vector& vector) {
  return Values<std::decay_t<decltype(+vector.x)>, 4>{{vector.x, vector.y, vector.z, vector.w}};
}

struct Bits {
  template <class State>
  __host__ __device__ Values<unsigned, 1> operator()(State* state) const {
    return {::curand(state)};
  }
  __host__ __device__ Values<unsigned, 4> operator()(Philox* state) const { return four_of(curand4(state)); }
};

template <class Real>
struct Uniform {
  template <class State>
  __host__ __device__ auto operator()(State* state) const {
    if constexpr (std::is_same_v<State, Philox> && std::is_same_v<Real, float>) {
      return four_of(curand_uniform4(state));
    } else if constexpr (std::is_same_v<State, Philox>) {
      return four_of(curand_uniform4_double(state));
    } else if constexpr (std::is_same_v<Real, float>) {
      return Values<float, 1>{curand_uniform(state)};
    } else {
      return Values<double, 1>{curand_uniform_double(state)};
    }
  }
};

template <class Real>
struct Normal {
  Real mean, stddev;
  bool is_of_logarithm;

  template <class State>
  __host__ __device__ auto operator()(State* state) const {
    constexpr unsigned count = std::is_same_v<State, Philox> ? 4 : 2;
    Values<Real, count> values;
    if constexpr (count == 4 && std::is_same_v<Real, float>) {
      values = four_of(curand_normal4(state));
    } else if constexpr (count == 4) {
      values = four_of(curand_normal4_double(state));
    } else if constexpr (std::is_same_v<Real, float>) {
      const float2 pair = curand_normal2(state);
      values = {pair.x, pair.y};
    } else {
      const double2 pair = curand_normal2_double(state);
      values = {pair.x, pair.y};
    }
    for (Real& value : values.at) value = mean + stddev * value;
    if (is_of_logarithm) {
      for (Real& value : values.at) value = exp(value);
    }
    return values;
  }
};

// Unlike curand_discrete, this takes the normal numbers for a large mean in single precision.
struct Poisson {
  curandDiscreteDistribution_st distribution;

  __host__ __device__ unsigned near(float normal) const {
    return count_near(distribution.mean, distribution.stddev, normal);
  }

  template <class State>
  __host__ __device__ Values<unsigned, 1> operator()(State* state) const {
    return {distribution.length != 0 ? count_from_columns(distribution, ::curand(state)) : near(curand_normal(state))};
  }

  __host__ __device__ Values<unsigned, 4> operator()(Philox* state) const {
    const uint4 bits = curand4(state);
    if (distribution.length != 0) return four_of(count_from_columns(distribution, bits));
    const float2 first = _curand_box_muller(bits.x, bits.y);
    const float2 second = _curand_box_muller(bits.z, bits.w);
    return {near(first.x), near(first.y), near(second.x), near(second.y)};
  }
};

}  // namespace lockstep::detail::curand
