// What the functions of NVML's table call.
#pragma once

#include <nvml.h>

#include <string>
#include <type_traits>

#include "libraries/common/calls.hpp"

namespace lockstep::detail::nvml {

nvmlReturn_t status_of(cudaError_t error);

void initialize(unsigned flags = 0);
void shut_down();
void require_initialized();
const char* error_string(nvmlReturn_t result);
void get_library_version(char* text, unsigned length);
void get_driver_version(char* text, unsigned length);
void get_cuda_version(int* version);

void get_count(unsigned* count);
void find_by_index(unsigned index, nvmlDevice_t* device);
void find_by_uuid(const char* uuid, nvmlDevice_t* device);
void find_by_address(const char* address, nvmlDevice_t* device);

void get_index(nvmlDevice_t device, unsigned* index);
void get_name(nvmlDevice_t device, char* text, unsigned length);
void get_uuid(nvmlDevice_t device, char* text, unsigned length);
void get_address(nvmlDevice_t device, nvmlPciInfo_t* address);
void get_compute_capability(nvmlDevice_t device, int* major, int* minor);
void get_compute_mode(nvmlDevice_t device, nvmlComputeMode_t* mode);

void get_memory(nvmlDevice_t device, nvmlMemory_t* memory);
void get_memory(nvmlDevice_t device, nvmlMemory_v2_t* memory);
void get_bus_width(nvmlDevice_t device, unsigned* bits);
void get_clock(nvmlDevice_t device, nvmlClockType_t type, unsigned* megahertz);
void get_clock(nvmlDevice_t device, nvmlClockType_t type, nvmlClockId_t id, unsigned* megahertz);

// The runtime's number for the device.
int index_of(nvmlDevice_t device);

template <class T>
T& output(T* pointer) {
  libraries::require(pointer != nullptr, NVML_ERROR_INVALID_ARGUMENT);
  return *pointer;
}

void copy_text(const std::string& value, char* text, unsigned length);

// For a reading that the runtime does not have. Bad arguments are reported first.
template <class... Arguments>
void lack(nvmlDevice_t device, Arguments... arguments) {
  index_of(device);
  const auto check = []([[maybe_unused]] auto argument) {
    if constexpr (std::is_pointer_v<decltype(argument)>) output(argument);
  };
  (check(arguments), ...);
  libraries::refuse(NVML_ERROR_NOT_SUPPORTED);
}

// Null samples ask for their number.
inline void lack_samples(nvmlDevice_t device, nvmlSamplingType_t, unsigned long long, nvmlValueType_t* value_type,
                         unsigned* count, nvmlSample_t*) {
  lack(device, value_type, count);
}

}  // namespace lockstep::detail::nvml
