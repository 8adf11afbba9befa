// Seeds a generator's states and fills arrays from them, in cuRAND's order. The host and the device run the same code.
#include <algorithm>
#include <cstdint>

#include "generator.hpp"
#include "turns.hpp"

namespace lockstep::detail::curand {
namespace {

// State k of a ring draws from subsequence k. Of a Philox state, only the place in that has to be kept.
template <class State>
using Kept = std::conditional_t<std::is_same_v<State, Philox>, unsigned long long, State>;

unsigned ring_size(const curandGenerator_st& generator) {
  if (generator.type == CURAND_RNG_PSEUDO_PHILOX4_32_10) return 65536;
  const bool is_legacy = generator.ordering == CURAND_ORDERING_PSEUDO_LEGACY;
  return generator.type == CURAND_RNG_PSEUDO_MRG32K3A && !is_legacy ? 81920 : 4096;
}

template <class State>
struct Seeding {
  Kept<State>* states;
  unsigned long long seed;
  unsigned long long rounds;  // Every state skips this many turns, and those before `next_state` one more.
  unsigned next_state;
  bool has_own_seeds;  // In the seeded ordering the states differ by their seeds, and not by their subsequences.

  __host__ __device__ void operator()(unsigned index) const {
    const unsigned long long offset = rounds + (index < next_state ? 1 : 0);
    if constexpr (std::is_same_v<State, Philox>) {
      states[index] = offset;
    } else {
      const unsigned long long seed_step = has_own_seeds ? 3133713 : 0;
      curand_init(seed + index * seed_step, has_own_seeds ? 0 : index, offset, &states[index]);
    }
  }
};

// --check takes all of an allocation for written if a kernel that it cannot watch gets a pointer into it. It has been
// told the exact bytes of the output, and would then miss a program that reads more numbers than it asked for.
template <class T>
class DisguisedPointer {
 public:
  explicit DisguisedPointer(T* first) : complement_(~reinterpret_cast<uintptr_t>(first)) {}
  __host__ __device__ T& operator[](size_t index) const {
    return reinterpret_cast<T*>(~complement_)[index];  // NOLINT(performance-no-int-to-ptr)
  }

 private:
  uintptr_t complement_;
};

template <class State, class Distribution, class T>
struct Filling {
  static constexpr unsigned width = sizeof(std::declval<Distribution>()(std::declval<State*>())) / sizeof(T);

  Distribution distribution;
  Kept<State>* states;
  unsigned ring_size, next_state;
  unsigned long long seed;
  DisguisedPointer<T> output;
  size_t given, end;  // Of the values from the start of the first turn, the output gets those between these.
  size_t turns;

  __host__ __device__ void take_turn(size_t turn, unsigned index, Kept<State>& kept) const {
    const size_t first = turn * width;
    if constexpr (std::is_same_v<State, Philox>) {
      Philox state;
      curand_init(seed, index, 4 * kept, &state);
      const auto values = distribution(&state);
      // The next call repeats a turn that this one leaves unfinished.
      if (first + width <= end) kept = joined(state.ctr.x, state.ctr.y);
      if (first >= given && first + width <= end) return store(values, first - given);
      for (unsigned i = 0; i < width; ++i) {
        if (first + i >= given && first + i < end) output[first + i - given] = values.at[i];
      }
    } else {
      store(distribution(&kept), first);
    }
  }

  __host__ __device__ void store(const Values<T, width>& values, size_t first) const {
    for (unsigned i = 0; i < width; ++i) output[first + i] = values.at[i];
  }

  // All the turns of one state.
  __device__ void operator()(unsigned first_turn) const {
    if (first_turn >= turns) return;
    const unsigned index = next_state + first_turn - (next_state + first_turn < ring_size ? 0 : ring_size);
    Kept<State> kept = states[index];
    for (size_t turn = first_turn; turn < turns; turn += ring_size) take_turn(turn, index, kept);
    states[index] = kept;
  }

