// HIP's own warp operations, which take no mask. They have the whole wavefront's width.
#pragma once

#include "../../common/frontend/synchronization.hpp"

namespace lockstep {
namespace detail {
namespace wavefront {

int width() LOCKSTEP_NAMED(wavefront_width) __attribute__((const));

// A width splits the wavefront into segments. A source past the end of the caller's own gives the caller's value.
template <class T>
__device__ inline T read_in_segment(T value, int source, int segment, bool may_go_back = false) {
  const int own = static_cast<int>(lane()), first = own & -segment;
  const bool is_inside = source < first + segment && (may_go_back || source >= first);
  uint32_t words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  const uint64_t lanes = active_lanes();
  for (uint32_t& word : words) word = read_lane(lanes, word, is_inside ? source : own);
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
  return value;
}

}  // namespace wavefront
}  // namespace detail
}  // namespace lockstep

#define LOCKSTEP_WAVEFRONT lockstep::detail::wavefront

// Templates give way to the functions that programs define over the _sync forms.
template <class = void>
__device__ inline unsigned long long __ballot(int predicate) {
  return LOCKSTEP_WAVEFRONT::ballot(LOCKSTEP_WAVEFRONT::active_lanes(), predicate != 0);
}
template <class = void>
__device__ inline int __any(int predicate) {
  return __ballot<>(predicate) != 0;
}
template <class = void>
__device__ inline int __all(int predicate) {
  return __ballot<>(!predicate) == 0;
}

#define LOCKSTEP_SHUFFLE(name, Distance, ...)                                                          \
  template <class T, class = void>                                                                     \
  __device__ inline T name(T value, Distance distance, int width = LOCKSTEP_WAVEFRONT::width()) {      \
    const int lane = static_cast<int>(LOCKSTEP_WAVEFRONT::lane()), given = static_cast<int>(distance); \
    return LOCKSTEP_WAVEFRONT::read_in_segment(value, __VA_ARGS__);                                    \
  }
LOCKSTEP_SHUFFLE(__shfl, int, (lane & -width) | (given & (width - 1)), width)
LOCKSTEP_SHUFFLE(__shfl_up, unsigned, lane - given, width)
LOCKSTEP_SHUFFLE(__shfl_down, unsigned, lane + given, width)
LOCKSTEP_SHUFFLE(__shfl_xor, int, lane ^ given, width, true)

#undef LOCKSTEP_SHUFFLE
#undef LOCKSTEP_WAVEFRONT
