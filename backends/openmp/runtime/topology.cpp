#include "topology.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <string>

#include "lifetime.hpp"

namespace lockstep::detail {

bool has_several_devices = false;

namespace runtime {
namespace {

int installed_devices() {
  const char* setting = std::getenv("LOCKSTEP_DEVICES");
  if (setting == nullptr || setting[0] == '\0') return 1;
  const bool is_number = setting[std::strspn(setting, "0123456789")] == '\0';
  const long count = is_number ? std::strtol(setting, nullptr, 10) : 0;
  if (count < 1 || count > max_devices) {
    give_up("LOCKSTEP_DEVICES takes a number of devices from 1 to " + std::to_string(max_devices) + ", not '" +
            setting + "'. Unset it for one device");
  }
  return static_cast<int>(count);
}

// As nvidia-smi prints one.
std::string spell_uuid(const cudaUUID_t& uuid) {
  std::string text = "GPU";
  for (int i = 0; i < 16; ++i) {
    char digits[3];
    std::snprintf(digits, sizeof digits, "%02x", static_cast<unsigned char>(uuid.bytes[i]));
    text.append(i == 0 || i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "").append(digits);
  }
  return text;
}

// Any beginning of a UUID will do, if only one device has it.
std::optional<int> slot_by_uuid(const std::string& entry, int installed) {
  std::optional<int> found;
  for (int slot = 0; slot < installed && entry.size() > std::strlen("GPU-"); ++slot) {
    if (spell_uuid(uuid_of_slot(slot)).rfind(entry, 0) != 0) continue;
    if (found) return std::nullopt;
    found = slot;
  }
  return found;
}

// As in CUDA, what follows the digits does not count.
std::optional<int> slot_by_number(const std::string& entry, int installed) {
  char* end = nullptr;
  const long slot = std::strtol(entry.c_str(), &end, 10);
  return end != entry.c_str() && slot >= 0 && slot < installed ? std::optional(static_cast<int>(slot)) : std::nullopt;
}

// The list holds numbers or UUIDs, and ends at the first entry that names no device.
void show_listed(Topology& devices, const std::string& list) {
  const auto find_slot = list.rfind("GPU-", 0) == 0 ? slot_by_uuid : slot_by_number;
  for (size_t begin = 0; begin < list.size();) {
    const size_t end = std::min(list.find(',', begin), list.size());
    const std::optional<int> slot = find_slot(list.substr(begin, end - begin), devices.installed);
    if (!slot) break;
    if (std::count(devices.slots, devices.slots + devices.visible, *slot) != 0) {
      devices.visible = 0;
      devices.status = cudaErrorInvalidDevice;
      return;
    }
    devices.slots[devices.visible++] = *slot;
    begin = end + 1;
  }
  if (devices.visible == 0) devices.status = cudaErrorNoDevice;
}

Topology read_topology() {
  Topology devices;
  devices.installed = installed_devices();
  if (const char* list = std::getenv("CUDA_VISIBLE_DEVICES")) {
    show_listed(devices, list);
  } else {
    for (; devices.visible < devices.installed; ++devices.visible) devices.slots[devices.visible] = devices.visible;
  }
  has_several_devices = devices.visible > 1;
  return devices;
}

}  // namespace

LOCKSTEP_PER_WORKER int current_device = 0;

const Topology& topology() {
  static const Topology devices = read_topology();
  return devices;
}

cudaUUID_t uuid_of_slot(int slot) {
  return {{0, 0, 0, static_cast<char>(slot), 'l', 'o', 'c', 'k', 's', 't', 'e', 'p', '-', 'c', 'p', 'u'}};
}

}  // namespace runtime
}  // namespace lockstep::detail
