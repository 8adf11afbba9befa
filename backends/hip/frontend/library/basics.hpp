// The types and the spellings that the library's parts share.
#pragma once

using uint16_t = __UINT16_TYPE__;
using uint32_t = __UINT32_TYPE__;
using uint64_t = __UINT64_TYPE__;
using size_t = __SIZE_TYPE__;

#define LOCKSTEP_IN_LDS __attribute__((address_space(3)))
#define LOCKSTEP_IN_CONSTANTS __attribute__((address_space(4)))
#define LOCKSTEP_IN_SCRATCH __attribute__((address_space(5)))
#define LOCKSTEP_SHARED static LOCKSTEP_IN_LDS __attribute__((loader_uninitialized))

// Only a cast of C's kind changes a pointer's address space.
template <class To, class From>
static To cast(From from) {
  return (To)from;  // NOLINT(performance-no-int-to-ptr)
}
