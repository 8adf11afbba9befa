// nvcc's command line.
#pragma once

#include "compile.hpp"

namespace lockstep::detail::driver {

// From the last step of a build back to the first.
enum class Goal { executable, library, device_link, object, image, preprocessed, dependencies };
enum class Language { cuda, hip, cpp, c, linker };

// A file, or a flag such as -lm whose place among the files matters.
struct Input {
  Language language;
  std::string word;
};

struct Options {
  Goal goal = Goal::executable;
  std::vector<Input> inputs;
  std::optional<std::string> output;
  std::optional<std::string> host_compiler;
  std::string image_extension;  // .ptx, .cubin or .fatbin
  bool names_language = false;  // -x
  std::string output_folder;
  Words standard, c_standard;
  Words flags;
  Words host_flags;                 // For compiling and linking.
  bool asks_host_compiler = false;  // One of those makes it print something and stop, whatever the files are.
  Words dependency_flags;
  KernelOptions kernels;
  std::string archiver = "ar";
  Words archiver_flags;
  bool is_dry_run = false;
  bool runs = false;  // -run
  Words run_arguments;
};

// Whether a name after -l means the backend's runtime, which is always linked.
bool is_runtime_library(const std::string& name);

// clang's flag for a value of -std.
std::string standard_flag(const std::string& value);

// By the extensions that nvcc knows, which include those of Windows.
inline bool is_object_file(std::string_view name) { return ends_with(name, ".o") || ends_with(name, ".obj"); }
inline bool is_archive_file(std::string_view name) { return ends_with(name, ".a") || ends_with(name, ".lib"); }

// Throws, naming the flag, for one that is unknown or lacks its value.
Options parse_options(const Words& arguments);

// If a flag about kernels, which a C++ compiler would not know, stands at `index`: records it, moves `index` to its
// last word, and gives true.
bool take_kernel_option(const Words& arguments, size_t& index, KernelOptions& kernels);

}  // namespace lockstep::detail::driver
