// NCCL in one process, on as many devices as there are.
#include <algorithm>
#include <cstring>
#include <future>
#include <string>
#include <thread>

#include "team.hpp"

TEST_CASE("one thread drives all devices") {
  const Team team = Team::of_all_devices();
  REQUIRE(team.count == devices_to_use());
  check_reductions(team);
  check_collectives(team);
  check_messages(team);
  check_weighted_sums(team);
  check_split(team);
}

TEST_CASE("each device has a thread") {
  ncclUniqueId id;
  REQUIRE_OK(ncclGetUniqueId(&id));
  const int count = devices_to_use();
  std::vector<std::future<void>> threads(count);
  for (int rank = 0; rank < count; ++rank) {
    threads[rank] = std::async(std::launch::async, [=] {
      REQUIRE_OK(cudaSetDevice(count - 1 - rank));
      const Team team = Team::of_rank(id, rank, count);
      REQUIRE(team.members[0].rank == rank);
      REQUIRE(team.members[0].device == count - 1 - rank);
      check_messages(team);
      check_split(team);
    });
  }
  for (std::future<void>& thread : threads) thread.get();
}

TEST_CASE("ranks join in a group, and calls keep the order of their streams") {
  ncclUniqueId id;
  REQUIRE_OK(ncclGetUniqueId(&id));
  const int count = devices_to_use();
  std::vector<ncclComm_t> comms(count);
  REQUIRE_OK(ncclGroupStart());
  for (int rank = 0; rank < count; ++rank) {
    REQUIRE_OK(cudaSetDevice(rank));
    REQUIRE_OK(ncclCommInitRank(&comms[rank], count, id, rank));
  }
  REQUIRE_OK(ncclGroupEnd());
  const Team team(comms);

  // A group takes two streams of each device, which also wait for each other.
  const Arrays arrays(team, 4 * sizeof(int));
  for (const Member& m : team.members) arrays.write<int>(m, {0, 0, 0, 0});
  int byte = 0;
  for (int round = 0; round < 3; ++round) {
    ++byte;
    for (const Member& m : team.members) {
      REQUIRE_OK(cudaSetDevice(m.device));
      REQUIRE_OK(cudaMemsetAsync(arrays.of(m), byte, sizeof(int), m.stream));
    }
    team.together([&](const Member& m) {
      int* const array = arrays.of<int>(m);
      REQUIRE_OK(ncclAllReduce(array, array + 1, 1, ncclInt, ncclSum, m.comm, m.stream));
      REQUIRE_OK(ncclAllReduce(array, array + 2, 1, ncclInt, ncclMax, m.comm, nullptr));
    });
    for (const Member& m : team.members) {
      REQUIRE_OK(cudaSetDevice(m.device));
      int* const array = arrays.of<int>(m);
      REQUIRE_OK(cudaMemcpyAsync(array + 3, array + 1, sizeof(int), cudaMemcpyDeviceToDevice, m.stream));
    }
  }
  const int value = byte * 0x01010101;
  for (const Member& m : team.members) {
    REQUIRE((arrays.read<int>(m) == std::vector<int>{value, count * value, value, count * value}));
  }
}

TEST_CASE("versions and texts") {
  int version = 0;
  REQUIRE_OK(ncclGetVersion(&version));
  CHECK(version / 100 == NCCL_VERSION(NCCL_MAJOR, NCCL_MINOR, NCCL_PATCH) / 100);
  CHECK(ncclGetVersion(nullptr) == ncclInvalidArgument);
  CHECK(std::string(ncclGetErrorString(ncclSuccess)) == "no error");
  CHECK(std::string(ncclGetErrorString(ncclInvalidUsage)).find("invalid usage") == 0);
  CHECK(std::string(ncclGetErrorString(ncclNumResults)) == "unknown result code");
}

