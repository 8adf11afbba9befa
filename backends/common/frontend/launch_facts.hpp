// What only the runtime can tell a kernel about its launch.
#pragma once

#include "builtins.hpp"

namespace lockstep {
namespace detail {

unsigned multiprocessor_count() LOCKSTEP_NAMED(multiprocessor_count) __attribute__((const));
unsigned static_shared_bytes() LOCKSTEP_NAMED(static_shared_bytes) __attribute__((const));
unsigned dynamic_shared_bytes() LOCKSTEP_NAMED(dynamic_shared_bytes) __attribute__((const));

}  // namespace detail
}  // namespace lockstep