  void run_on_host() const {
    unsigned index = next_state;
    for (size_t turn = 0; turn < turns; ++turn) {
      take_turn(turn, index, states[index]);
      if (++index == ring_size) index = 0;
    }
  }
};

template <class Task>
__global__ void __launch_bounds__(threads_per_block) for_each_state(const Task task) {
  task(blockIdx.x * blockDim.x + threadIdx.x);
}

template <class Task>
void launch(curandGenerator_st& generator, size_t threads, Task task) {
  generator.launch(reinterpret_cast<const void*>(&for_each_state<Task>), threads, &task);
}

// Calls `body` with a null pointer to the generator's kind of state.
template <class Body>
void with_state_type(curandGenerator_t generator, Body body) {
  require_object(generator);
  if (generator->type == CURAND_RNG_PSEUDO_XORWOW) return body(static_cast<curandStateXORWOW*>(nullptr));
  if (generator->type == CURAND_RNG_PSEUDO_MRG32K3A) return body(static_cast<curandStateMRG32k3a*>(nullptr));
  body(static_cast<Philox*>(nullptr));
}

template <class State>
void seed_states(curandGenerator_st& generator) {
  const unsigned size = ring_size(generator);
  if (generator.ring_size != size) generator.states = allocate(size * sizeof(Kept<State>), generator.is_on_host);
  generator.ring_size = size;

  // An offset counts values of one word, whatever is asked for later.
  constexpr unsigned width = Filling<State, Bits, unsigned>::width;
  const unsigned long long turns = generator.offset / width;
  generator.given = generator.offset % width;
  generator.next_state = turns % size;
  const Seeding<State> seeding = {static_cast<Kept<State>*>(generator.states.get()), generator.seed, turns / size,
                                  generator.next_state, generator.ordering == CURAND_ORDERING_PSEUDO_SEEDED};
  if (generator.is_on_host) {
    for (unsigned index = 0; index < size; ++index) seeding(index);
  } else {
    launch(generator, size, seeding);
  }
  generator.is_seeded = true;
}

template <class State, class Distribution, class T>
void fill(curandGenerator_st& generator, T* output, size_t count, const Distribution& distribution) {
  constexpr unsigned width = Filling<State, Distribution, T>::width;
  require(std::is_same_v<State, Philox> || count % width == 0, CURAND_STATUS_LENGTH_NOT_MULTIPLE);
  if (count == 0) return;
  require(count <= PTRDIFF_MAX / sizeof(T) && (output != nullptr || !generator.is_on_host), CURAND_STATUS_OUT_OF_RANGE);
  if (!generator.is_seeded) seed_states<State>(generator);

  const size_t end = generator.given + count;
  const Filling<State, Distribution, T> filling = {distribution,
                                                   static_cast<Kept<State>*>(generator.states.get()),
                                                   generator.ring_size,
                                                   generator.next_state,
                                                   generator.seed,
                                                   DisguisedPointer<T>(output),
                                                   generator.given,
                                                   end,
                                                   (end + width - 1) / width};
  if (generator.is_on_host) {
    filling.run_on_host();
  } else {
    announce_output(generator.stream, output, count * sizeof(T));
    launch(generator, std::min<size_t>(filling.turns, generator.ring_size), filling);
  }
  generator.offset += end / width;
  generator.next_state = (generator.next_state + end / width) % generator.ring_size;
  generator.given = end % width;
}

template <class Distribution, class T>
void generate(curandGenerator_t generator, T* output, size_t count, const Distribution& distribution) {
  with_state_type(generator, [&](auto* state) {
    fill<std::remove_pointer_t<decltype(state)>>(*generator, output, count, distribution);
  });
}

}  // namespace

void generate_seeds(curandGenerator_t generator) {
  with_state_type(generator, [&](auto* state) { seed_states<std::remove_pointer_t<decltype(state)>>(*generator); });
}

void generate_bits(curandGenerator_t generator, unsigned* output, size_t count) {
  generate(generator, output, count, Bits{});
}

void generate_uniform(curandGenerator_t generator, float* output, size_t count) {
  generate(generator, output, count, Uniform<float>{});
}

void generate_uniform(curandGenerator_t generator, double* output, size_t count) {
  generate(generator, output, count, Uniform<double>{});
}

void generate_normal(curandGenerator_t generator, float* output, size_t count, float mean, float stddev) {
  generate(generator, output, count, Normal<float>{mean, stddev, false});
}

void generate_normal(curandGenerator_t generator, double* output, size_t count, double mean, double stddev) {
  generate(generator, output, count, Normal<double>{mean, stddev, false});
}

void generate_log_normal(curandGenerator_t generator, float* output, size_t count, float mean, float stddev) {
  generate(generator, output, count, Normal<float>{mean, stddev, true});
}

void generate_log_normal(curandGenerator_t generator, double* output, size_t count, double mean, double stddev) {
  generate(generator, output, count, Normal<double>{mean, stddev, true});
}

void generate_poisson(curandGenerator_t generator, unsigned* output, size_t count, double lambda) {
  require_object(generator);
  if (count != 0) generate(generator, output, count, Poisson{poisson_distribution(*generator, lambda)});
}

}  // namespace lockstep::detail::curand
