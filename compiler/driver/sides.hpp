// Runs the front end for the two sides of a .cu file at once.
#pragma once

#include "compile.hpp"
#include "not_offered.hpp"

namespace lockstep::detail::driver {

struct Side {
  std::string name;
  std::string module;      // Where its IR goes.
  Words command;           // clang with its flags, and no file.
  bool is_paired = false;  // The other side gives its share of the warnings.
};

struct Sides {
  Side host, device;
};

// What follows the user's flags on both sides.
Words flags_for_sides(const Toolchain& toolchain, const Words& given);

// The include folders, nvcc's macros, and the header that every file begins with.
Words header_flags_for_sides(const Toolchain& toolchain, const Compilation& compilation,
                             const std::string& first_header);

Side host_side(const Compilation& compilation, const Words& clang, const Words& flags, const TemporaryFolder& folder);
Side device_side(const Compilation& compilation, const Words& clang, const Words& flags, const TemporaryFolder& folder);

inline Words contraction_flags(const KernelOptions& kernels) {
  return {kernels.contract ? "-ffp-contract=fast-honor-pragmas" : "-ffp-contract=off"};
}

// For the runs of clang that follow the front end's.
Words without_forced_headers(const Words& flags);
Words pass_plugin_flags(const std::string& plugin, const Words& options);

// Writes the side's module or, with -E, the file `text`.
CompilerOutcome compile_side(const Toolchain& toolchain, const Compilation& compilation, const Side& side,
                             const Words& dependency_flags, const std::string& text);

// Writes both modules or, with -E, the host's text. The dependencies are those of both sides. A fault that both sides
// have is reported once.
void compile_sides(const Toolchain& toolchain, const Compilation& compilation, Side host, Side device);

}  // namespace lockstep::detail::driver
