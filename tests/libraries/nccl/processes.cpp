// Ranks in forked processes, on the CPU. NCCL_HOSTID makes them count as several machines, which talk over loopback.
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <string>

#include "libraries/nccl/omp/joining.hpp"
#include "team.hpp"

namespace {

using Rank = std::function<void(const ncclUniqueId& id, int rank)>;

// Each letter of `machines` is a rank on that machine. Rank 0 makes the id, and a pipe takes it to the others. A rank
// ends well if it returns, or is killed by SIGKILL. This process never uses a device, so that its children can.
void fork_ranks(const std::string& machines, bool has_network, const Rank& body) {
  int ends[2];
  REQUIRE_OK(pipe(ends));
  std::cout.flush();
  std::vector<pid_t> children;
  for (int rank = 0; rank < static_cast<int>(machines.size()); ++rank) {
    REQUIRE(children.emplace_back(fork()) >= 0);
    if (children.back() != 0) continue;
    alarm(120);
    int status = 0;
    try {
      setenv("NCCL_HOSTID", machines.substr(rank, 1).c_str(), 1);
      if (has_network) setenv("NCCL_SOCKET_IFNAME", "=lo", 1);
      ncclUniqueId id;
      REQUIRE((rank == 0 ? ncclGetUniqueId(&id) == ncclSuccess : read(ends[0], &id, sizeof id) == sizeof id));
      for (size_t i = 1; i < machines.size() && rank == 0; ++i) REQUIRE(write(ends[1], &id, sizeof id) == sizeof id);
      body(id, rank);
    } catch (...) {
      status = 1;
    }
    std::cout.flush();
    _exit(status);
  }
  for (const pid_t child : children) {
    int status = 0;
    CHECK(waitpid(child, &status, 0) == child);
    CHECK((status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)));
  }
  for (const int end : ends) close(end);
}

void require_reason(const char* text) { REQUIRE(std::strstr(ncclGetLastError(nullptr), text) != nullptr); }

}  // namespace

TEST_SUITE_BEGIN("processes" * doctest::skip());

TEST_CASE("ranks of one machine, and of several") {
  for (const std::string machines : {"aa", "abac"}) {
    fork_ranks(machines, machines != "aa", [&](const ncclUniqueId& id, int rank) {
      const Team team = Team::of_rank(id, rank, static_cast<int>(machines.size()));
      check_collectives(team);
      check_messages(team);
      check_weighted_sums(team);
      check_split(team);
    });
  }
}

TEST_CASE("a rank that dies fails the others, even if it leaves a child") {
  for (const std::string machines : {"aaa", "abc"}) {
    int ends[2];
    REQUIRE_OK(pipe(ends));
    fork_ranks(machines, machines != "aaa", [&](const ncclUniqueId& id, int rank) {
      const Team team = Team::of_rank(id, rank, 3);
      const Member& m = team.members[0];
      const Arrays arrays(team, sizeof(int));
      arrays.write<int>(m, {rank});
      if (rank == 1) {
        // The child lives until the test closes the pipe.
        char byte = 0;
        if (fork() == 0) _exit(close(ends[1]) + static_cast<int>(read(ends[0], &byte, 1)));
        REQUIRE_OK(ncclSend(arrays.of(m), 1, ncclInt, 2, m.comm, m.stream));
        team.synchronize();
        raise(SIGKILL);
      }
      // What it has sent still arrives.
      if (rank == 2) REQUIRE_OK(ncclRecv(arrays.of(m), 1, ncclInt, 1, m.comm, m.stream));
      REQUIRE_OK(ncclAllReduce(arrays.of(m), arrays.of(m), 1, ncclInt, ncclSum, m.comm, m.stream));
      REQUIRE(arrays.read<int>(m)[0] == rank / 2);
      ncclResult_t error = ncclSuccess;
      REQUIRE_OK(ncclCommGetAsyncError(m.comm, &error));
      REQUIRE(error == ncclRemoteError);
    });
    for (const int end : ends) close(end);
  }
}

TEST_CASE("nobody waits for ever for a rank that cannot join") {
  fork_ranks("ab", false, [](const ncclUniqueId& id, int rank) {
    setenv("LOCKSTEP_NCCL_JOIN_SECONDS", "1", 1);
    ncclComm_t comm = nullptr;
    REQUIRE(ncclCommInitRank(&comm, 2, id, rank) == (rank == 0 ? ncclRemoteError : ncclInvalidUsage));
    require_reason(rank == 0 ? "LOCKSTEP_NCCL_JOIN_SECONDS" : "NCCL_SOCKET_IFNAME");
  });
}

TEST_CASE("callers that do not know the id are turned away, and hold up nobody") {
  fork_ranks("ab", true, [](const ncclUniqueId& id, int rank) {
    if (rank == 1) {
      lockstep::detail::nccl::Identity identity = lockstep::detail::nccl::read_identity(id);
      sockaddr_in address{AF_INET, htons(identity.maker.network.port), {htonl(INADDR_LOOPBACK)}, {}};
      const int silent = socket(AF_INET, SOCK_STREAM, 0);
      REQUIRE_OK(connect(silent, reinterpret_cast<sockaddr*>(&address), sizeof address));

      identity.secret[1] ^= 1;
      ncclUniqueId wrong{};
      std::memcpy(&wrong, &identity, sizeof identity);
      ncclComm_t comm = nullptr;
      REQUIRE(ncclCommInitRank(&comm, 2, wrong, 1) == ncclRemoteError);
    }
    check_messages(Team::of_rank(id, rank, 2));
  });
}

TEST_CASE("an id names a port only if the job has several machines") {
  fork_ranks("a", false, [](const ncclUniqueId& id, int) {
    REQUIRE(lockstep::detail::nccl::read_identity(id).maker.network.family == 0);
    ncclUniqueId other;
    setenv("NCCL_SOCKET_IFNAME", "=l", 1);
    REQUIRE(ncclGetUniqueId(&other) == ncclInvalidUsage);
    require_reason("no such interface");
  });
}

TEST_SUITE_END();
