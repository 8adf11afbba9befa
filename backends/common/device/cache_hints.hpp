// CUDA's loads and stores with a cache hint, as ordinary accesses.
//
// Programs poll and signal through the forms that bypass a GPU's private cache, so the compiler must neither hoist
// those loads out of a loop nor hold those stores back.
#pragma once

namespace lockstep {
namespace detail {

// Keeps a stored value out of deduction, so that it converts to the pointer's type.
template <class T>
struct Stored {
  using Type = T;
};

#ifdef __LOCKSTEP_AMDGPU__
void empty_private_cache() __asm__("lockstep_empty_private_cache");
#else
__device__ inline void empty_private_cache() {}
#endif

}  // namespace detail
}  // namespace lockstep

#define LOCKSTEP_LOAD(name, polls)                      \
  template <class T>                                    \
  __device__ inline T name(const T* address) {          \
    if (polls) __atomic_signal_fence(__ATOMIC_SEQ_CST); \
    if (polls) lockstep::detail::empty_private_cache(); \
    return *address;                                    \
  }

#define LOCKSTEP_STORE(name, signals)                                                         \
  template <class T>                                                                          \
  __device__ inline void name(T* address, typename lockstep::detail::Stored<T>::Type value) { \
    *address = value;                                                                         \
    if (signals) __atomic_signal_fence(__ATOMIC_SEQ_CST);                                     \
  }

LOCKSTEP_LOAD(__ldg, false)
LOCKSTEP_LOAD(__ldca, false)
LOCKSTEP_LOAD(__ldcs, false)
LOCKSTEP_LOAD(__ldlu, false)
LOCKSTEP_LOAD(__ldcg, true)
LOCKSTEP_LOAD(__ldcv, true)
LOCKSTEP_STORE(__stwb, false)
LOCKSTEP_STORE(__stcs, false)
LOCKSTEP_STORE(__stcg, true)
LOCKSTEP_STORE(__stwt, true)

// What cuda::annotated_ptr calls.
__device__ inline void* __nv_associate_access_property(const void* pointer, unsigned long long /*property*/) {
  return const_cast<void*>(pointer);
}

#undef LOCKSTEP_STORE
#undef LOCKSTEP_LOAD
