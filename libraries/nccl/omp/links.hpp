// A stream of bytes in each direction between two ranks: through shared memory, or through TCP.
#pragma once

#include <memory>

#include "waiting.hpp"

namespace lockstep::detail::nccl {

// Two ranks have a link for each, so that messages and collectives may pass each other.
enum Lane { collective_lane, message_lane, lane_count };

// No function blocks. Once the peer is gone, `write` fails, and `read` does after the last of its bytes.
class Link {
 public:
  virtual ~Link() = default;

  // Both give the number of bytes that they have moved, which may be 0.
  virtual size_t write(const char* from, size_t bytes) = 0;
  virtual size_t read(char* to, size_t bytes) = 0;

  // What to sleep on. The caller tries once more to move bytes before it sleeps, and calls `wake` if this was ready.
  virtual pollfd prepare_sleep(bool reads, bool writes) = 0;
  virtual void wake() {}
};

// The rank that listened makes the memory, which has no name and ends with the two ranks.
std::unique_ptr<Link> link_in_memory(Descriptor socket, int peer, int count, bool has_listened,
                                     const Patience& patience);
std::unique_ptr<Link> link_over_network(Descriptor socket, int peer);

// A part of `total` bytes for each of `count` ranks, within bounds. It is a power of two.
size_t share_per_rank(size_t total, int count);

}  // namespace lockstep::detail::nccl
