// The histogram kernel. As many blocks as the device holds walk the input, count in shared memory, and add their counts
// to the result at the end.
//
// A block keeps several copies of each bin, and neighbouring elements go to different copies. With one for
// each lane, a warp's increments fall in different banks whatever the data; on a CPU, equal elements do not wait for
// each other's stores.
//
// A Shape gives the `threads` of a block, the `packs_per_thread` that each takes in a step, and how many neighbouring
// `steps_together` go to one block; `blocks_per_processor`, and the elements that are `least_per_block`; the
// `most_copies`, and the `shared_bytes` for them. Bins that do not fit there are counted in place.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <lockstep/backend/primitives.hpp>
#include <lockstep/detail/pack.hpp>
#include <lockstep/detail/threads.hpp>
#include <lockstep/histogram.hpp>
#include <lockstep/launch.hpp>

#include "primitives/device_limits.hpp"

namespace lockstep::detail {

// A rule gives an element's bin, or the number of bins for one that is not counted.
struct ByteBins {
  __device__ unsigned operator()(unsigned char x) const { return x; }
};

template <class T>
struct EvenBins {
  T lower, upper, scale, bins;

  __device__ unsigned operator()(T x) const {
    const T scaled = (x - lower) * scale;
    const T inside = scaled < bins - 1 ? scaled : bins - 1;
    const T unless_below = x >= lower ? inside : bins;
    return backend::truncate_in_range(x < upper ? unless_below : bins);
  }
};

__device__ __forceinline__ void add_to_count(const Counts& counts, unsigned bin, unsigned amount) {
  if (counts.element_bytes == sizeof(unsigned)) {
    atomicAdd(static_cast<unsigned*>(counts.data) + bin, amount);
  } else {
    atomicAdd(static_cast<unsigned long long*>(counts.data) + bin, static_cast<unsigned long long>(amount));
  }
}

// Calls count(bin, turn) for each of the block's elements. A thread that is alone takes turns among the copies.
template <class Shape, class T, class Rule, class Count>
__device__ __forceinline__ void for_each_bin(View<const T> x, Rule rule, Count count) {
  using Piece = Pack<T, Shape>;
  constexpr unsigned turns = Shape::threads == 1 ? Shape::most_copies : 1;
  constexpr unsigned stride = Shape::threads * Piece::size;
  constexpr unsigned step = stride * Shape::packs_per_thread;
  const unsigned thread = thread_index<Shape::threads>();
  const std::size_t before_pack = -reinterpret_cast<std::uintptr_t>(x.data()) % alignof(Piece) / sizeof(T);
  const std::size_t head = count_from(0, x.size(), before_pack);
  const std::size_t steps = (x.size() - head) / step;

  constexpr std::size_t together = Shape::steps_together;
  const std::size_t others = (gridDim.x - 1) * together;
  for (std::size_t s = blockIdx.x * together; s < steps; s += (s + 1) % together == 0 ? others + 1 : 1) {
    const T* const first = x.data() + head + s * step + thread * Piece::size;
    backend::prefetch<sizeof(Piece)>(first, 2048);
    Piece pieces[Shape::packs_per_thread];
#pragma unroll
    for (unsigned p = 0; p < Shape::packs_per_thread; ++p) pieces[p] = Piece::load(first + p * stride);
#pragma unroll
    for (const Piece& piece : pieces) {
      unsigned bins[Piece::size];
#pragma unroll
      for (unsigned i = 0; i < Piece::size; ++i) bins[i] = rule(piece.values[i]);
#pragma unroll
      for (unsigned i = 0; i < Piece::size; i += turns) {
#pragma unroll
        for (unsigned turn = 0; turn < turns; ++turn) count(bins[i + turn], turn);
      }
    }
  }

  // The elements before and after the whole steps.
  const std::size_t rest = x.size() - steps * step;
  for (std::size_t i = blockIdx.x * Shape::threads + thread; i < rest; i += gridDim.x * Shape::threads) {
    count(rule(x.data()[i < head ? i : i + steps * step]), 0);
  }
}

template <class Shape, class T, class Rule>
__global__ void __launch_bounds__(Shape::threads)
    histogram_kernel(View<const T> x, Rule rule, unsigned copies, Counts counts) {
  constexpr unsigned threads = Shape::threads;
  extern __shared__ unsigned block_counts[];
  const unsigned thread = thread_index<threads>();
  const auto bins = static_cast<unsigned>(counts.bins);
  const auto at = [=, first = &block_counts[0]](unsigned bin, unsigned copy) {
    copy &= copies - 1;
    return threads == 1 ? first + copy * (bins + 1) + bin : first + copy + bin * copies;
  };

  // One more bin takes what is not counted, which saves a branch.
  for (unsigned i = thread; i < (bins + 1) * copies; i += threads) block_counts[i] = 0;
  synchronize_block<threads>();
  for_each_bin<Shape>(x, rule, [&](unsigned bin, [[maybe_unused]] unsigned turn) {
    if constexpr (threads == 1) {
      ++*at(bin, turn);
    } else {
      atomicAdd(at(bin, thread), 1U);
    }
  });
  synchronize_block<threads>();
  for (unsigned bin = thread; bin < bins; bin += threads) {
    unsigned total = 0;
    for (unsigned copy = 0; copy < copies; ++copy) total += *at(bin, bin + copy);
    if (total != 0) add_to_count(counts, bin, total);
  }
}

template <class Shape, class T, class Rule>
__global__ void __launch_bounds__(Shape::threads) histogram_in_place_kernel(View<const T> x, Rule rule, Counts counts) {
  const std::size_t threads = std::size_t{gridDim.x} * Shape::threads;
  for (std::size_t i = std::size_t{blockIdx.x} * Shape::threads + threadIdx.x; i < x.size(); i += threads) {
    const unsigned bin = rule(x.data()[i]);
    if (bin < counts.bins) add_to_count(counts, bin, 1);
  }
}

template <class Shape, class T, class Rule>
void launch_histogram(const Call& call, View<const T> x, Rule rule, Counts counts) {
  check(cudaMemsetAsync(counts.data, 0, counts.bins * counts.element_bytes, call.stream), call.name, call.place);
  if (x.empty()) return;

  // A block has enough to do to repay clearing its copies, and too little to overflow them.
  const std::size_t held = Shape::blocks_per_processor * device_attribute(call, cudaDevAttrMultiProcessorCount);
  const std::size_t blocks =
      std::max(std::min(held, divide_rounding_up(x.size(), Shape::least_per_block)), (x.size() >> 31) + 1);
  const std::size_t copy_bytes = (counts.bins + 1) * sizeof(unsigned);
  unsigned copies = Shape::most_copies;
  while (copies * copy_bytes > Shape::shared_bytes) copies /= 2;
  const LaunchShape shape{blocks, Shape::threads, copies * copy_bytes, call.stream, call.place};
  if (copies != 0) {
    launch_as(call.name, &histogram_kernel<Shape, T, Rule>, shape, x, rule, copies, counts);
  } else {
    launch_as(call.name, &histogram_in_place_kernel<Shape, T, Rule>, shape, x, rule, counts);
  }
}

}  // namespace lockstep::detail
