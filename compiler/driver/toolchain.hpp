// How this install's backend compiles and links, as CMake wrote it to lib/lockstep/toolchain.conf.
#pragma once

#include <map>

#include "system.hpp"

namespace lockstep::detail::driver {

enum class Style { nvcc, clang_hip, host };

struct Toolchain {
  std::string backend;
  std::string version;
  Style style = Style::host;
  std::string host_compiler;
  std::string device_compiler;
  Words host_flags;
  Words device_flags;
  Words architecture_flags;
  Words header_flags;  // Folders and macros, for every language. Before the user's, which may name a CUDA Toolkit.
  Words link_flags;
  // NVIDIA's libraries on hip and omp: what stands for each name after -l, and how their own names begin.
  std::map<std::string, Words> library_flags;
  Words library_prefixes;
  std::string record_flag, record_library;
  std::string toolkit;      // A folder laid out as the CUDA Toolkit is, on hip and omp.
  std::string cccl_folder;  // It leads to CCCL, if that was found.

  // The OpenMP library of the clang that compiles kernels, where it is not the host compiler's.
  std::string clang_openmp;
  std::string clang_openmp_headers;

  // The clang that runs Lockstep's own front end and passes. hip may have none.
  std::string own_compiler;
  std::filesystem::path plugin_folder;
  std::filesystem::path backends_folder;  // All the headers that it reads of Lockstep's lie below this.

  // On omp.
  std::string default_engine;

  // On hip, for Lockstep's own compiler.
  Words own_flags;
  std::string amd_linker, code_object_version;
  std::filesystem::path rocm_bitcode_folder, hip_frontend_folder;
};

// Reads the file that belongs to the running executable.
Toolchain load_toolchain();

}  // namespace lockstep::detail::driver
