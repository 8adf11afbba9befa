#include "smi_fields.hpp"

#include <nvml.h>

#include <ctime>
#include <stdexcept>
#include <vector>

#include <lockstep/backend/name.hpp>

namespace lockstep::detail::smi {
namespace {

using std::to_string;

// False if the device does not report what was asked.
bool check(nvmlReturn_t result) {
  if (result == NVML_SUCCESS || result == NVML_ERROR_NOT_SUPPORTED) return result == NVML_SUCCESS;
  throw std::runtime_error(std::string("the device cannot be read: ") + nvmlErrorString(result));
}

nvmlDevice_t handle_of(unsigned device) {
  nvmlDevice_t handle = nullptr;
  check(nvmlDeviceGetHandleByIndex(device, &handle));
  return handle;
}

template <auto get>
std::string text_of(unsigned device) {
  char text[NVML_DEVICE_NAME_BUFFER_SIZE + NVML_DEVICE_UUID_BUFFER_SIZE] = {};
  return check(get(handle_of(device), text, sizeof text)) ? text : "";
}

// Nobody may take the device for one of NVIDIA's.
std::string name_of(unsigned device) {
  std::string name = std::string("Lockstep ") + backend_name() + " on ";
  for (const char letter : text_of<nvmlDeviceGetName>(device)) {
    if (letter != ',') name += letter;
  }
  return name;
}

std::string capability_of(unsigned device) {
  int major = 0, minor = 0;
  check(nvmlDeviceGetCudaComputeCapability(handle_of(device), &major, &minor));
  return to_string(major) + '.' + to_string(minor);
}

std::string address_of(unsigned device) {
  nvmlPciInfo_t address{};
  return check(nvmlDeviceGetPciInfo_v3(handle_of(device), &address)) ? address.busId : "";
}

std::string mode_of(unsigned device) {
  nvmlComputeMode_t mode{};
  if (!check(nvmlDeviceGetComputeMode(handle_of(device), &mode))) return "";
  return mode == NVML_COMPUTEMODE_DEFAULT      ? "Default"
         : mode == NVML_COMPUTEMODE_PROHIBITED ? "Prohibited"
                                               : "Exclusive_Process";
}

template <unsigned long long nvmlMemory_t::* part>
std::string memory_of(unsigned device) {
  nvmlMemory_t memory{};
  return check(nvmlDeviceGetMemoryInfo(handle_of(device), &memory)) ? to_string(memory.*part >> 20) : "";
}

// The runtime has one rate for each clock, which serves as both the present and the highest.
template <nvmlClockType_t type>
std::string clock_of(unsigned device) {
  unsigned megahertz = 0;
  return check(nvmlDeviceGetClockInfo(handle_of(device), type, &megahertz)) ? to_string(megahertz) : "";
}

std::string now(unsigned) {
  const std::time_t time = std::time(nullptr);
  char text[32];
  return {text, std::strftime(text, sizeof text, "%Y/%m/%d %H:%M:%S.000", std::localtime(&time))};
}

std::string not_reported(unsigned) { return ""; }

const std::vector<Field>& fields() {
  static const std::vector<Field> all = {
      {"index", "", "", [](unsigned device) { return to_string(device); }},
      {"count", "", "", [](unsigned) { return to_string(count_devices()); }},
      {"timestamp", "", "", now},
      {"name", "gpu_name", "", name_of},
      {"uuid", "gpu_uuid", "", text_of<nvmlDeviceGetUUID>},
      {"pci.bus_id", "gpu_bus_id", "", address_of},
      {"driver_version", "", "", [](unsigned) { return driver_version(); }},
      {"compute_cap", "", "", capability_of},
      {"compute_mode", "", "", mode_of},
      {"memory.total", "", "MiB", memory_of<&nvmlMemory_t::total>},
      {"memory.used", "", "MiB", memory_of<&nvmlMemory_t::used>},
      {"memory.free", "", "MiB", memory_of<&nvmlMemory_t::free>},
      {"clocks.current.sm", "clocks.sm", "MHz", clock_of<NVML_CLOCK_SM>},
      {"clocks.current.graphics", "clocks.gr", "MHz", clock_of<NVML_CLOCK_GRAPHICS>},
      {"clocks.current.memory", "clocks.mem", "MHz", clock_of<NVML_CLOCK_MEM>},
      {"clocks.max.sm", "", "MHz", clock_of<NVML_CLOCK_SM>},
      {"clocks.max.graphics", "clocks.max.gr", "MHz", clock_of<NVML_CLOCK_GRAPHICS>},
      {"clocks.max.memory", "clocks.max.mem", "MHz", clock_of<NVML_CLOCK_MEM>},
      {"serial", "gpu_serial", "", not_reported},
      {"vbios_version", "", "", not_reported},
      {"pstate", "", "", not_reported},
      {"persistence_mode", "", "", not_reported},
      {"mig.mode.current", "", "", not_reported},
      {"utilization.gpu", "", "%", not_reported},
      {"utilization.memory", "", "%", not_reported},
      {"temperature.gpu", "", "", not_reported},
      {"fan.speed", "", "%", not_reported},
      {"power.draw", "", "W", not_reported},
      {"power.limit", "", "W", not_reported},
  };
  return all;
}

}  // namespace

const Field& field_named(const std::string& name) {
  for (const Field& field : fields()) {
    if (name == field.name || (name == field.alias && !name.empty())) return field;
  }
  throw std::invalid_argument("the field '" + name + "' is not offered; --query-gpu takes " + field_names());
}

std::string read_field(const Field& field, unsigned device, bool with_unit) {
  const std::string value = field.read(device);
  return value.empty() ? "[N/A]" : with_unit && !field.unit.empty() ? value + ' ' + field.unit : value;
}

unsigned count_devices() {
  unsigned count = 0;
  check(nvmlDeviceGetCount(&count));
  return count;
}

std::string driver_version() {
  char text[NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE] = {};
  check(nvmlSystemGetDriverVersion(text, sizeof text));
  return text;
}

std::string field_names() {
  std::string names;
  for (const Field& field : fields()) names += (names.empty() ? "" : ", ") + field.name;
  return names;
}

}  // namespace lockstep::detail::smi
