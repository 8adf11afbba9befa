// Poisson counts from a distribution that curandCreatePoissonDistribution has prepared.
#pragma once

#include "curand.h"
#include "curand_poisson.h"

namespace lockstep {
namespace detail {
namespace curand {

// Marsaglia's square histogram divides (0, 1] into equal columns, each of which holds two counts.
struct Column {
  double boundary;
  unsigned below, above;
};

}  // namespace curand
}  // namespace detail
}  // namespace lockstep

// With no columns, it is a rounded normal distribution.
struct curandDiscreteDistribution_st {
  const lockstep::detail::curand::Column* columns;
  unsigned length;
  double mean, stddev;
};

namespace lockstep {
namespace detail {
namespace curand {

__host__ __device__ inline unsigned count_from_columns(const curandDiscreteDistribution_st& histogram, unsigned bits) {
  const double uniform = _curand_uniform_double(bits);
  const unsigned index = static_cast<unsigned>(static_cast<int>(uniform * histogram.length));
  const Column column = histogram.columns[index < histogram.length ? index : index - 1];
  return uniform < column.boundary ? column.below : column.above;
}

__host__ __device__ inline uint4 count_from_columns(const curandDiscreteDistribution_st& histogram, uint4 bits) {
  return make_uint4(count_from_columns(histogram, bits.x), count_from_columns(histogram, bits.y),
                    count_from_columns(histogram, bits.z), count_from_columns(histogram, bits.w));
}

}  // namespace curand
}  // namespace detail
}  // namespace lockstep

template <class State>
__host__ __device__ inline unsigned int curand_discrete(State* state, curandDiscreteDistribution_t distribution) {
  using namespace lockstep::detail::curand;
  if (distribution->length != 0) return count_from_columns(*distribution, ::curand(state));
  return count_near(distribution->mean, distribution->stddev, curand_normal_double(state));
}

__host__ __device__ inline uint4 curand_discrete4(curandStatePhilox4_32_10* state,
                                                  curandDiscreteDistribution_t distribution) {
  using namespace lockstep::detail::curand;
  if (distribution->length != 0) return count_from_columns(*distribution, curand4(state));
  return four_counts_near(state, distribution->mean, distribution->stddev);
}
