// NVRTC's options.
#pragma once

#include "compile.hpp"

namespace lockstep::detail::driver {

struct RuntimeOptions {
  KernelOptions kernels;
  Words flags;   // As clang spells them.
  Words macros;  // -DNAME=VALUE and -UNAME, in their order.
  Words header_folders;
  std::string form = "ptx";
  bool searches_source_folder = true;
  bool uses_cache = true;
};

// `program` is what the running program was built with. Throws Refused for an option that is unknown or wrong.
RuntimeOptions parse_runtime_options(const KernelOptions& program, const Words& given);

}  // namespace lockstep::detail::driver
