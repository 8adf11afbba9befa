// Where ranks listen: on sockets that only this machine reaches, and on TCP if a job has several machines.
#pragma once

#include <optional>

#include "secret.hpp"
#include "waiting.hpp"

namespace lockstep::detail::nccl {

struct Endpoint {
  uint32_t family = 0;  // Zero for none.
  uint32_t port = 0;
  Secret host{};  // An IP address, or the name of a socket that is in no folder and ends with its process.
};

// Ranks with the same number can reach each other's local sockets, and share memory.
uint64_t this_machine();

Endpoint local_endpoint(const Secret& name);

// The address at which other machines reach this one. There is none unless the environment shows that they will.
std::optional<Endpoint> network_endpoint();

// With the port 0, the system chooses one. No socket blocks.
Descriptor listen_at(const Endpoint& endpoint);
Endpoint endpoint_of(const Descriptor& socket);

// Empty if nobody waits.
Descriptor accept_from(const Descriptor& listener);

// Waits for a local socket to appear. One of TCP is open before anybody learns of it.
Descriptor connect_to(const Endpoint& endpoint, const Patience& patience);

// Sends at once, and notices within two minutes of silence that the other machine is gone.
void tune_for_network(const Descriptor& socket);

}  // namespace lockstep::detail::nccl
