// The kernels that a program has, and the limits on launching them.
#pragma once

#include "grid.hpp"

namespace lockstep::detail::runtime {

inline constexpr dim3 max_block{1024, 1024, 64};
inline constexpr dim3 max_grid{0x7fffffff, 65535, 65535};

// Several files may have one instance of a template, and so one stub. The first that is still there serves.
void add_kernel(const Kernel& kernel);
void remove_kernel(const Kernel& kernel);

// Null if no kernel has this stub.
const Kernel* find_kernel(const void* stub);

// Undoes every cudaFuncSetAttribute on the device.
void reset_kernel_attributes(int device);

}  // namespace lockstep::detail::runtime
