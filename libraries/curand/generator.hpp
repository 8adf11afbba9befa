// A generator of the host API. It is a ring of states, which take turns to give the next few values.
#pragma once

#include <curand_discrete.h>

#include <memory>

#include "api.hpp"

namespace lockstep::detail::curand {

// It divides the size of every ring.
constexpr unsigned threads_per_block = 256;

// Memory of the host or of the device.
struct Release {
  bool is_on_host = false;
  void operator()(void* first) const;
};
using Memory = std::unique_ptr<void, Release>;

Memory allocate(size_t bytes, bool is_on_host);

// Tells the backend what the next kernel in the stream will write.
void announce_output(cudaStream_t stream, const void* first, size_t bytes);

// The distribution for a mean, with its columns where the generator can read them. It stays valid until the next call.
const curandDiscreteDistribution_st& poisson_distribution(curandGenerator_st& generator, double lambda);

}  // namespace lockstep::detail::curand

struct curandGenerator_st {
  curandRngType_t type = CURAND_RNG_PSEUDO_XORWOW;
  bool is_on_host = false;
  curandOrdering_t ordering = CURAND_ORDERING_PSEUDO_DEFAULT;
  unsigned long long seed = 0;
  unsigned long long offset = 0;  // Where the states will start when they are next seeded. Each finished turn adds 1.
  cudaStream_t stream = nullptr;

  lockstep::detail::curand::Memory states;
  unsigned ring_size = 0;
  bool is_seeded = false;
  unsigned next_state = 0;
  unsigned given = 0;  // How many values of that state's turn earlier calls gave. Only Philox stops within a turn.

  curandDiscreteDistribution_st poisson = {};
  lockstep::detail::curand::Memory columns;

  // It follows the latest kernel, so that calls take their numbers in order even if the stream changes.
  cudaEvent_t latest = nullptr;
  bool has_new_stream = false;

  void launch(const void* kernel, size_t threads, void* argument);
};
