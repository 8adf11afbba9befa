// For the PTX reader: the functions that a module may declare and call without defining them.
#pragma once

#include <assert.h>
#include <stdlib.h>

#include "library.hpp"

extern "C" int lockstep_print_packed(const char* format, const char* arguments);

namespace lockstep {
namespace detail {
namespace ptx {

// A function named system_x is the function x.
LOCKSTEP_PTX(int, system_vprintf, const char* format, const char* arguments) {
  return lockstep_print_packed(format, arguments);
}
LOCKSTEP_PTX(void*, system_malloc, size_t bytes) { return malloc(bytes); }
LOCKSTEP_PTX(void, system_free, void* pointer) { free(pointer); }
// NOLINTNEXTLINE(bugprone-reserved-identifier): the name is CUDA's.
LOCKSTEP_PTX(void, system___assertfail, const char* condition, const char* file, unsigned line, const char* function,
             size_t /*character_bytes*/) {
  __assert_fail(condition, file, line, function);
}

}  // namespace ptx
}  // namespace detail
}  // namespace lockstep
