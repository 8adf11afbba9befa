#include "agents.hpp"

#include <hsa_ext_amd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <sstream>
#include <string_view>

namespace lockstep::emulator {
namespace {

constexpr int max_gpus = 64;
constexpr std::string_view isa_name = "amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-";

// Attributes that ROCm 5.2's headers lack.
enum : uint16_t {
  available_memory = 0xA015,
  wall_clock_frequency = 0xA016,
  copy_engine_count = 0xA10A,
  memory_properties = 0xA114,
};

int gpu_count() {
  const char* setting = std::getenv("LOCKSTEP_DEVICES");
  if (!setting || !*setting) return 1;
  int count = 0;
  const char* end = setting + std::strlen(setting);
  if (std::from_chars(setting, end, count).ptr != end || count < 1 || count > max_gpus)
    give_up("LOCKSTEP_DEVICES takes a number of devices from 1 to " + std::to_string(max_gpus) + ", not '" + setting +
            "'");
  return count;
}

std::string uuid(int number) { return "GPU-e000000000000" + std::to_string(100 + number); }

std::optional<int> find_gpu(const std::string& name, int count) {
  for (int number = 0; number < count; ++number)
    if (name == std::to_string(number) || name == uuid(number)) return number;
  return std::nullopt;
}

struct Topology {
  Topology() {
    agents.emplace_back(-1);
    const int count = gpu_count();
    const char* visible = std::getenv("ROCR_VISIBLE_DEVICES");
    if (!visible) {
      for (int number = 0; number < count; ++number) agents.emplace_back(number);
      return;
    }
    // As in ROCm, the list ends before the first name that is unknown or repeated.
    std::istringstream names(visible);
    GpuSet seen = 0;
    for (std::string name; std::getline(names >> std::ws, name, ',');) {
      const std::optional<int> number = find_gpu(name.substr(0, name.find_last_not_of(' ') + 1), count);
      if (!number || (seen >> *number & 1)) break;
      seen |= agents.emplace_back(*number).bit();
    }
  }

