// The checker's part in the calls of cuBLAS and its kin.
#pragma once

#include "backends/openmp/runtime/observer.hpp"

namespace lockstep::detail::checker {

// On the thread that makes the call.
std::unique_ptr<runtime::WorkWatch> watch_library_call(const char* name, int device);

}  // namespace lockstep::detail::checker
