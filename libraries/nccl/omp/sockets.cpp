#include "sockets.hpp"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string_view>

#include "errors.hpp"

namespace lockstep::detail::nccl {
namespace {

struct SystemAddress {
  union {
    sockaddr_un local{};
    sockaddr any;
    sockaddr_in v4;
    sockaddr_in6 v6;
  };
  socklen_t bytes = sizeof local;
};

SystemAddress to_system(const Endpoint& endpoint) {
  SystemAddress address;
  address.any.sa_family = endpoint.family;
  if (endpoint.family == AF_INET) {
    address.v4.sin_port = htons(endpoint.port);
    std::memcpy(&address.v4.sin_addr, endpoint.host.data(), sizeof(in_addr));
    address.bytes = sizeof address.v4;
  } else if (endpoint.family == AF_INET6) {
    address.v6.sin6_port = htons(endpoint.port);
    std::memcpy(&address.v6.sin6_addr, endpoint.host.data(), sizeof(in6_addr));
    address.bytes = sizeof address.v6;
  } else {
    address.bytes = offsetof(sockaddr_un, sun_path) + 1 +
                    std::snprintf(address.local.sun_path + 1, sizeof address.local.sun_path - 1,
                                  "lockstep-nccl-%016" PRIx64 "%016" PRIx64, endpoint.host[0], endpoint.host[1]);
  }
  return address;
}

Endpoint from_system(const SystemAddress& address) {
  const bool is_v4 = address.any.sa_family == AF_INET;
  Endpoint endpoint{address.any.sa_family, ntohs(is_v4 ? address.v4.sin_port : address.v6.sin6_port)};
  if (is_v4) std::memcpy(endpoint.host.data(), &address.v4.sin_addr, sizeof(in_addr));
  if (!is_v4) std::memcpy(endpoint.host.data(), &address.v6.sin6_addr, sizeof(in6_addr));
  return endpoint;
}

Descriptor open_socket(const Endpoint& endpoint) {
  return {"open a socket", [&] { return socket(endpoint.family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0); }};
}

long number_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::strtol(text, nullptr, 10) : 0;
}

// Open MPI's launcher, MPICH's and Slurm's each tell. Slurm also starts the others, so it is asked last.
bool job_has_several_machines() {
  for (const auto& [all, here] :
       {std::pair{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE"}, std::pair{"PMI_SIZE", "MPI_LOCALNRANKS"}}) {
    if (number_in(here) != 0) return number_in(all) > number_in(here);
  }
  return number_in("SLURM_STEP_NUM_NODES") > 1;
}

// As NCCL_SOCKET_IFNAME has it: beginnings of names, or whole ones after =. A leading ^ chooses all others.
bool is_chosen(std::string_view name, std::string_view list) {
  const auto skip = [&](char mark) {
    const bool is_there = !list.empty() && list.front() == mark;
    list.remove_prefix(is_there);
    return is_there;
  };
  const bool excludes = skip('^'), is_whole = skip('=');
  do {
    const std::string_view entry = list.substr(0, list.find(','));
    if (!entry.empty() && entry == (is_whole ? name : name.substr(0, entry.size()))) return !excludes;
    list.remove_prefix(entry.size());
  } while (skip(','));
  return excludes;
}

std::optional<Endpoint> find_interface(const char* list) {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) fail_to("list the network's interfaces");
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner(first, freeifaddrs);
  for (const int family : {AF_INET, AF_INET6}) {
    for (const ifaddrs* one = first; one != nullptr; one = one->ifa_next) {
      if (one->ifa_addr == nullptr || one->ifa_addr->sa_family != family) continue;
      if ((one->ifa_flags & IFF_RUNNING) == 0 || !is_chosen(one->ifa_name, list)) continue;
      SystemAddress address;
      std::memcpy(&address.local, one->ifa_addr, family == AF_INET ? sizeof address.v4 : sizeof address.v6);
      if (family == AF_INET || !IN6_IS_ADDR_LINKLOCAL(&address.v6.sin6_addr)) return from_system(address);
    }
  }
  return std::nullopt;
}

}  // namespace

uint64_t this_machine() {
  if (const char* name = std::getenv("NCCL_HOSTID")) return keyed_hash({}, name, std::strlen(name));
  char name[256] = {};
  const std::unique_ptr<FILE, int (*)(FILE*)> boot(std::fopen("/proc/sys/kernel/random/boot_id", "re"), std::fclose);
  if (boot == nullptr || std::fgets(name, sizeof name, boot.get()) == nullptr) gethostname(name, sizeof name - 1);
  // Each network namespace has its own local sockets.
  struct stat network = {};
  stat("/proc/self/ns/net", &network);
  return keyed_hash({network.st_ino, 0}, name, sizeof name);
}

Endpoint local_endpoint(const Secret& name) { return {AF_UNIX, 0, name}; }

std::optional<Endpoint> network_endpoint() {
  const char* const list = std::getenv("NCCL_SOCKET_IFNAME");
  if (list != nullptr && *list != '\0') {
    if (const std::optional<Endpoint> found = find_interface(list)) return found;
    fail(ncclInvalidUsage, std::string("NCCL_SOCKET_IFNAME is '") + list + "', and no such interface has an address");
  }
  if (!job_has_several_machines()) return std::nullopt;
  const std::optional<Endpoint> fast = find_interface("ib,hsn");
  return fast ? fast : find_interface("^lo,docker,virbr");
}

Descriptor listen_at(const Endpoint& endpoint) {
  Descriptor listener = open_socket(endpoint);
  const SystemAddress address = to_system(endpoint);
  if (bind(listener.number(), &address.any, address.bytes) == 0 && listen(listener.number(), SOMAXCONN) == 0) {
    return listener;
  }
  if (errno == EADDRINUSE && endpoint.family == AF_UNIX) fail(ncclInvalidUsage, "two callers have given this rank");
  fail_to("listen for other ranks");
}

Endpoint endpoint_of(const Descriptor& socket) {
  SystemAddress address;
  if (getsockname(socket.number(), &address.any, &address.bytes) != 0) fail_to("learn a socket's address");
  return from_system(address);
}

Descriptor accept_from(const Descriptor& listener) {
  Descriptor socket([&] { return accept4(listener.number(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK); });
  if (!socket.is_open() && (errno == EMFILE || errno == ENFILE)) fail_to("accept another rank");
  return socket;
}

Descriptor connect_to(const Endpoint& endpoint, const Patience& patience) {
  Descriptor socket = open_socket(endpoint);
  const SystemAddress address = to_system(endpoint);
  for (int pause = 1; connect(socket.number(), &address.any, address.bytes) != 0 && errno != EISCONN;) {
    if (errno == EINPROGRESS || errno == EALREADY || errno == EINTR) {
      patience.wait({{socket.number(), POLLOUT, 0}});
    } else if (endpoint.family != AF_UNIX) {
      const std::string cause = std::generic_category().message(errno);
      char host[INET6_ADDRSTRLEN] = {};
      inet_ntop(endpoint.family, endpoint.host.data(), host, sizeof host);
      fail(ncclRemoteError, std::string("cannot reach ") + host + " at port " + std::to_string(endpoint.port) + ": " +
                                cause + "; NCCL_SOCKET_IFNAME chooses the network");
    } else if (errno == ECONNREFUSED || errno == EAGAIN) {
      patience.wait({}, pause);
      pause = std::min(pause + 1, 50);
    } else {
      fail_to("reach another rank");
    }
  }
  return socket;
}

void tune_for_network(const Descriptor& socket) {
  const auto set = [&](int level, int option, int value) {
    setsockopt(socket.number(), level, option, &value, sizeof value);
  };
  set(IPPROTO_TCP, TCP_NODELAY, 1);
  set(SOL_SOCKET, SO_KEEPALIVE, 1);
  set(IPPROTO_TCP, TCP_KEEPIDLE, 60);
  set(IPPROTO_TCP, TCP_KEEPINTVL, 10);
  set(IPPROTO_TCP, TCP_KEEPCNT, 6);
}

}  // namespace lockstep::detail::nccl