TEST_CASE("bad arguments") {
  ncclUniqueId id;
  ncclComm_t comms[2] = {};
  REQUIRE_OK(cudaSetDevice(0));
  REQUIRE_OK(ncclGetUniqueId(&id));
  CHECK(ncclGetUniqueId(nullptr) == ncclInvalidArgument);
  CHECK(ncclGroupEnd() == ncclInvalidUsage);
  CHECK(ncclCommInitRank(comms, 0, id, 0) == ncclInvalidArgument);
  CHECK(ncclCommInitRank(comms, 1, id, 1) == ncclInvalidArgument);
  CHECK(ncclCommInitAll(comms, -1, nullptr) == ncclInvalidArgument);
  CHECK(ncclCommInitAll(nullptr, 1, nullptr) == ncclInvalidArgument);
  CHECK(ncclCommDestroy(nullptr) == ncclSuccess);
  CHECK(ncclCommAbort(nullptr) == ncclSuccess);

  const Team team = Team::of_rank(id, 0, 1);
  const Member& m = team.members[0];
  const Arrays arrays(team, 64);
  char* const a = arrays.of(m);
  int number = 0;
  CHECK(ncclCommCount(nullptr, &number) == ncclInvalidArgument);
  CHECK(ncclCommUserRank(m.comm, nullptr) == ncclInvalidArgument);
  CHECK(ncclAllReduce(a, a, 4, ncclNumTypes, ncclSum, m.comm, m.stream) == ncclInvalidArgument);
  CHECK(ncclAllReduce(a, a, 4, ncclInt, ncclNumOps, m.comm, m.stream) == ncclInvalidArgument);
  CHECK(ncclAllReduce(nullptr, nullptr, 0, ncclInt, ncclSum, m.comm, m.stream) == ncclSuccess);
  CHECK(ncclBroadcast(a, a, 4, ncclInt, 1, m.comm, m.stream) == ncclInvalidArgument);
  CHECK(ncclReduce(a, a, 0, ncclInt, ncclSum, -1, m.comm, m.stream) == ncclInvalidArgument);
  CHECK(ncclSend(a, 4, ncclInt, 1, m.comm, m.stream) == ncclInvalidArgument);
  CHECK(std::strlen(ncclGetLastError(nullptr)) > 0);

  ncclRedOp_t op = ncclSum;
  float weight = 2;
  REQUIRE_OK(ncclRedOpCreatePreMulSum(&op, &weight, ncclFloat, ncclScalarHostImmediate, m.comm));
  CHECK(ncclAllReduce(a, a, 4, ncclInt, op, m.comm, m.stream) == ncclInvalidArgument);
  CHECK(ncclRedOpDestroy(op, m.comm) == ncclSuccess);
  CHECK(ncclRedOpDestroy(op, m.comm) == ncclInvalidArgument);
  CHECK(ncclRedOpDestroy(ncclSum, m.comm) == ncclInvalidArgument);

  // One bad call spoils its group, and not the communicator.
  arrays.write<int>(m, {1, 2});
  REQUIRE_OK(ncclGroupStart());
  CHECK(ncclAllReduce(a, a + 4, 1, ncclInt, ncclSum, m.comm, m.stream) == ncclSuccess);
  CHECK(ncclRecv(a, 4, ncclInt, -1, m.comm, m.stream) == ncclInvalidArgument);
  CHECK(ncclGroupEnd() == ncclInvalidArgument);
  ncclResult_t error = ncclInternalError;
  REQUIRE_OK(ncclCommGetAsyncError(m.comm, &error));
  CHECK(error == ncclSuccess);

#ifdef LOCKSTEP_OWN_NCCL
  const int twice[] = {0, 0}, missing = 64;
  CHECK(ncclCommInitAll(comms, 2, twice) == ncclInvalidUsage);
  CHECK(ncclCommInitAll(comms, 1, &missing) == ncclInvalidArgument);
  CHECK(ncclCommInitAll(comms, 0, nullptr) == ncclSuccess);
  CHECK(ncclCommInitRank(comms, 1, ncclUniqueId{}, 0) == ncclInvalidArgument);
  CHECK(ncclAllReduce(a, a, 4, ncclInt, ncclSum, nullptr, m.stream) == ncclInvalidArgument);
  CHECK(ncclAllReduce(nullptr, a, 4, ncclInt, ncclSum, m.comm, m.stream) == ncclInvalidArgument);
  CHECK(ncclAllGather(a, a, SIZE_MAX / 2, ncclInt, m.comm, m.stream) == ncclInvalidArgument);
  CHECK(ncclSend(a, 4, ncclInt, 0, m.comm, m.stream) == ncclInvalidUsage);
#endif
}

#if NCCL_VERSION_CODE >= NCCL_VERSION(2, 27, 0)

