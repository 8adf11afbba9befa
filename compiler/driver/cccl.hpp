// Which copy of Thrust, CUB and libcu++ a file gets, and for which target and standard.
#pragma once

#include <functional>

#include "compile.hpp"
#include "not_offered.hpp"

namespace lockstep::detail::driver {

// Whether the install was built with a copy, and that is still there.
bool has_cccl(const Toolchain& toolchain);

// Whether that copy is of version 3 or later, by the test that cuda_runtime_api.h makes.
bool has_cccl_3(const Toolchain& toolchain);

// Flags for the install's copy, to go after the user's. There are none if those name a copy themselves.
Words cccl_flags(const Toolchain& toolchain, const Words& user_flags);

// For targets from sm_90 on, CCCL uses clusters and bulk copies in places, which hip and omp do not offer.
struct TargetTooNew {};

// Throws TargetTooNew if the target is such a one, and the compiler's first error lies in CCCL.
void require_target_for_cccl(const KernelOptions& kernels, const CompilerOutcome& outcome);

// CCCL 3 needs C++17, and many builds that were written for its forerunners ask for less.
struct StandardTooOld {};

// Whether the flags ask for less, and the compiler's first error lies in CCCL.
bool needs_newer_standard(const Words& flags, const CompilerOutcome& outcome);

// Says that the file has been compiled with this flag, which goes after the user's.
inline constexpr char standard_for_cccl[] = "-std=gnu++17";
void note_newer_standard(const Compilation& compilation);

// If `compile` throws either of those, compiles the file for sm_80 or as C++17.
void compile_as_cccl_needs(const Toolchain& toolchain, const Compilation& compilation,
                           const std::function<void(const Toolchain&, const Compilation&)>& compile);

}  // namespace lockstep::detail::driver
