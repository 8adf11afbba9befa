// What the functions of the CPU's runtime API share: its devices, its scheduler, and waiting.
#pragma once

#include "../../common/graphs/capture.hpp"
#include "../../common/runtime/calls.hpp"
#include "scheduler.hpp"

namespace lockstep::detail::runtime {

// Set on the thread that calls host functions.
extern LOCKSTEP_PER_WORKER bool in_host_function;

// There the runtime's locks may be held for ever.
bool is_forked_child();

Scheduler& scheduler();

unsigned count_resets(int device);

// Throws if one of the device's kernels has failed.
void require_working_device(int device);

// Waits, prints what kernels have printed, and throws if one has failed: on the stream's device, or else the current.
void synchronize(const Point& point);
void synchronize(Stream& stream);
void synchronize_devices(DeviceSet devices);

}  // namespace lockstep::detail::runtime
