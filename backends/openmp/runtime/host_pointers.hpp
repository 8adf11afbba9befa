// Makes a kernel that follows a plain host pointer fail, as it would on most GPUs.
//
// A kernel may be given such a pointer and never use it, so the launch goes ahead with one that no access survives.
#pragma once

#include <string>

#include "grid.hpp"

namespace lockstep::detail::runtime {

// LOCKSTEP_HOST_POINTERS. The first call ends the process if that is neither 0 nor 1.
bool allows_host_pointers();

bool is_host_pointer(const void* pointer);

// Spoils each host pointer among the packed arguments that the kernel may follow.
void spoil_host_pointers(const Kernel& kernel, char* arguments);

// For a launch that has made an invalid access: which of its pointers lead to no allocation, and what to do. Empty if
// none is to blame.
std::string blame_pointers(const Grid& grid);

}  // namespace lockstep::detail::runtime
