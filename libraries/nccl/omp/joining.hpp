// How ranks find each other from a unique id, and link every pair.
//
// On one machine each rank listens on a local socket whose name follows from the id, so the id needs no server. An id
// for several machines also names a port of the process that made it, where the ranks learn each other's addresses.
#pragma once

#include <nccl.h>

#include <thread>

#include "door.hpp"
#include "links.hpp"

namespace lockstep::detail::nccl {

// What a unique id holds.
struct Identity {
  uint64_t format;
  Secret secret;
  Address maker;
};

Identity make_local_identity();
Identity read_identity(const ncclUniqueId& id);

// All that a rank needs to join the others.
struct Plan {
  Secret secret{};
  int rank = 0;
  std::vector<Address> addresses;  // By rank.
  Descriptor network_listener;

  int count() const { return static_cast<int>(addresses.size()); }
  bool has_several_machines() const;

  // Listens on a new port of that host, and gives this rank's address.
  Address listen_beside(Endpoint host);
};

Plan meet(const Identity& identity, int rank, int count, const Alarm& alarm);

// Gives the links by peer and lane, with none to the rank itself. Nothing listens afterwards.
std::vector<std::unique_ptr<Link>> link_ranks(Plan& plan, const Alarm& alarm);

// A thread that takes none of the program's signals.
std::thread start_quiet_thread(std::function<void()> function);

}  // namespace lockstep::detail::nccl
