// The checker as the runtime meets it: its start, the program's allocations, and the verdict at exit.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <thread>

#include "backends/common/frontend/check.hpp"
#include "backends/openmp/include/cuda_runtime_api.h"
#include "backends/openmp/runtime/lifetime.hpp"
#include "launch.hpp"
#include "work.hpp"

namespace lockstep::detail::checker {
namespace {

using runtime::MemoryKind;

int exit_status = 0;

bool passes_through(const Trace& trace, const char* function) {
  const std::vector<Frame> frames = frames_of(trace);
  return std::any_of(frames.begin(), frames.end(),
                     [&](const Frame& frame) { return frame.function.find(function) != std::string::npos; });
}

void report_leaks() {
  struct Leak {
    const Region* first;
    size_t count, bytes;
  };
  std::map<Trace, Leak> leaks;
  for (const Region* region : live_regions()) {
    if (region->is_shared() || region->space == Space::symbol) continue;
    Leak& leak = leaks.try_emplace(region->made_at, Leak{region, 0, 0}).first->second;
    ++leak.count;
    leak.bytes += region->capacity;
  }
  for (const auto& entry : leaks) {
    const Leak& leak = entry.second;
    // The library keeps its work space for as long as the process lives.
    if (passes_through(leak.first->made_at, "lockstep::detail::Scratch")) continue;
    const Space space = leak.first->space;
    report({Kind::leak, leak.first}, [&] {
      return Finding{std::to_string(leak.bytes) + " bytes" +
                         (leak.count > 1 ? " in " + std::to_string(leak.count) + " allocations" : "") +
                         " were never freed",
                     {{leak.first->made_at, space == Space::heap ? "in a kernel" : "on the host"}},
                     leak.first->describe(),
                     space == Space::heap     ? "call free or delete in a kernel"
                     : space == Space::pinned ? "call cudaFreeHost"
                                              : "call cudaFree"};
    });
  }
}

class Checker final : public runtime::Observer {
 public:
  char* allocate(size_t bytes, MemoryKind kind, runtime::Home home) override {
    const Space space = kind == MemoryKind::device    ? Space::device
                        : kind == MemoryKind::managed ? Space::managed
                                                      : Space::pinned;
    Region* const region = allocate_region(bytes, space, trace_of_caller());
    if (region == nullptr) return nullptr;
    if (space == Space::device) region->set_home(home);
    return region->begin;
  }

  char* allocate_copy(const void* variable, size_t bytes, int device) override {
    const Unwatched unwatched;
    Region* const region = allocate_region(bytes, Space::symbol, {});
    if (region == nullptr) return nullptr;
    region->name = name_of_symbol(variable);
    region->is_all_written = true;
    region->set_home({device});
    return region->begin;
  }

  bool free(const void* begin) override {
    if (!arena.holds(begin)) return false;
    Region* const region = arena.owner(begin);
    if (region != nullptr && region->begin == begin) free_region(*region, trace_of_caller());
    return true;
  }

  std::function<void()> prepare_free(const void* begin) override {
    if (!arena.holds(begin)) return [] {};
    return [region = arena.owner(begin), freed_at = trace_of_caller()] { free_region(*region, freed_at); };
  }

  void note_variable(const DeviceVariable& variable) override { name_symbol(variable); }

  bool is_shared(const void* address) override {
    const Region* const region = arena.holds(address) ? arena.owner(address) : nullptr;
    return region != nullptr && region->is_shared();
  }

  void check_freed(const void* begin) override {
    const Region* const region = arena.holds(begin) ? arena.owner(begin) : nullptr;
    // Destructors often run after a reset, and ignore the error.
    if (region == nullptr || !region->is_freed || passes_through(region->freed_at, "cudaDeviceReset")) return;
    const Trace trace = trace_of_caller();
    report({Kind::use_after_free, begin}, [&] {
      return Finding{
          "memory is freed a second time", {{trace, "on the host"}}, region->describe(), "free each allocation once"};
    });
  }

  void note_written(const void* begin, size_t bytes) override {
    const Region* const region = arena.holds(begin) ? arena.owner(begin) : nullptr;
    if (region == nullptr || region->is_all_written || !region->holds(begin, bytes)) return;
    region->note_written(static_cast<const char*>(begin) - region->begin, bytes);
  }

  void check_copied(const void* begin, size_t bytes) override {
    const Region* const region = arena.holds(begin) ? arena.owner(begin) : nullptr;
    if (region == nullptr || region->holds(begin, bytes)) return;
    const Trace trace = trace_of_caller();
    report({region->is_freed ? Kind::use_after_free : Kind::out_of_bounds, begin}, [&] {
      return Finding{
          "copy or memset of " + std::to_string(bytes) + " bytes",
          {{trace, "on the host"}},
          describe_address(*region, begin),
          region->is_freed ? "free the memory only after its last use" : "check the size against the allocation's"};
    });
  }

  std::unique_ptr<runtime::Watch> watch(const Grid& grid) override {
    if (grid.kernel->is_checked) return std::make_unique<Launch>(grid);
    assume_arguments_written(grid);
    return nullptr;
  }

  std::unique_ptr<runtime::WorkWatch> watch_work(const char* name, int device) override {
    return watch_library_call(name, device);
  }

  void note_failed_launch(const Kernel& kernel, cudaError_t error) override {
    const std::lock_guard lock(mutex_);
    FailedLaunch& failed = unseen_[std::this_thread::get_id()][trace_of_caller()];
    failed = {short_name(kernel), error, failed.times + 1};
  }

  void note_error_seen() override {
    const std::lock_guard lock(mutex_);
    unseen_.erase(std::this_thread::get_id());
  }

  void finish() override {
    for (const auto& [thread, launches] : unseen_) {
      for (const auto& entry : launches) report_unseen(entry.first, entry.second);
    }
    report_leaks();
    if (!summarise() || exit_status != 0) return;
    std::fflush(nullptr);
    _exit(1);
  }

 private:
  struct FailedLaunch {
    std::string kernel;
    cudaError_t error = cudaSuccess;
    uint64_t times = 0;
  };

  static void report_unseen(const Trace& trace, const FailedLaunch& failed) {
    const auto describe = [&] {
      return Finding{
          std::string("a launch failed with ") + cudaGetErrorName(failed.error) + ", and the program never looked",
          {{trace, "kernel '" + failed.kernel + "'"}},
          "",
          "call cudaGetLastError() after the launch; check the sizes of its grid, block and shared memory"};
    };
    report({Kind::launch_error, &failed}, describe, failed.times);
  }

  std::mutex mutex_;
  std::map<std::thread::id, std::map<Trace, FailedLaunch>> unseen_;
};

}  // namespace

// Each checked file calls this before its globals are made.
extern "C" void lockstep_checked___tsan_init() {
  if (runtime::observer != nullptr) return;
  if (!open_stamps() || !open_arena()) {
    std::fputs("lockstep: --check reserves terabytes of addresses, and the system refuses. Lift `ulimit -v`.\n",
               stderr);
    _exit(1);
  }
  runtime::observer = &immortal<Checker>();
  on_exit([](int status, void*) { exit_status = status & 0xff; }, nullptr);
}

}  // namespace lockstep::detail::checker
