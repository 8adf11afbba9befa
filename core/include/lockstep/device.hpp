// Which devices there are, and what each offers.
#pragma once

#include <array>
#include <cstddef>
#include <string>

#include <lockstep/error.hpp>

namespace lockstep {

struct DeviceProperties {
  std::string name;
  int compute_major = 0;
  int compute_minor = 0;
  int driver_version = 0;  // Both as the runtime encodes them: 13000 is CUDA 13.0.
  int runtime_version = 0;

  int multiprocessors = 0;
  int clock_khz = 0;
  int warp_size = 0;
  int max_threads_per_block = 0;
  int max_threads_per_multiprocessor = 0;
  int registers_per_block = 0;
  std::array<int, 3> max_block{};
  std::array<int, 3> max_grid{};

  std::size_t global_memory_bytes = 0;
  std::size_t constant_memory_bytes = 0;
  std::size_t shared_bytes_per_block = 0;
  std::size_t l2_cache_bytes = 0;
  std::size_t max_pitch_bytes = 0;
  int memory_clock_khz = 0;
  int memory_bus_bits = 0;

  bool concurrent_kernels = false;
  bool integrated = false;
  bool maps_host_memory = false;
  bool managed_memory = false;
  bool error_correction = false;

  int pci_domain = 0;
  int pci_bus = 0;
  int pci_device = 0;
};

// Whether `lockstep emulate` provides the device. Then its times say nothing about a GPU.
inline bool is_emulated(const DeviceProperties& device) { return device.name.find("(emulated)") != std::string::npos; }

// Zero, and no exception, on a machine with no device or no usable driver.
int device_count(Place place = Place::here());

// Each host thread has its own current device, at first device 0.
int current_device(Place place = Place::here());
void set_device(int device, Place place = Place::here());

DeviceProperties device_properties(int device, Place place = Place::here());

// Whether kernels on `device` can be given access to the memory of `peer`. No device is its own peer.
bool can_access_peer(int device, int peer, Place place = Place::here());

}  // namespace lockstep
