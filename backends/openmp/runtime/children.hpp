// Kernels that launch kernels.
#pragma once

#include "task.hpp"

namespace lockstep::detail::runtime {

// A file whose device code calls the runtime has been loaded.
void note_device_runtime();

// Whether a launch of the kernel needs with_descendants. Without that, the kernel's own launches fail.
bool is_parent(const Kernel& kernel);

// Takes a kernel's launch, and gives the task to submit to the stream, which lasts until all descendants have ended.
std::unique_ptr<Task> with_descendants(Stream& stream, std::unique_ptr<Task> launch);

}  // namespace lockstep::detail::runtime
