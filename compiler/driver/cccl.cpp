#include "cccl.hpp"

namespace lockstep::detail::driver {

// Order alone would not do: a compiler searches /usr/include last, wherever a command line names it.
Words cccl_flags(const Toolchain& toolchain, const Words& user_flags) {
  if (toolchain.cccl_folder.empty()) return {};
  for (size_t i = 0; i < user_flags.size(); ++i) {
    for (const std::string_view flag : {"-I", "-isystem"}) {
      if (!starts_with(user_flags[i], flag)) continue;
      const bool is_joined = user_flags[i] != flag || i + 1 == user_flags.size();
      const std::filesystem::path folder = is_joined ? user_flags[i].substr(flag.size()) : user_flags[i + 1];
      std::error_code error;
      if (exists(folder / "thrust/version.h", error) && exists(folder / "cuda/atomic", error)) return {};
    }
  }
  return {"-isystem", toolchain.cccl_folder};
}

}  // namespace lockstep::detail::driver
