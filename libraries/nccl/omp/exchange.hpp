// A rank's transfers to and from all others, which advance together so that no order of them can deadlock.
#pragma once

#include <deque>

#include "links.hpp"

namespace lockstep::detail::nccl {

class Exchange {
 public:
  Exchange(int own_rank, std::vector<std::unique_ptr<Link>> links, const Alarm& alarm);

  // These only queue. `then` runs before any later byte of that peer and lane is stored.
  void send(int peer, Lane lane, const void* from, size_t bytes);
  void receive(int peer, Lane lane, void* to, size_t bytes, std::function<void()> then = {});

  // Moves the bytes of all lanes until this one has none left.
  void finish(Lane lane);

  // Valid until the next call.
  char* scratch(size_t bytes);

  const int rank, count;

 private:
  struct Transfer {
    char* next;
    size_t left;
    std::function<void()> then;
  };

  struct Channel {
    std::unique_ptr<Link> link;
    std::deque<Transfer> sends, receives;
  };

  // Tells whether any byte has moved.
  bool advance();
  void sleep();

  const Alarm& alarm_;
  std::vector<Channel> channels_;
  size_t unfinished_[lane_count] = {};
  std::vector<char> scratch_;
};

}  // namespace lockstep::detail::nccl
