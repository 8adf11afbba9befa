#include "unloading.hpp"

#include <cstdlib>

#include "api.hpp"
#include "printing.hpp"

namespace lockstep::detail::runtime {
namespace {

std::atomic<bool> has_new_kernels{false};
std::atomic<bool> has_launched{false};
std::atomic<bool> is_exiting{false};

}  // namespace

void note_new_kernel() { has_new_kernels = true; }

// A kernel is removed by the same destructor at exit and at dlclose. Only exit calls this handler, and calls it first,
// since it is the later one to be registered.
void watch_for_exit() {
  if (!has_new_kernels.load(std::memory_order_relaxed) || !has_new_kernels.exchange(false)) return;
  if (std::atexit([] { is_exiting = true; }) != 0) throw std::bad_alloc();
  has_launched = true;
}

bool finish_launches_of(const Kernel& kernel) {
  if (is_exiting || in_host_function || running_kernel != nullptr) return false;
  if (has_launched && scheduler().wait_for_launches(kernel)) flush_device_output();
  return true;
}

}  // namespace lockstep::detail::runtime
