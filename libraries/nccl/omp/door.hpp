// Connections whose two ends have proved to each other that they know the unique id, without sending it.
//
// The listener sends a random challenge. The caller sends its own, with its greeting and a proof over all three. The
// listener answers with a second proof over the same. What follows is neither signed nor encrypted.
#pragma once

#include <list>

#include "sockets.hpp"

namespace lockstep::detail::nccl {

// Where a rank is.
struct Address {
  uint64_t machine = 0;
  Endpoint network;
};

struct Greeting {
  int32_t rank = 0, count = 0;
  int32_t callee = 0, lane = 0;
  Address address;
};

struct Visitor {
  Descriptor socket;
  Greeting greeting;
};

struct Knock {
  Secret challenge;
  Greeting greeting;
  Secret proof;
};

class Door {
 public:
  Door(const Secret& secret, int callee) : secret_(secret), callee_(callee) {}

  void add(Descriptor listener) { listeners_.push_back(std::move(listener)); }

  // The next caller that knows the secret. Others are dropped, and a silent one holds up nobody.
  Visitor admit(const Patience& patience);

 private:
  struct Caller {
    Descriptor socket;
    Secret challenge;
    Clock::time_point arrival = Clock::now();
    Knock knock{};
    size_t heard = 0;
  };

  void challenge_callers();
  // False if the caller is to be dropped.
  bool hear(Caller& caller) const;

  const Secret secret_;
  const int callee_;
  std::vector<Descriptor> listeners_;
  std::list<Caller> callers_;
};

void introduce(const Descriptor& socket, const Secret& secret, const Greeting& greeting, const Patience& patience);

}  // namespace lockstep::detail::nccl
