#include "compiler.hpp"

#include <dlfcn.h>
#include <link.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>
#include <filesystem>
#include <lockstep/backend/name.hpp>

#include "calls.hpp"
#include "temporary_file.hpp"

namespace lockstep::detail::runtime {
namespace {

namespace fs = std::filesystem;
using requests::Outcome;
using requests::Texts;

// The place of the file that holds this code, the folders in which that file looks for libraries, and those of PATH.
// On omp the first always serves. On hip this code may be part of the program.
std::vector<fs::path> places_near_compiler() {
  Dl_info symbol{};
  link_map* file = nullptr;
  dladdr1(reinterpret_cast<void*>(&places_near_compiler), &symbol, reinterpret_cast<void**>(&file), RTLD_DL_LINKMAP);
  std::vector<fs::path> places{file->l_name[0] != '\0' ? file->l_name : "/proc/self/exe"};

  Dl_serinfo size{};
  dlinfo(file, RTLD_DI_SERINFOSIZE, &size);
  std::vector<Dl_serinfo> list(size.dls_size / sizeof size + 1, size);
  dlinfo(file, RTLD_DI_SERINFO, list.data());
  const Dl_serpath* folders = list[0].dls_serpath;
  for (unsigned i = 0; i < size.dls_cnt; ++i) places.emplace_back(folders[i].dls_name);

  const char* path = std::getenv("PATH");
  std::istringstream programs(path != nullptr ? path : "");
  for (std::string folder; std::getline(programs, folder, ':');) places.emplace_back(folder);
  return places;
}

// Every part of a build folder or an install lies below the folder that has bin/lockstep-cc.
std::string find_compiler() {
  const std::string identity = std::string("\nbackend=") + backend_name() + "\nversion=" LOCKSTEP_VERSION "\n";
  for (const fs::path& place : places_near_compiler()) {
    std::error_code error;
    for (fs::path top = fs::canonical(place, error); top.has_relative_path(); top = top.parent_path()) {
      // Anyone could put a program below a folder such as /tmp.
      if ((fs::status(top, error).permissions() & fs::perms::sticky_bit) != fs::perms::none) break;
      if (contents_of(top / "lib/lockstep/toolchain.conf").find(identity) != std::string::npos)
        return top / "bin/lockstep-cc";
    }
  }
  return "";
}

// The exit status is not used, since a program may ignore or reap its children.
int run_compiler(const Texts& command, const std::string& messages) {
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, messages.c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  sigset_t signals;
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGCHLD);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  pid_t child = 0;
  const int error = posix_spawn(&child, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  while (error == 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
  return error;
}

}  // namespace

Reply ask_compiler(requests::Request request, const Texts& inputs, std::string& log) try {
  // A static's guard would be held while this waits for the loader's lock, whose holder may be on its way here.
  const std::string compiler = find_compiler();
  const TemporaryFile question(requests::pack({std::string(1, static_cast<char>(request))}) + requests::pack(inputs));
  const TemporaryFile answer, messages;
  Texts command = flags_of_program(request);
  command.insert(command.begin(), {compiler, "--answer", question.path(), answer.path()});
  if (run_compiler(command, messages.path()) != 0) {
    log += std::string("error: cannot run the lockstep-cc of Lockstep " LOCKSTEP_VERSION " for ") + backend_name() +
           ". Put its folder on PATH\n";
    throw Failure{cudaErrorJitCompilerNotFound};
  }
  log += contents_of(messages.path());
  Texts reply = requests::unpack(contents_of(answer.path()));
  if (reply.empty()) return {Outcome::failed, {}};
  const auto outcome = static_cast<Outcome>(reply[0][0]);
  reply.erase(reply.begin());
  return {outcome, std::move(reply)};
} catch (const std::system_error& error) {
  log += std::string("error: ") + error.what() + '\n';
  throw Failure{cudaErrorOperatingSystem};
}

Texts compile_images(requests::Request request, const Texts& images, std::string& log) {
  Reply reply = ask_compiler(request, images, log);
  require(reply.outcome != Outcome::invalid_image, cudaErrorInvalidKernelImage);
  require(reply.outcome != Outcome::foreign_image, cudaErrorNoKernelImageForDevice);
  require(reply.outcome == Outcome::done, cudaErrorInvalidPtx);
  return std::move(reply.outputs);
}

}  // namespace lockstep::detail::runtime
