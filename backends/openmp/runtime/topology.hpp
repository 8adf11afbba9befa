// Which devices there are: those of LOCKSTEP_DEVICES that CUDA_VISIBLE_DEVICES lets the program see.
#pragma once

#include <cstdint>

#include "../../common/frontend/builtins.hpp"
#include "../include/driver_types.h"

namespace lockstep::detail {

// Set before any kernel runs. Device code asks for a variable's copy only if it is.
extern bool has_several_devices LOCKSTEP_NAMED(has_several_devices);

}  // namespace lockstep::detail

namespace lockstep::detail::runtime {

// A bit for each device.
using DeviceSet = uint64_t;
inline constexpr int max_devices = 64;
inline constexpr DeviceSet every_device = ~DeviceSet{0};
constexpr DeviceSet only(int device) { return DeviceSet{1} << device; }

struct Topology {
  int installed = 1;  // The hidden ones too.
  int visible = 0;
  int slots[max_devices] = {};       // For each visible device, its number among the installed.
  cudaError_t status = cudaSuccess;  // Why none is visible.
};

// The first call reads the environment, and ends the process if LOCKSTEP_DEVICES is no number of devices.
const Topology& topology();
inline int device_count() { return topology().visible; }

cudaUUID_t uuid_of_slot(int slot);

// The calling host thread's, from cudaSetDevice.
extern LOCKSTEP_PER_WORKER int current_device;

}  // namespace lockstep::detail::runtime
