// What the host's compiler and its flags mean for a file whose kernels are compiled with it, or by clang in its place.
#pragma once

#include "compile.hpp"

namespace lockstep::detail::driver {

bool is_clang(const std::string& compiler);

// The user's flags for `compiler`. Under nvcc those that relax arithmetic would not reach kernels, so they are left
// out. So are the options that the host's compiler has and `compiler` lacks, and -save-temps.
Words flags_for_kernels(const std::string& compiler, const Compilation& compilation);

// The header folders that `compiler` adds if it is a wrapper, such as mpicxx or Cray's CC.
Words wrapper_header_flags(const std::string& compiler);

}  // namespace lockstep::detail::driver
