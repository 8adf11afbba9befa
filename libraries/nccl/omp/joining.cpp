#include "joining.hpp"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <map>

#include "backends/openmp/runtime/team.hpp"
#include "libraries/nccl/api.hpp"

namespace lockstep::detail::nccl {
namespace {

// It changes whenever what ranks say to each other does.
constexpr uint64_t identity_format = 0x314c43434e534c;
constexpr int host_of_meeting = -1;

void require_same_count(const Greeting& greeting, int count) {
  if (greeting.count == count) return;
  fail(ncclInvalidUsage, "rank " + std::to_string(greeting.rank) + " counts " + std::to_string(greeting.count) +
                             " ranks, and another counts " + std::to_string(count));
}

[[noreturn]] void fail_for_twin(const Greeting& greeting) {
  fail(ncclInvalidUsage, "two callers have given rank " + std::to_string(greeting.rank));
}

// Waits for every rank, and tells each the addresses of all.
void host_meeting(const Secret& secret, Descriptor listener) {
  const Alarm alarm;
  Patience patience(alarm);
  Door door(secret, host_of_meeting);
  door.add(std::move(listener));
  // A program may make an id long before it uses it.
  patience.stop_clock();
  std::map<int, Visitor> visitors;
  size_t count = 0;
  do {
    Visitor visitor = door.admit(patience);
    const Greeting greeting = visitor.greeting;
    if (visitors.empty()) {
      count = greeting.count;
      make_room_for_descriptors(count);
      patience.restart_clock();
    }
    require_same_count(greeting, static_cast<int>(count));
    patience.depend_on(visitor.socket);
    if (!visitors.emplace(greeting.rank, std::move(visitor)).second) fail_for_twin(greeting);
  } while (visitors.size() < count);

  std::vector<Address> addresses;
  addresses.reserve(count);
  for (const auto& [rank, visitor] : visitors) addresses.push_back(visitor.greeting.address);
  // A rank hangs up once it has the addresses, which is no failure now.
  const Patience for_answers(alarm);
  for (const auto& [rank, visitor] : visitors) {
    for_answers.send_all(visitor.socket, addresses.data(), count * sizeof(Address));
  }
}

Endpoint socket_of_rank(const Plan& plan, int rank) {
  return local_endpoint(derive(plan.secret, Purpose::socket_name, int64_t{rank}));
}

}  // namespace

std::thread start_quiet_thread(std::function<void()> function) {
  return runtime::start_thread([function = std::move(function)] {
    sigset_t signals;
    sigfillset(&signals);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&signals, fault);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    function();
  });
}

Identity make_local_identity() { return {identity_format, random_secret(), {this_machine(), {}}}; }

Identity read_identity(const ncclUniqueId& id) {
  Identity identity{};
  static_assert(sizeof identity <= sizeof id);
  std::memcpy(static_cast<void*>(&identity), &id, sizeof identity);
  require_argument(identity.format == identity_format, "the unique id is none that ncclGetUniqueId has made");
  return identity;
}

// This calls nothing of the runtime's API, so a process may still fork its ranks afterwards.
void get_unique_id(ncclUniqueId* id) {
  result_at(id) = {};
  if (std::getenv("NCCL_COMM_ID") != nullptr) {
    fail(ncclInvalidUsage,
         "NCCL_COMM_ID is set, but an address alone is no secret; unset it, and pass one rank's id on");
  }
  Identity identity = make_local_identity();
  if (const std::optional<Endpoint> host = network_endpoint()) {
    const auto listener = std::make_shared<Descriptor>(listen_at(*host));
    identity.maker.network = endpoint_of(*listener);
    start_quiet_thread([listener, secret = identity.secret] {
      if (status_after([&] { host_meeting(secret, std::move(*listener)); }) != ncclSuccess) print_reason("NCCL");
    }).detach();
  }
  std::memcpy(id, &identity, sizeof identity);
}

bool Plan::has_several_machines() const {
  return std::any_of(addresses.begin(), addresses.end(),
                     [&](const Address& address) { return address.machine != addresses.front().machine; });
}

Address Plan::listen_beside(Endpoint host) {
  host.port = 0;
  network_listener = listen_at(host);
  return {this_machine(), endpoint_of(network_listener)};
}

Plan meet(const Identity& identity, int rank, int count, const Alarm& alarm) {
  Plan plan{identity.secret, rank, std::vector<Address>(count, identity.maker), {}};
  if (identity.maker.network.family == 0) {
    if (this_machine() == identity.maker.machine) return plan;
    fail(ncclInvalidUsage,
         "the unique id was made on another machine, for that machine alone; set NCCL_SOCKET_IFNAME "
         "there to the network's interface");
  }
  const Patience patience(alarm);
  const Descriptor socket = connect_to(identity.maker.network, patience);
  // The others reach this rank by the interface through which it reaches the id's maker.
  const Address own = plan.listen_beside(endpoint_of(socket));
  introduce(socket, plan.secret, {rank, count, host_of_meeting, 0, own}, patience);
  patience.receive_all(socket, plan.addresses.data(), count * sizeof(Address));
  return plan;
}

// Each rank calls those below it, and then admits those above.
std::vector<std::unique_ptr<Link>> link_ranks(Plan& plan, const Alarm& alarm) {
  const int rank = plan.rank, count = plan.count();
  std::vector<std::unique_ptr<Link>> links(size_t{lane_count} * count);
  Descriptor network_listener = std::move(plan.network_listener);
  if (count == 1) return links;
  // All the ranks may be in this process.
  make_room_for_descriptors(links.size() * count);
  Patience patience(alarm);
  Door door(plan.secret, rank);
  door.add(listen_at(socket_of_rank(plan, rank)));
  if (plan.has_several_machines()) door.add(std::move(network_listener));
  network_listener = {};

  const auto is_near = [&](int peer) { return plan.addresses[peer].machine == plan.addresses[rank].machine; };
  const auto add = [&](Descriptor socket, int peer, int lane) {
    patience.depend_on(socket);
    links[peer * lane_count + lane] = is_near(peer)
                                          ? link_in_memory(std::move(socket), peer, count, peer > rank, patience)
                                          : link_over_network(std::move(socket), peer);
  };
  for (int place = 0; place < rank * lane_count; ++place) {
    const int peer = place / lane_count, lane = place % lane_count;
    Descriptor socket = connect_to(is_near(peer) ? socket_of_rank(plan, peer) : plan.addresses[peer].network, patience);
    introduce(socket, plan.secret, {rank, count, peer, lane, {}}, patience);
    add(std::move(socket), peer, lane);
  }
  for (int missing = (count - 1 - rank) * lane_count; missing > 0; --missing) {
    auto [socket, greeting] = door.admit(patience);
    require_same_count(greeting, count);
    if (links.at(greeting.rank * lane_count + greeting.lane) != nullptr) fail_for_twin(greeting);
    add(std::move(socket), greeting.rank, greeting.lane);
  }
  return links;
}

}  // namespace lockstep::detail::nccl
