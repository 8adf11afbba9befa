// Kernels that launch kernels, as both targets see them.
#pragma once

#include "modules.hpp"

namespace lockstep::detail::lower {

// Whether the module calls any function of backends/common/children/requests.hpp.
bool has_device_runtime(const Module& device);

// Whether this function reaches one of those by name.
bool reaches_device_runtime(Function& function);

// Whether it reaches a call through a pointer.
bool reaches_unknown_callee(Function& function);

struct LinkedKernel {
  Function* thread;
  uint64_t parameter_count, argument_bytes;
  bool is_parent;
};

// For a module that holds all the code that its kernels reach: its kernels in their order, or none if none is a parent.
SmallVector<LinkedKernel> find_linked_kernels(Module& device);

// Gives a stub to each kernel that only device code names. The result pairs the device's name for each kernel that it
// names and defines with that kernel's stub.
SmallVector<std::pair<Function*, Function*>> give_children_stubs(Module& host, Module& device);

}  // namespace lockstep::detail::lower