TEST_CASE("configured communicators, and registered memory") {
  const auto outcome = [](ncclComm_t comm, ncclResult_t result) {
    while (result == ncclInProgress) {
      std::this_thread::yield();
      REQUIRE_OK(ncclCommGetAsyncError(comm, &result));
    }
    return result;
  };
  ncclUniqueId id;
  ncclComm_t comm = nullptr;
  ncclConfig_t config = NCCL_CONFIG_INITIALIZER, blank = {};
  REQUIRE_OK(cudaSetDevice(0));
  REQUIRE_OK(ncclGetUniqueId(&id));
  CHECK(ncclCommInitRankConfig(&comm, 1, id, 0, &blank) == ncclInvalidArgument);
  config.blocking = 5;
  CHECK(ncclCommInitRankConfig(&comm, 1, id, 0, &config) == ncclInvalidArgument);

  config.blocking = 0;
  const ncclResult_t begun = ncclCommInitRankConfig(&comm, 1, id, 0, &config);
  REQUIRE_OK(outcome(comm, begun));
  REQUIRE_OK(outcome(comm, ncclCommFinalize(comm)));
  REQUIRE_OK(ncclCommDestroy(comm));

  REQUIRE_OK(ncclGetUniqueId(&id));
  REQUIRE_OK(ncclCommInitRankScalable(&comm, 1, 0, 1, &id, nullptr));
  void *memory = nullptr, *handle = nullptr;
  ncclWindow_t window = nullptr;
  REQUIRE_OK(ncclMemAlloc(&memory, 4096));
  REQUIRE_OK(ncclCommRegister(comm, memory, 4096, &handle));
  REQUIRE_OK(ncclCommWindowRegister(comm, memory, 4096, &window, NCCL_WIN_COLL_SYMMETRIC));
  int* const numbers = static_cast<int*>(memory);
  int result = 0;
  REQUIRE_OK(cudaMemset(memory, 1, sizeof(int)));
  REQUIRE_OK(ncclAllReduce(numbers, numbers + 1, 1, ncclInt, ncclSum, comm, nullptr));
  REQUIRE_OK(cudaMemcpy(&result, numbers + 1, sizeof result, cudaMemcpyDeviceToHost));
  CHECK(result == 0x01010101);
  CHECK(ncclCommRegister(nullptr, memory, 4096, &handle) == ncclInvalidArgument);
  REQUIRE_OK(ncclCommWindowDeregister(comm, window));
  REQUIRE_OK(ncclCommDeregister(comm, handle));
  REQUIRE_OK(ncclMemFree(memory));
  REQUIRE_OK(ncclCommFinalize(comm));
  CHECK(ncclCommFinalize(comm) == ncclInvalidArgument);
  REQUIRE_OK(ncclCommDestroy(comm));

  REQUIRE_OK(ncclCommInitAll(&comm, 1, nullptr));
  REQUIRE_OK(ncclCommAbort(comm));
}

#endif

TEST_CASE("each launch of a graph makes the calls that were captured") {
  const Team team = Team::of_all_devices();
  const Arrays arrays(team, sizeof(int));
  for (const Member& m : team.members) {
    arrays.write(m, std::vector{m.rank + 1});
    REQUIRE_OK(cudaStreamSynchronize(m.stream));
  }
  for (const Member& m : team.members) REQUIRE_OK(cudaStreamBeginCapture(m.stream, cudaStreamCaptureModeThreadLocal));
  team.together([&](const Member& m) {
    REQUIRE_OK(ncclAllReduce(arrays.of(m), arrays.of(m), 1, ncclInt, ncclSum, m.comm, m.stream));
  });
  std::vector<cudaGraphExec_t> programs(team.count);
  for (const Member& m : team.members) {
    cudaGraph_t graph = nullptr;
    REQUIRE_OK(cudaStreamEndCapture(m.stream, &graph));
    REQUIRE_OK(cudaGraphInstantiate(&programs[m.rank], graph));
    REQUIRE_OK(cudaGraphDestroy(graph));
  }
  for (int round = 0; round < 2; ++round) {
    for (const Member& m : team.members) REQUIRE_OK(cudaGraphLaunch(programs[m.rank], m.stream));
  }
  for (const Member& m : team.members) {
    REQUIRE(arrays.read<int>(m)[0] == team.count * team.count * (team.count + 1) / 2);
    REQUIRE_OK(cudaGraphExecDestroy(programs[m.rank]));
  }
}
