// Memory and events that processes share, as the rest of the runtime meets them.
#pragma once

#include "allocations.hpp"
#include "task.hpp"

namespace lockstep::detail::runtime {

// The spare bytes that a new allocation needs on each side, so that its pages hold nothing else and can be shared.
size_t margin_for_sharing(size_t bytes, MemoryKind kind, size_t live_allocations);

// For each allocation that ends. Its pages become private again, and are freed if they were another process's.
// If that fails they must not go back to the heap, since another process may still write them.
bool end_sharing(const void* begin);

// The part of an interprocess event that every process sees.
class SharedEvent;

std::shared_ptr<SharedEvent> make_shared_event();

// Begins a recording, which ends when a stream passes the mark.
std::unique_ptr<Task> make_mark(const std::shared_ptr<SharedEvent>& event);

// Reached when the latest recording of any process has ended.
Point latest_point(const std::shared_ptr<SharedEvent>& event);

// In events.cpp. An event that was not made with cudaEventInterprocess has no shared part.
std::shared_ptr<SharedEvent> shared_part_of(cudaEvent_t event);
cudaEvent_t add_event(std::shared_ptr<SharedEvent> shared_part);

}  // namespace lockstep::detail::runtime
