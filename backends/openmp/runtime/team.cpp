#include "team.hpp"

#include <link.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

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
}

void run_in_region(unsigned size, const Member& member) {
  // The host device shares the address space, so nothing needs mapping.
  const auto address = reinterpret_cast<uintptr_t>(&member);
#pragma omp target device(omp_get_initial_device()) firstprivate(address, size)
  {
    omp_set_dynamic(0);
#pragma omp parallel num_threads(size)
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    (*reinterpret_cast<const Member*>(address))(omp_get_thread_num());
  }
}

// Each member's CPUs, as OMP_PLACES and OMP_PROC_BIND ask. With no binding, each set is empty.
std::vector<cpu_set_t> places_of_team(unsigned size) {
  std::vector<cpu_set_t> sets(size);
  const omp_proc_bind_t binding = omp_get_proc_bind();
  const unsigned count = binding == omp_proc_bind_false ? 0 : omp_get_num_places();
  for (unsigned member = 0; member < size && count != 0; ++member) {
    const int place = static_cast<int>(binding == omp_proc_bind_spread ? member * count / size : member % count);
    std::vector<int> cpus(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, cpus.data());
    for (const int cpu : cpus) CPU_SET(cpu, &sets[member]);
  }
  return sets;
}

void run_on_threads(const std::vector<cpu_set_t>& places, const Member& member) {
  const auto run = [&](unsigned number) {
    if (CPU_COUNT(&places[number]) != 0) sched_setaffinity(0, sizeof(cpu_set_t), &places[number]);
    member(number);
  };
  std::vector<std::thread> others;
  for (unsigned number = 1; number < places.size(); ++number) others.emplace_back(run, number);
  run(0);
  for (std::thread& other : others) other.join();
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

// LLVM's library crashes if the process ends while any team stands, and it may be finalised before this one. So there
// the workers are plain threads, and it only tells their places.
std::function<void()> plan_team(unsigned size, const Member& member) {
  if (__kmpc_end == nullptr) return [=] { run_in_region(size, member); };
  return [member, places = places_of_team(size)] { run_on_threads(places, member); };
}

std::thread start_thread(std::function<void()> function) {
  make_room_for_thread_locals();
  return std::thread(std::move(function));
}

}  // namespace lockstep::detail::runtime
