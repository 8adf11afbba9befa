// The kernels that a program has, and the limits on launching them.
#pragma once

#include <vector>

#include "task.hpp"

namespace lockstep::detail::runtime {

inline constexpr dim3 max_block{1024, 1024, 64};
inline constexpr dim3 max_grid{0x7fffffff, 65535, 65535};

// Several files may have one instance of a template, and so one stub. The first that is still there serves.
void add_kernel(const Kernel& kernel);
void remove_kernel(const Kernel& kernel);

// Null if no kernel has this stub.
const Kernel* find_kernel(const void* stub);

// Throws if the current device would refuse the launch.
const Kernel& launchable(const void* stub, dim3 grid, dim3 block, size_t shared_bytes, bool cooperative);

// A launch on the current device, with its own copy of the arguments.
class PackedLaunch {
  struct alignas(64) Line {
    char bytes[64];
  };
  std::vector<Line> arguments_;

 public:
  PackedLaunch(const Kernel& kernel, dim3 blocks, dim3 threads, void** arguments, size_t shared_bytes);
  PackedLaunch(PackedLaunch&&) = default;

  Grid grid;
};

// For a launch on the current device that is known to be within the limits.
std::unique_ptr<Task> make_kernel_task(const Kernel& kernel, dim3 grid, dim3 block, void** arguments,
                                       size_t shared_bytes);

// Undoes every cudaFuncSetAttribute on the device.
void reset_kernel_attributes(int device);

}  // namespace lockstep::detail::runtime
