// The streams and events that a program has made.
#pragma once

#include <functional>

#include "task.hpp"

namespace lockstep::detail::runtime {

// Throws for a handle that is not a live stream's. The default streams are the current device's.
std::shared_ptr<Stream> find_stream(cudaStream_t handle);

// Makes the stream's later work wait for the point.
void wait_in_stream(const std::shared_ptr<Stream>& stream, Point point);

// It is given the error of the stream's device.
void queue_host_function(cudaStream_t stream, std::function<void(cudaError_t)> function);

void destroy_streams_of(int device);
void destroy_events_of(int device);

}  // namespace lockstep::detail::runtime
