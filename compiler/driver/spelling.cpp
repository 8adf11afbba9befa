#include "spelling.hpp"

#include <algorithm>

#include "cursor.hpp"

namespace lockstep::detail::driver {
namespace {

Words preprocessor_flags(const Words& flags) {
  Words kept;
  for (size_t i = 0; i < flags.size(); ++i) {
    Cursor cursor(flags, i);
    if (cursor.with_joined_value("-isystem") || cursor.with_joined_value("-I")) {
      for (const std::string& folder : split(cursor.value, ",")) kept += {"-I", folder};
    } else if (cursor.with_value({"-include"})) {
      kept += {"-include", cursor.value};
    } else if (cursor.with_joined_value("-D")) {
      for (const std::string& macro : split(cursor.value, ",")) kept += {"-D", macro};
    } else if (cursor.with_joined_value("-U")) {
      kept += {"-U", cursor.value};
    }
  }
  return kept;
}

// Without the system's headers this takes milliseconds. Errors that come of their absence do not stop the listing.
std::string list_headers(const Toolchain& toolchain, const std::string& source, const Words& flags) {
  const TemporaryFolder folder;
  std::filesystem::create_directory(folder.file("hip"));
  write_file(folder.file("hip/hip_runtime.h"), "");
  write_file(folder.file("cuda_runtime.h"), "");
  const std::string listing = folder.file("listing");
  write_file(listing, "");
  Words definitions;
  std::copy_if(toolchain.header_flags.begin(), toolchain.header_flags.end(), std::back_inserter(definitions),
               [](const auto& flag) { return starts_with(flag, "-D"); });
  run_into(Words{toolchain.host_compiler, "-nostdinc", "-I", folder.file(""), "-D__CUDACC__", "-D__NVCC__"} +
               definitions + preprocessor_flags(flags) + Words{"-M", "-MG", "-MF", listing, "-x", "c++", source},
           folder.file("log"));
  return read_file(listing);
}

}  // namespace

bool includes_rocm_device_code(const Toolchain& toolchain, const std::string& source, const Words& flags) {
  const std::string headers = list_headers(toolchain, source, flags);
  const Words names = split(
      "hip/hip_runtime.h hip/hip_fp16.h hip/hip_bf16.h hip/hip_cooperative_groups.h rocprim/ hipcub/ rocwmma/ "
      "rocrand_kernel.h hiprand_kernel.h",
      " ");
  return std::any_of(names.begin(), names.end(),
                     [&](const auto& name) { return headers.find(name) != std::string::npos; });
}

bool includes_hip_runtime(const Toolchain& toolchain, const std::string& source, const Words& flags) {
  const std::string headers = list_headers(toolchain, source, flags);
  return headers.find("/hip/hip_runtime.h") != std::string::npos &&
         headers.find("/cuda_runtime.h") == std::string::npos;
}

}  // namespace lockstep::detail::driver
