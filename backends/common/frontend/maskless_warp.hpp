// The warp operations of GPUs before Volta, which take no mask. They are among the lanes of a warp that are active.
#pragma once

#include <type_traits>

#include "synchronization.hpp"

namespace lockstep {
namespace detail {
template <class... Types>
using IfEmpty = typename std::enable_if<sizeof...(Types) == 0, int>::type;
}  // namespace detail
}  // namespace lockstep

// Programs written for later GPUs define these names over the _sync forms. The empty packs give way to theirs.
#define LOCKSTEP_AMONG_ACTIVE(name, Distance)                               \
  template <class T, class... None, lockstep::detail::IfEmpty<None...> = 0> \
  inline auto name(T value, Distance distance, int width = 32, None...)     \
      -> decltype(name##_sync(0u, value, distance, width)) {                \
    return name##_sync(__activemask(), value, distance, width);             \
  }
LOCKSTEP_AMONG_ACTIVE(__shfl, int)
LOCKSTEP_AMONG_ACTIVE(__shfl_up, unsigned)
LOCKSTEP_AMONG_ACTIVE(__shfl_down, unsigned)
LOCKSTEP_AMONG_ACTIVE(__shfl_xor, int)
#undef LOCKSTEP_AMONG_ACTIVE

template <class... None, lockstep::detail::IfEmpty<None...> = 0>
inline unsigned __ballot(int predicate, None...) {
  return __ballot_sync(__activemask(), predicate);
}
template <class... None, lockstep::detail::IfEmpty<None...> = 0>
inline int __any(int predicate, None...) {
  return __any_sync(__activemask(), predicate);
}
template <class... None, lockstep::detail::IfEmpty<None...> = 0>
inline int __all(int predicate, None...) {
  return __all_sync(__activemask(), predicate);
}
