#include "places.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <map>
#include <mutex>
#include <sstream>

namespace lockstep::detail {
namespace {

std::string output_of(std::vector<std::string> command) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return "";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  std::vector<char*> words(command.size() + 1);
  std::transform(command.begin(), command.end(), words.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  const bool started = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string output;
  char piece[4096];
  for (ssize_t count = 0; (count = read(ends[0], piece, sizeof piece)) != 0;) {
    if (count < 0 && errno != EINTR) break;
    if (count > 0) output.append(piece, count);
  }
  close(ends[0]);
  if (started) waitpid(child, nullptr, 0);
  return output;
}

// A place in a program or a shared library.
struct Offset {
  std::string file;
  std::string number;
};

Offset offset_of(const void* return_address) {
  Dl_info information{};
  link_map* module = nullptr;
  if (dladdr1(return_address, &information, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) return {};
  std::ostringstream number;
  number << "0x" << std::hex << reinterpret_cast<uintptr_t>(return_address) - 1 - module->l_addr;
  return {*module->l_name != '\0' ? module->l_name : "/proc/" + std::to_string(getpid()) + "/exe", number.str()};
}

std::vector<Frame> look_up(const void* return_address) {
  const Offset offset = offset_of(return_address);
  std::vector<Frame> frames;
  for (const char* program : {"addr2line", "llvm-addr2line"}) {
    if (offset.file.empty() || !frames.empty()) break;
    std::istringstream lines(output_of({program, "-f", "-i", "-C", "-e", offset.file, offset.number}));
    for (Frame frame; std::getline(lines, frame.function) && std::getline(lines, frame.line);) {
      frame.line = frame.line.substr(0, frame.line.rfind(" (discriminator "));
      if (frame.line.empty() || frame.line.front() == '?' || frame.line.back() == '?') frame.line.clear();
      frames.push_back(frame);
    }
  }
  return frames;
}

const std::vector<Frame>& frames_at(const void* return_address) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  // Never destroyed, since the destructors of a program's globals may still launch kernels.
  static auto& known = *new std::map<const void*, std::vector<Frame>>;
  const auto [entry, is_new] = known.try_emplace(return_address);
  if (is_new) entry->second = look_up(return_address);
  return entry->second;
}

bool lies_in(const Frame& frame, std::initializer_list<const char*> folders) {
  return std::any_of(folders.begin(), folders.end(),
                     [&](const char* folder) { return frame.line.find(folder) != std::string::npos; });
}

bool lies_in_cub_or_thrust(const Frame& frame) {
  return (lies_in(frame, {"/cub/"}) && lies_in(frame, {".cuh:"})) ||
         (lies_in(frame, {"/thrust/"}) && lies_in(frame, {".h:", ".inl:"}));
}

// Lockstep's own, the C and C++ libraries' and libcu++'s.
bool lies_in_backend(const Frame& frame) {
  return !lies_in_cub_or_thrust(frame) && lies_in(frame, {"/backends/openmp/",
                                                          "/backends/common/",
                                                          "/backends/hip/",
                                                          "/generated/lockstep/",
                                                          "/cuda_runtime.h:",
                                                          "/include/hip/",
                                                          "/include/c++/",
                                                          "/usr/include/",
                                                          "/sysdeps/",
                                                          "csu/libc-start.c:",
                                                          "nptl/pthread_create.c:",
                                                          "/cccl/cuda/",
                                                          "/cuda/std/",
                                                          "/cuda/__",
                                                          "/libraries/common/",
                                                          "/libraries/cublas/",
                                                          "/libraries/cublasLt/",
                                                          "/libraries/cufft/",
                                                          "/libraries/curand/",
                                                          "/libraries/cusolver/",
                                                          "/libraries/cusparse/",
                                                          "/libraries/nccl/"});
}

}  // namespace

Trace trace_of_caller() {
  constexpr int depth = 20;
  void* addresses[depth];
  Trace trace(addresses, addresses + backtrace(addresses, depth));
  return trace;
}

std::vector<Frame> frames_of(const Trace& trace) {
  std::vector<Frame> frames;
  for (const void* address : trace) frames.insert(frames.end(), frames_at(address).begin(), frames_at(address).end());
  return frames;
}

bool is_in_cub_or_thrust(const void* return_address) {
  for (const Frame& frame : frames_at(return_address)) {
    if (!frame.line.empty() && !lies_in_backend(frame)) return lies_in_cub_or_thrust(frame);
  }
  return false;
}

std::string place_of(const Trace& trace) {
  std::string in_library, in_backend;
  for (const void* address : trace) {
    for (const Frame& frame : frames_at(address)) {
      if (frame.line.empty()) continue;
      if (lies_in_backend(frame)) {
        if (in_backend.empty()) in_backend = frame.line;
      } else if (lies_in(frame, {"/include/lockstep/"}) || lies_in_cub_or_thrust(frame) ||
                 frame.function.rfind("lockstep::malloc", 0) == 0) {
        if (in_library.empty()) in_library = frame.line;
      } else {
        return frame.line;
      }
    }
  }
  if (!in_library.empty() || !in_backend.empty()) return in_library.empty() ? in_backend : in_library;
  if (trace.empty()) return "an unknown line";
  return "address " + offset_of(trace.front()).number + " (lines need addr2line, and a program that is not stripped)";
}

}  // namespace lockstep::detail
