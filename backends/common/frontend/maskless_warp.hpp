// The warp operations of GPUs before Volta, which take no mask. They are among the lanes of a warp that are active.
#pragma once

#include "synchronization.hpp"

// Programs written for later GPUs define these names over the _sync forms. A pack gives way to any such definition.
#define LOCKSTEP_AMONG_ACTIVE(name)                                                     \
  template <class... Arguments>                                                         \
  inline auto name(Arguments... arguments) -> decltype(name##_sync(0u, arguments...)) { \
    return name##_sync(__activemask(), arguments...);                                   \
  }
LOCKSTEP_AMONG_ACTIVE(__shfl)
LOCKSTEP_AMONG_ACTIVE(__shfl_up)
LOCKSTEP_AMONG_ACTIVE(__shfl_down)
LOCKSTEP_AMONG_ACTIVE(__shfl_xor)
#undef LOCKSTEP_AMONG_ACTIVE

template <class... None>
inline unsigned __ballot(int predicate, None...) {
  return __ballot_sync(__activemask(), predicate);
}
template <class... None>
inline int __any(int predicate, None...) {
  return __any_sync(__activemask(), predicate);
}
template <class... None>
inline int __all(int predicate, None...) {
  return __all_sync(__activemask(), predicate);
}
