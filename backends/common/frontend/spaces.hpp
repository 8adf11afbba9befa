// A kernel's memories: which one a pointer leads to, and addresses within one memory.
#pragma once

#include <stddef.h>

#include "builtins.hpp"

namespace lockstep {
namespace detail {

enum class MemorySpace : int { global, shared, constant, local };

// None of their answers changes while a block runs.
MemorySpace space_of(const void* pointer) LOCKSTEP_NAMED(space_of) __attribute__((const));
// Programs keep such an offset in 32 bits.
size_t shared_offset(const void* pointer) LOCKSTEP_NAMED(shared_offset) __attribute__((const));
void* shared_address(size_t offset) LOCKSTEP_NAMED(shared_address) __attribute__((const));

}  // namespace detail
}  // namespace lockstep

#define LOCKSTEP_TEST(Name, space)                                                      \
  inline unsigned __is##Name(const void* pointer) {                                     \
    return lockstep::detail::space_of(pointer) == lockstep::detail::MemorySpace::space; \
  }
#define LOCKSTEP_WHOLE_ADDRESSES(space)                                                                      \
  inline size_t __cvta_generic_to_##space(const void* pointer) { return reinterpret_cast<size_t>(pointer); } \
  inline void* __cvta_##space##_to_generic(size_t address) { return reinterpret_cast<void*>(address); }

LOCKSTEP_TEST(Global, global)
LOCKSTEP_TEST(Shared, shared)
LOCKSTEP_TEST(Constant, constant)
LOCKSTEP_TEST(Local, local)
// NOLINTBEGIN(performance-no-int-to-ptr)
LOCKSTEP_WHOLE_ADDRESSES(global)
LOCKSTEP_WHOLE_ADDRESSES(constant)
LOCKSTEP_WHOLE_ADDRESSES(local)
// NOLINTEND(performance-no-int-to-ptr)

#undef LOCKSTEP_WHOLE_ADDRESSES
#undef LOCKSTEP_TEST

// Each thread has a copy of the kernel's parameters.
inline unsigned __isGridConstant(const void* /*pointer*/) { return 0; }

void* __nv_aligned_device_malloc(size_t bytes, size_t alignment) LOCKSTEP_NAMED(aligned_malloc);

inline size_t __cvta_generic_to_shared(const void* pointer) { return lockstep::detail::shared_offset(pointer); }
inline void* __cvta_shared_to_generic(size_t offset) { return lockstep::detail::shared_address(offset); }
