// Reading a control group's memory limit, from a made-up /proc and /sys.
#include <doctest/doctest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "backends/openmp/runtime/machine.hpp"

namespace fs = std::filesystem;

namespace {

struct Root {
  const std::string path = fs::temp_directory_path() / ("lockstep-cgroup-" + std::to_string(getpid()));
  ~Root() { fs::remove_all(path); }

  void write(const std::string& file, const std::string& text) const {
    fs::create_directories(fs::path(path + file).parent_path());
    std::ofstream(path + file) << text;
  }
  size_t limit() const { return lockstep::detail::runtime::memory_limit(path); }
};

}  // namespace

TEST_CASE_FIXTURE(Root, "version 2: the tightest limit above the process holds") {
  const size_t machine = limit();
  write("/proc/self/mountinfo", "30 23 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n");
  write("/proc/self/cgroup", "0::/slurm/job/step\n");
  write("/sys/fs/cgroup/slurm/job/step/memory.max", "max\n");
  CHECK(limit() == machine);
  write("/sys/fs/cgroup/slurm/job/memory.max", "7000000\n");
  write("/sys/fs/cgroup/slurm/memory.max", "9000000\n");
  write("/sys/fs/cgroup/slurm/other/memory.max", "1000\n");
  CHECK(limit() == 7000000);
}

TEST_CASE_FIXTURE(Root, "version 1, in a container that sees only its own group") {
  write("/proc/self/mountinfo",
        "31 23 0:27 /docker/a /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu\n"
        "32 23 0:28 /docker/a /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n");
  write("/proc/self/cgroup", "5:cpu:/docker/a\n4:memory:/docker/a\n");
  write("/sys/fs/cgroup/memory/memory.limit_in_bytes", "5000000\n");
  CHECK(limit() == 5000000);
}
