// Tells HIP source from CUDA source, and from plain C++.
#pragma once

#include "toolchain.hpp"

namespace lockstep::detail::driver {

// Whether the file includes <hip/hip_runtime.h> and not <cuda_runtime.h>. A file written for both compilers, which
// chooses by their macros, counts as CUDA. Of `flags`, only those for the preprocessor matter.
bool includes_hip_runtime(const Toolchain& toolchain, const std::string& source, const Words& flags);

// Whether it includes a header that only ROCm's compiler can read, beside CUDA's or not.
bool includes_rocm_device_code(const Toolchain& toolchain, const std::string& source, const Words& flags);

}  // namespace lockstep::detail::driver
