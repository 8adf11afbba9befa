// Kernels that launch kernels. An AMD GPU cannot, so a thread of the host launches the children.
#pragma once

#include "links.hpp"

namespace lockstep::detail::children {

using RocmDim3 = __hip_own_dim3;

// Waits until every descendant has been launched, and ends the threads that launch them.
void finish_families();

// Streams of one priority share a few of the GPU's queues, and a queue stands still while it holds a parent's stream.
// So a program that has parents leaves the lowest priority to their children. This gives the priority to use.
int allowed_priority(int priority);

}  // namespace lockstep::detail::children

// These stand for hipLaunchKernel and hipLaunchCooperativeKernel where the kernel is a parent. The stream's later work
// waits for all descendants. The caller has a Turn. The recorder wraps them by name.
extern "C" {
hipError_t lockstep_launch_parent(const void* kernel, lockstep::detail::children::RocmDim3 grid,
                                  lockstep::detail::children::RocmDim3 block, void** arguments, size_t shared_bytes,
                                  hipStream_t stream);
hipError_t lockstep_launch_cooperative_parent(const void* kernel, lockstep::detail::children::RocmDim3 grid,
                                              lockstep::detail::children::RocmDim3 block, void** arguments,
                                              unsigned shared_bytes, hipStream_t stream);
}
