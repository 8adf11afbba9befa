// What graphs need of a backend, beyond the runtime API.
#pragma once

#include "capture.hpp"
#include "launch.hpp"

namespace lockstep::detail::runtime {

// The current device, for a built-in stream.
int device_of(cudaStream_t stream);

// Waits for the work of the current device, whatever is being captured.
void finish_device();

// It throws for what is no event.
bool has_been_recorded(cudaEvent_t event);

// It throws what the launch would on the current device.
void require_launchable(const Launch& launch);

// Does what the kernel's first launch would have to wait for. That may take the loader's lock, so no other is held.
void load_kernel(const void* kernel, dim3 block);

// Queues a launch that has passed that test. The kernel's limit on shared memory may have been lowered since.
void queue_launch(const Launch& launch, cudaStream_t stream);

// Launches that do not depend on each other.
using Wave = std::vector<const Launch*>;

// Whether the backend can run the launch as a part of one larger piece of work, which is cheaper to queue.
bool may_fuse(const Launch& launch);
// That work, for the current device. Each wave follows the one before.
Replay fuse(const std::vector<Wave>& waves);

// The stream waits until `body` has returned, which is called once the stream's earlier work is done. It may call the
// runtime, and does not throw.
void run_in_order(cudaStream_t stream, std::function<void()> body);

// Code that goes round the runtime API may queue work in a captured stream too. From the first of these calls to the
// second, that work is held back. The second gives it, or null if there was none.
void hold_foreign_work(cudaStream_t stream);
Replay take_foreign_work(cudaStream_t stream);

}  // namespace lockstep::detail::runtime
