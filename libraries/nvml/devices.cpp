// NVML's devices, which are the runtime's, in the same order.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "api.hpp"

namespace lockstep::detail::nvml {
namespace {

using libraries::check;
using libraries::refuse;
using libraries::require;

unsigned count_devices() {
  require_initialized();
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaErrorNoDevice) return 0;
  check(error);
  return count;
}

nvmlDevice_t handle_of(unsigned index) {
  return reinterpret_cast<nvmlDevice_t>(uintptr_t{index} + 1);  // NOLINT(performance-no-int-to-ptr)
}

cudaDeviceProp properties_of(nvmlDevice_t device) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index_of(device)));
  return properties;
}

unsigned attribute_of(nvmlDevice_t device, cudaDeviceAttr attribute) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, attribute, index_of(device)));
  return value;
}

std::string uuid_of(nvmlDevice_t device) {
  const cudaUUID_t uuid = properties_of(device).uuid;
  std::string text = "GPU";
  for (int i = 0; i < 16; ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    for (const int shift : {4, 0}) text += "0123456789abcdef"[static_cast<unsigned char>(uuid.bytes[i]) >> shift & 15];
  }
  return text;
}

template <class Matches>
nvmlDevice_t find(const Matches& matches) {
  for (unsigned index = 0; index < count_devices(); ++index) {
    if (matches(handle_of(index))) return handle_of(index);
  }
  refuse(NVML_ERROR_NOT_FOUND);
}

// Reads [domain:]bus:device[.function], in hexadecimal, into those four numbers.
std::vector<unsigned long> read_address(const char* text) {
  std::vector<unsigned long> numbers;
  std::string separators;
  for (char* end = nullptr;; text = end + 1) {
    numbers.push_back(std::strtoul(text, &end, 16));
    require(end != text, NVML_ERROR_INVALID_ARGUMENT);
    if (*end == '\0') break;
    separators += *end;
  }
  if (separators == ":" || separators == ":.") numbers.insert(numbers.begin(), 0);
  if (separators == ":" || separators == "::") numbers.push_back(0);
  require(numbers.size() == 4, NVML_ERROR_INVALID_ARGUMENT);
  return numbers;
}

}  // namespace

int index_of(nvmlDevice_t device) {
  const uintptr_t index = reinterpret_cast<uintptr_t>(device) - 1;
  require(index < count_devices(), NVML_ERROR_INVALID_ARGUMENT);
  return static_cast<int>(index);
}

void get_count(unsigned* count) { output(count) = count_devices(); }

void find_by_index(unsigned index, nvmlDevice_t* device) {
  require(index < count_devices(), NVML_ERROR_INVALID_ARGUMENT);
  output(device) = handle_of(index);
}

void find_by_uuid(const char* uuid, nvmlDevice_t* device) {
  require_initialized();
  require(uuid != nullptr && device != nullptr, NVML_ERROR_INVALID_ARGUMENT);
  const std::string whole = (std::strncmp(uuid, "GPU-", 4) == 0 ? "" : "GPU-") + std::string(uuid);
  *device = find([&](nvmlDevice_t each) { return uuid_of(each) == whole; });
}

void find_by_address(const char* address, nvmlDevice_t* device) {
  require_initialized();
  require(address != nullptr && device != nullptr, NVML_ERROR_INVALID_ARGUMENT);
  const std::vector<unsigned long> wanted = read_address(address);
  *device = find([&](nvmlDevice_t each) {
    nvmlPciInfo_t own;
    get_address(each, &own);
    return wanted == std::vector<unsigned long>{own.domain, own.bus, own.device, 0};
  });
}

void get_index(nvmlDevice_t device, unsigned* index) { output(index) = index_of(device); }

// A CPU's name can be longer than the buffer that programs take to be enough.
void get_name(nvmlDevice_t device, char* text, unsigned length) {
  copy_text(std::string(properties_of(device).name).substr(0, NVML_DEVICE_NAME_BUFFER_SIZE - 1), text, length);
}

void get_uuid(nvmlDevice_t device, char* text, unsigned length) { copy_text(uuid_of(device), text, length); }

void get_address(nvmlDevice_t device, nvmlPciInfo_t* address) {
  const cudaDeviceProp properties = properties_of(device);
  output(address) = {};
  address->domain = properties.pciDomainID;
  address->bus = properties.pciBusID & 0xff;
  address->device = properties.pciDeviceID & 0xff;
  std::snprintf(address->busId, sizeof address->busId, NVML_DEVICE_PCI_BUS_ID_FMT,
                NVML_DEVICE_PCI_BUS_ID_FMT_ARGS(address));
  std::snprintf(address->busIdLegacy, sizeof address->busIdLegacy, NVML_DEVICE_PCI_BUS_ID_LEGACY_FMT,
                address->domain & 0xffff, address->bus, address->device);
}

void get_compute_capability(nvmlDevice_t device, int* major, int* minor) {
  const cudaDeviceProp properties = properties_of(device);
  output(major) = properties.major;
  output(minor) = properties.minor;
}

// The two enumerations have the same values.
void get_compute_mode(nvmlDevice_t device, nvmlComputeMode_t* mode) {
  output(mode) = static_cast<nvmlComputeMode_t>(attribute_of(device, cudaDevAttrComputeMode));
}

void get_memory(nvmlDevice_t device, nvmlMemory_t* memory) {
  const int index = index_of(device);
  int current = 0;
  size_t free = 0, total = 0;
  check(cudaGetDevice(&current));
  check(cudaSetDevice(index));
  const cudaError_t error = cudaMemGetInfo(&free, &total);
  check(cudaSetDevice(current));
  check(error);
  output(memory) = {total, free, total - free};
}

void get_memory(nvmlDevice_t device, nvmlMemory_v2_t* memory) {
  nvmlMemory_t plain{};
  get_memory(device, &plain);
  require(output(memory).version == nvmlMemory_v2, NVML_ERROR_FUNCTION_NOT_FOUND);
  *memory = {nvmlMemory_v2, plain.total, 0, plain.free, plain.used};
}

// Every GPU tells its bus and its clocks, so programs stop at a refusal. Like the runtime, these give zero if unknown.
void get_bus_width(nvmlDevice_t device, unsigned* bits) {
  output(bits) = attribute_of(device, cudaDevAttrGlobalMemoryBusWidth);
}

// The runtime has one rate for each clock, which serves as both the present and the highest.
void get_clock(nvmlDevice_t device, nvmlClockType_t type, unsigned* megahertz) {
  const unsigned kilohertz =
      attribute_of(device, type == NVML_CLOCK_MEM ? cudaDevAttrMemoryClockRate : cudaDevAttrClockRate);
  require(megahertz != nullptr && type < NVML_CLOCK_COUNT, NVML_ERROR_INVALID_ARGUMENT);
  require(type != NVML_CLOCK_VIDEO, NVML_ERROR_NOT_SUPPORTED);
  *megahertz = kilohertz / 1000;
}

void get_clock(nvmlDevice_t device, nvmlClockType_t type, nvmlClockId_t id, unsigned* megahertz) {
  require_initialized();
  require(id < NVML_CLOCK_ID_COUNT, NVML_ERROR_INVALID_ARGUMENT);
  id == NVML_CLOCK_ID_CURRENT ? get_clock(device, type, megahertz) : lack(device, megahertz);
}

}  // namespace lockstep::detail::nvml
