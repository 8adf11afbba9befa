// What the runtime's other calls ask and tell the graphs. Each function throws CUDA's error if the capture forbids the
// call, and costs next to nothing in a program that captures nothing.
#pragma once

#include <functional>

#include "../runtime/copies.hpp"

namespace lockstep::detail::runtime {

// Queues some work in a stream of the current device, as often as it is called.
using Replay = std::function<void(cudaStream_t)>;

// Whether work for this stream goes to a graph.
bool is_captured(cudaStream_t stream);

// These are for a stream that is captured.
void capture_launch(cudaStream_t stream, const void* kernel, dim3 grid, dim3 block, void** arguments,
                    size_t shared_bytes, bool is_cooperative);
void capture_copy(cudaStream_t stream, const Copy& rows, cudaMemcpyKind kind);
void capture_set(cudaStream_t stream, const cudaPitchedPtr& to, Pattern pattern, cudaExtent extent);
void capture_host_function(cudaStream_t stream, cudaHostFn_t function, void* data);
// The name lasts as long as the process.
void capture_library_call(cudaStream_t stream, const char* name, Replay replay);

// These are for any stream, and tell whether the graphs have dealt with the call.
bool capture_record(cudaStream_t stream, cudaEvent_t event, unsigned flags);
bool capture_wait(cudaStream_t stream, cudaEvent_t event, unsigned flags);
// A graph's memory is that of the stream's device, whatever the pool.
bool capture_allocation(cudaStream_t stream, void** pointer, size_t bytes);
bool capture_free(cudaStream_t stream, void* pointer);
// For cudaFree.
bool free_graph_memory(void* pointer);

// For a call on a stream that no node can stand for.
void require_uncaptured(cudaStream_t stream);
// For a call that asks about an event, or waits for it. Only the time between two events leaves a capture valid.
void require_uncaptured(cudaEvent_t event, bool invalidates = true);
void require_uncaptured_device();
// For a call that allocates, frees or waits, which only a relaxed capture allows.
void require_relaxed_captures();

// For a call that waits for a stream or an event, or asks whether it would have to.
template <class Handle>
void require_waitable(Handle handle) {
  require_uncaptured(handle);
  require_relaxed_captures();
}

// These are being destroyed.
void forget_event(cudaEvent_t event);
void forget_stream(cudaStream_t stream);
// The device is idle, and is about to be reset.
void forget_graphs_of(int device);

}  // namespace lockstep::detail::runtime
