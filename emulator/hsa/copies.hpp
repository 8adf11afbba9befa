// The copy engines, which work beside the queues.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "agents.hpp"

namespace lockstep::emulator {

struct Transfer {
  // From one agent to another. ROCm counts on the transfers of one route being done in order. Those with none are not.
  std::pair<const Agent*, const Agent*> route;
  std::vector<hsa_signal_t> dependencies;
  hsa_signal_t completion{};
  std::function<void()> work;
};

void submit(Transfer transfer);

hsa_status_t submit_copy(void* destination, hsa_agent_t to, const void* source, hsa_agent_t from, size_t bytes,
                         std::vector<hsa_signal_t> dependencies, hsa_signal_t completion);

}  // namespace lockstep::emulator
