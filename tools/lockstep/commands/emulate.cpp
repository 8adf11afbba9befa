// `emulate`, which runs a program with the emulator in the place of ROCm's HSA runtime.
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <system_error>

#include <lockstep/backend/name.hpp>

#include "commands.hpp"

namespace lockstep::detail::tool {
namespace {

namespace fs = std::filesystem;

// LD_PRELOAD cannot hold a path with a space or a colon, so such a file is named by a descriptor that stays open.
std::string name_for_preloading(const fs::path& library) {
  if (library.string().find_first_of(" :") == std::string::npos) return library;
  const int descriptor = ::open(library.c_str(), O_RDONLY);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category(), "cannot open '" + library.string() + "'");
  return "/proc/" + std::to_string(::getpid()) + "/fd/" + std::to_string(descriptor);
}

}  // namespace

void emulate_command(std::vector<std::string> command, std::optional<std::uint64_t> devices) {
  if (std::string(backend_name()) != "hip") {
    throw std::runtime_error(std::string("emulate needs the hip backend, and this build has ") + backend_name() +
                             "; use a build with -DBACKEND=hip");
  }
  const fs::path self = fs::canonical("/proc/self/exe");
  const fs::path library = self.parent_path().parent_path() / "lib/lockstep/emulator/libhsa-runtime64.so.1";
  if (!fs::exists(library)) {
    throw std::runtime_error("the emulator, '" + library.string() +
                             "', is missing; build Lockstep on x86-64 with ROCm's HSA and comgr headers installed");
  }
  if (command.empty()) throw std::runtime_error("emulate needs a program to run, as in `lockstep emulate ./app`");
  if (command[0] == "lockstep") command[0] = self;

  // Last, since a sanitizer's library must come first.
  const char* others = std::getenv("LD_PRELOAD");
  const std::string before = others != nullptr && *others != '\0' ? std::string(others) + ':' : "";
  ::setenv("LD_PRELOAD", (before + name_for_preloading(library)).c_str(), 1);
  if (devices) ::setenv("LOCKSTEP_DEVICES", std::to_string(*devices).c_str(), 1);

  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  ::execvp(arguments[0], arguments.data());
  throw std::system_error(errno, std::generic_category(), "cannot run '" + command[0] + "'");
}

}  // namespace lockstep::detail::tool
