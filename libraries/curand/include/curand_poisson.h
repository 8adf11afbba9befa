// Poisson counts for a mean that may change from call to call. The mean chooses among cuRAND's three methods.
#pragma once

#include "curand_normal.h"

namespace lockstep {
namespace detail {
namespace curand {

constexpr double least_mean_for_rejection = 64;
constexpr double most_mean_for_rejection = 4000;

// Knuth's method counts the uniform factors that a product takes to fall by e^mean.
template <class State>
__host__ __device__ inline unsigned count_by_products(State* state, float mean) {
  unsigned count = 0;
  float left = expf(mean) * curand_uniform(state);
  for (; left > 1; ++count) left *= curand_uniform(state);
  return count;
}

// cuRAND computes these through base 2. The same roundings make it rarer that a draw is judged differently.
__host__ __device__ inline float coarse_exp(float x) {
  return exp2f(static_cast<float>(static_cast<double>(x) * M_LOG2E));
}
__host__ __device__ inline float coarse_log(float x) {
  return static_cast<float>(static_cast<double>(log2f(x)) * M_LN2);
}

// By Stirling's series. It is poor below 8, where the means of the rejection method leave no probability.
__host__ __device__ inline float log_factorial(float count) {
  const double n = static_cast<double>(count) + 1;
  const double tail = (1.0 / 12 - (1.0 / 360 - 1 / (1260 * n * n)) / (n * n)) / n;
  return static_cast<float>((n - 0.5) * log(n) - n + log(CURAND_2PI_DOUBLE) / 2 + tail);
}

// A distribution that is close to Poisson's and can be inverted: the square of a logistic curve. cuRAND fitted its
// slope and shift, and only the same numbers give the same counts.
struct Envelope {
  float mean, slope, shift;

  __host__ __device__ explicit Envelope(float lambda)
      : mean(lambda),
        slope(fmaf(1.4324803f, 1 / sqrtf(lambda - 0.124009795f), 2.5361075e-4f)),
        shift(fmaf(0.21096735f, 1 / sqrtf(lambda - 1.9738116f), 0.94201734f)) {}

  __host__ __device__ float share_below(float x) const {
    const float root = 1 + coarse_exp(fmaf(slope, mean - x, -shift));
    return 1 / (root * root);
  }
  __host__ __device__ float quantile(float share) const {
    return fmaf(-(shift + coarse_log(1 / sqrtf(share) - 1)), 1 / slope, mean);
  }
};

template <class State>
__host__ __device__ inline unsigned count_by_rejection(State* state, float mean) {
  const Envelope envelope(mean);
  const float log_mean = coarse_log(mean);
  for (;;) {
    const float count = floorf(envelope.quantile(curand_uniform(state)));
    const float bound = 1.3f * (envelope.share_below(count + 1) - envelope.share_below(count));
    const float height = curand_uniform(state) * bound;
    if (count < 0 || bound < 1e-20f) continue;
    if (height < coarse_exp(fmaf(count, log_mean, -mean) - log_factorial(count))) return static_cast<unsigned>(count);
  }
}

// It saturates, as a GPU's conversion does.
__host__ __device__ inline unsigned count_near(double mean, double stddev, double normal) {
  const double count = stddev * normal + mean + 0.5;
  return count > 0 ? static_cast<unsigned>(count < 4294967295.0 ? count : 4294967295.0) : 0;
}

__host__ __device__ inline uint4 four_counts_near(curandStatePhilox4_32_10* state, double mean, double stddev) {
  const double4 normal = curand_normal4_double(state);
  return make_uint4(count_near(mean, stddev, normal.x), count_near(mean, stddev, normal.y),
                    count_near(mean, stddev, normal.z), count_near(mean, stddev, normal.w));
}

}  // namespace curand
}  // namespace detail
}  // namespace lockstep

template <class State>
__host__ __device__ inline unsigned int curand_poisson(State* state, double lambda) {
  using namespace lockstep::detail::curand;
  if (lambda > most_mean_for_rejection) return count_near(lambda, sqrt(lambda), curand_normal_double(state));
  if (lambda >= least_mean_for_rejection) return count_by_rejection(state, static_cast<float>(lambda));
  return count_by_products(state, static_cast<float>(lambda));
}

__host__ __device__ inline uint4 curand_poisson4(curandStatePhilox4_32_10* state, double lambda) {
  using namespace lockstep::detail::curand;
  if (lambda > most_mean_for_rejection) return four_counts_near(state, lambda, sqrt(lambda));
  unsigned counts[4];
  for (unsigned& count : counts) count = curand_poisson(state, lambda);
  return make_uint4(counts[0], counts[1], counts[2], counts[3]);
}