  std::deque<Agent> agents;
};

template <size_t Size>
hsa_status_t answer_text(void* value, const std::string& text) {
  std::array<char, Size> padded{};
  text.copy(padded.data(), Size - 1);
  return answer(value, padded);
}

hsa_status_t describe_gpu(const Agent& gpu, int attribute, void* value) {
  switch (attribute) {
    case HSA_AGENT_INFO_WAVEFRONT_SIZE: return answer(value, wavefront_lanes);
    case HSA_AGENT_INFO_WORKGROUP_MAX_SIZE: return answer(value, max_workgroup_items);
    case HSA_AGENT_INFO_WORKGROUP_MAX_DIM:
      return answer(value, std::array<uint16_t, 3>{max_workgroup_items, max_workgroup_items, max_workgroup_items});
    case HSA_AGENT_INFO_QUEUE_MAX_SIZE: return answer(value, max_queue_packets);
    case HSA_AGENT_INFO_CACHE_SIZE: return answer(value, std::array<uint32_t, 4>{16 << 10, 8 << 20});
    case HSA_AMD_AGENT_INFO_CHIP_ID: return answer<uint32_t>(value, 0x7408);
    case HSA_AMD_AGENT_INFO_ASIC_REVISION: return answer<uint32_t>(value, 1);
    case HSA_AMD_AGENT_INFO_CACHELINE_SIZE: return answer<uint32_t>(value, 64);
    case HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT:
    case HSA_AMD_AGENT_INFO_COOPERATIVE_COMPUTE_UNIT_COUNT: return answer(value, compute_units);
    case HSA_AMD_AGENT_INFO_NUM_SIMDS_PER_CU: return answer<uint32_t>(value, 4);
    case HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU: return answer(value, wavefronts_per_unit);
    case HSA_AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY: return answer<uint32_t>(value, 1700);
    case HSA_AMD_AGENT_INFO_MEMORY_MAX_FREQUENCY: return answer<uint32_t>(value, 1600);
    case HSA_AMD_AGENT_INFO_MEMORY_WIDTH: return answer<uint32_t>(value, 4096);
    case HSA_AMD_AGENT_INFO_DOMAIN: return answer<uint32_t>(value, 0);
    case HSA_AMD_AGENT_INFO_BDFID: return answer<uint32_t>(value, (gpu.number + 1) << 8);
    case HSA_AMD_AGENT_INFO_UUID: return answer_text<21>(value, uuid(gpu.number));
    case HSA_AMD_AGENT_INFO_HDP_FLUSH: return answer(value, hsa_amd_hdp_flush_t{});
    case HSA_AMD_AGENT_INFO_COOPERATIVE_QUEUES: return answer(value, true);
    case HSA_AMD_AGENT_INFO_SVM_DIRECT_HOST_ACCESS: return answer(value, false);
    case available_memory: return answer<uint64_t>(value, memory_bytes(gpu) - gpu.used_bytes);
    case wall_clock_frequency: return answer<uint64_t>(value, 100'000'000);
    case copy_engine_count: return answer<uint32_t>(value, 2);
    case memory_properties: return answer<uint64_t>(value, 0);
    default: return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

}  // namespace

std::deque<Agent>& agents() { return the<Topology>().agents; }

uint64_t memory_bytes(const Agent& agent) {
  static const uint64_t host_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  return agent.is_gpu() ? std::min(host_bytes, uint64_t{64} << 30) : host_bytes;
}

}  // namespace lockstep::emulator

using namespace lockstep::emulator;

hsa_status_t hsa_iterate_agents(hsa_status_t (*callback)(hsa_agent_t, void*), void* data) {
  for (const Agent& agent : agents())
    if (const hsa_status_t status = callback(agent.handle(), data)) return status;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute, void* value) {
  const Agent& asked = agent_of(agent);
  const bool is_gpu = asked.is_gpu();
  switch (static_cast<int>(attribute)) {
    case HSA_AGENT_INFO_NAME: return answer_text<64>(value, is_gpu ? "gfx90a" : "Host");
    case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
      return answer_text<64>(value, is_gpu ? "AMD Instinct MI250X (emulated)" : "Host");
    case HSA_AGENT_INFO_DEVICE: return answer(value, is_gpu ? HSA_DEVICE_TYPE_GPU : HSA_DEVICE_TYPE_CPU);
    case HSA_AGENT_INFO_PROFILE: return answer(value, is_gpu ? HSA_PROFILE_BASE : HSA_PROFILE_FULL);
    case HSA_AGENT_INFO_VERSION_MAJOR:
    case HSA_AGENT_INFO_VERSION_MINOR: return answer<uint16_t>(value, 1);
    case HSA_AGENT_INFO_EXTENSIONS: return answer(value, std::array<uint8_t, 128>{});
    case HSA_AGENT_INFO_NODE:
    case HSA_AMD_AGENT_INFO_DRIVER_NODE_ID: return answer<uint32_t>(value, asked.number + 1);
    default: return is_gpu ? describe_gpu(asked, attribute, value) : HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

hsa_status_t hsa_agent_extension_supported(uint16_t, hsa_agent_t, uint16_t, uint16_t, bool* result) {
  return answer(result, false);
}

hsa_status_t hsa_agent_iterate_isas(hsa_agent_t agent, hsa_status_t (*callback)(hsa_isa_t, void*), void* data) {
  return agent_of(agent).is_gpu() ? callback({address_of(isa_name.data())}, data) : HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_isa_get_info_alt(hsa_isa_t, hsa_isa_info_t attribute, void* value) {
  switch (attribute) {
    case HSA_ISA_INFO_NAME_LENGTH: return answer<uint32_t>(value, isa_name.size() + 1);
    case HSA_ISA_INFO_NAME: return answer_text<isa_name.size() + 1>(value, std::string(isa_name));
    default: return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}
