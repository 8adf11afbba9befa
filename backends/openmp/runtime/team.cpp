#include "team.hpp"

#include <link.h>
#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>

// The header alone does not tell: g++ finds LLVM's in a conda environment that has both.
#if defined(__clang__) && defined(KMP_VERSION_MAJOR)
#define LOCKSTEP_LLVM_OPENMP
#endif

// Only LLVM's library and Intel's have this. A program may put either in the place of GNU's.
// NOLINTNEXTLINE(readability-identifier-naming, bugprone-reserved-identifier)
extern "C" __attribute__((weak)) void __kmpc_end(void* place);

namespace lockstep::detail::runtime {
namespace {

constexpr size_t spare_stack_bytes = size_t{4} << 20;

size_t thread_local_bytes() {
  size_t total = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* module, size_t, void* sum) {
        for (int i = 0; i < module->dlpi_phnum; ++i) {
          if (module->dlpi_phdr[i].p_type == PT_TLS) *static_cast<size_t*>(sum) += module->dlpi_phdr[i].p_memsz;
        }
        return 0;
      },
      &total);
  return total;
}

void make_room_for_thread_locals() {
  const size_t needed = thread_local_bytes();
  if (needed < spare_stack_bytes / 4) return;
  pthread_attr_t attributes;
  size_t stack_bytes = 0;
  if (pthread_getattr_default_np(&attributes) != 0) return;
  pthread_attr_getstacksize(&attributes, &stack_bytes);
  pthread_attr_setstacksize(&attributes, std::max(stack_bytes, needed + spare_stack_bytes));
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
#ifdef LOCKSTEP_LLVM_OPENMP  // LLVM's runtime chooses its own size.
  kmp_set_stacksize_s(std::max(kmp_get_stacksize_s(), needed + spare_stack_bytes));
#endif
}

}  // namespace

unsigned core_count() {
  static const unsigned count = omp_get_num_procs();
  return count;
}

// omp_get_max_threads would tell what the program has set for its own regions.
unsigned team_size() {
  static const unsigned size = [] {
    const long cores = core_count();
    const char* setting = std::getenv("OMP_NUM_THREADS");
    const long asked = setting != nullptr ? std::strtol(setting, nullptr, 10) : 0;
    return static_cast<unsigned>(std::min<long>(asked > 0 ? asked : cores, omp_get_thread_limit()));
  }();
  return size;
}

void run_team(unsigned size, std::promise<void>& formed, const std::function<void(unsigned)>& member) {
  std::atomic<int> arrived{0};
  const std::function<void()> join = [&] {
    const int number = omp_get_thread_num(), count = omp_get_num_threads();
    if (++arrived == count) formed.set_value();
    member(number);
  };
  // The host device shares the address space, so nothing needs mapping.
  const auto address = reinterpret_cast<uintptr_t>(&join);
#pragma omp target device(omp_get_initial_device()) firstprivate(address, size)
  {
    omp_set_dynamic(0);
#pragma omp parallel num_threads(size)
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    (*reinterpret_cast<const std::function<void()>*>(address))();
  }
}

bool may_end_team_at_exit() { return __kmpc_end == nullptr; }

std::thread start_thread(std::function<void()> function) {
  make_room_for_thread_locals();
  return std::thread(std::move(function));
}

}  // namespace lockstep::detail::runtime
