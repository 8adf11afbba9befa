// __launch_bounds__, whose second argument counts blocks on a multiprocessor. HIP's counts wavefronts on a SIMD unit.
#pragma once

namespace lockstep {
namespace detail {

struct LaunchBounds {
  constexpr LaunchBounds(unsigned most_threads, unsigned least_blocks = 0, unsigned /*most_in_cluster*/ = 0)
      : threads(most_threads), blocks(least_blocks) {}

  // A compute unit has four SIMD units, of at most eight wavefronts. Zero asks for nothing: one block always fits.
  constexpr unsigned wavefronts() const {
    return blocks <= 1 ? 0 : blocks * ((threads + 63) / 64) > 32 ? 8 : (blocks * ((threads + 63) / 64) + 3) / 4;
  }

  unsigned threads, blocks;
};

}  // namespace detail
}  // namespace lockstep

#undef __launch_bounds__
#define __launch_bounds__(...)                                                                          \
  __attribute__((amdgpu_flat_work_group_size(1, ::lockstep::detail::LaunchBounds(__VA_ARGS__).threads), \
                 amdgpu_waves_per_eu(::lockstep::detail::LaunchBounds(__VA_ARGS__).wavefronts())))
