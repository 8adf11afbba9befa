// The emulated machine's agents: the host, and dies of an MI250X.
#pragma once

#include <atomic>
#include <deque>

#include "../machine/machine.hpp"
#include "support.hpp"

namespace lockstep::emulator {

// A real die has 110 compute units. Programs size their grids by the count, so a small one saves emulated work.
inline constexpr uint32_t compute_units = 4, real_compute_units = 110;
inline constexpr uint32_t wavefront_lanes = 64, wavefronts_per_unit = 32, max_workgroup_items = 1024;
inline constexpr uint32_t lds_bytes_per_unit = 64 << 10, max_queue_packets = 128 << 10;

// One bit for each GPU.
using GpuSet = uint64_t;
inline constexpr GpuSet all_gpus = ~GpuSet{0};

struct Agent {
  explicit Agent(int number) : number(number) {}

  bool is_gpu() const { return number >= 0; }
  GpuSet bit() const { return is_gpu() ? GpuSet{1} << number : 0; }
  hsa_agent_t handle() const { return {address_of(this)}; }

  const int number;  // Among all the GPUs, hidden ones too. The host's is -1.
  std::atomic<uint64_t> used_bytes{0};
  GlobalSync sync;
};

// The host, and then the GPUs of LOCKSTEP_DEVICES that ROCR_VISIBLE_DEVICES lets the program see.
std::deque<Agent>& agents();

inline Agent& agent_of(hsa_agent_t handle) { return *pointer_to<Agent>(handle.handle); }

uint64_t memory_bytes(const Agent& agent);

}  // namespace lockstep::emulator
