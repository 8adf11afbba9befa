#include "copies.hpp"

#include <hsa_ext_amd.h>

#include <algorithm>
#include <list>
#include <map>
#include <mutex>
#include <thread>

#include "memory.hpp"
#include "signals.hpp"

namespace lockstep::emulator {
namespace {

class Engines {
 public:
  Engines() {
    std::thread([this] { serve(); }).detach();
  }

  void add(Transfer transfer) {
    {
      const std::lock_guard lock(mutex_);
      routes_[transfer.route].push_back(std::move(transfer));
    }
    wake_sleepers();
  }

 private:
  // ROCm uses a signal again soon after it has reached 0, so a dependency that was once met is forgotten.
  static bool is_ready(Transfer& transfer) {
    std::vector<hsa_signal_t>& signals = transfer.dependencies;
    const auto is_met = [](hsa_signal_t signal) { return value_of(signal) == 0; };
    signals.erase(std::remove_if(signals.begin(), signals.end(), is_met), signals.end());
    return signals.empty();
  }

  bool take_ready(std::list<Transfer>& ready) {
    const std::lock_guard lock(mutex_);
    for (auto& [route, transfers] : routes_) {
      for (auto transfer = transfers.begin(); transfer != transfers.end();) {
        const auto current = transfer++;
        if (is_ready(*current))
          ready.splice(ready.end(), transfers, current);
        else if (route.first)
          break;
      }
    }
    return !ready.empty();
  }

  [[noreturn]] void serve() {
    for (;;) {
      std::list<Transfer> ready;
      sleep_until([&] { return take_ready(ready); });
      for (const Transfer& transfer : ready) {
        const uint64_t start = timestamp();
        transfer.work();
        complete(transfer.completion, start);
      }
    }
  }

  std::mutex mutex_;
  std::map<decltype(Transfer::route), std::list<Transfer>> routes_;
};

char* row_of(const hsa_pitched_ptr_t& box, const hsa_dim3_t& corner, size_t y, size_t z) {
  return static_cast<char*>(without_alias(box.base)) + corner.x + (corner.y + y) * box.pitch +
         (corner.z + z) * box.slice;
}

}  // namespace

void submit(Transfer transfer) { the<Engines>().add(std::move(transfer)); }

hsa_status_t submit_copy(void* destination, hsa_agent_t to, const void* source, hsa_agent_t from, size_t bytes,
                         std::vector<hsa_signal_t> dependencies, hsa_signal_t completion) {
  if (!destination || !source) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  submit({{&agent_of(from), &agent_of(to)}, std::move(dependencies), completion, [=] {
            std::memmove(without_alias(destination), without_alias(source), bytes);
          }});
  return HSA_STATUS_SUCCESS;
}

}  // namespace lockstep::emulator

using namespace lockstep::emulator;

hsa_status_t hsa_memory_copy(void* dst, const void* src, size_t size) {
  if (!dst || !src) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  std::memmove(without_alias(dst), without_alias(src), size);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_async_copy(void* dst, hsa_agent_t dst_agent, const void* src, hsa_agent_t src_agent,
                                       size_t size, uint32_t num_dep_signals, const hsa_signal_t* dep_signals,
                                       hsa_signal_t completion_signal) {
  return submit_copy(dst, dst_agent, src, src_agent, size, {dep_signals, dep_signals + num_dep_signals},
                     completion_signal);
}

hsa_status_t hsa_amd_memory_async_copy_rect(const hsa_pitched_ptr_t* dst, const hsa_dim3_t* dst_offset,
                                            const hsa_pitched_ptr_t* src, const hsa_dim3_t* src_offset,
                                            const hsa_dim3_t* range, hsa_agent_t copy_agent,
                                            hsa_amd_copy_direction_t dir, uint32_t num_dep_signals,
                                            const hsa_signal_t* dep_signals, hsa_signal_t completion_signal) {
  const Agent *host = &agents().front(), *gpu = &agent_of(copy_agent);
  const auto copy = [to = *dst, to_corner = *dst_offset, from = *src, from_corner = *src_offset, size = *range] {
    for (size_t z = 0; z < size.z; ++z)
      for (size_t y = 0; y < size.y; ++y)
        std::memmove(row_of(to, to_corner, y, z), row_of(from, from_corner, y, z), size.x);
  };
  submit({{dir == hsaHostToDevice ? host : gpu, dir == hsaDeviceToHost ? host : gpu},
          {dep_signals, dep_signals + num_dep_signals},
          completion_signal,
          copy});
  return HSA_STATUS_SUCCESS;
}
