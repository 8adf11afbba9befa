// What the CPU's NCCL promises beyond NVIDIA's, in one process. These tests need three devices.
#include <array>
#include <cmath>
#include <ctime>
#include <future>
#include <thread>

#include "backends/openmp/runtime/gate.hpp"
#include "backends/openmp/runtime/work.hpp"
#include "libraries/nccl/omp/secret.hpp"
#include "team.hpp"

namespace {

ncclResult_t error_of(const Member& member) {
  ncclResult_t error = ncclSuccess;
  REQUIRE_OK(ncclCommGetAsyncError(member.comm, &error));
  return error;
}

}  // namespace

TEST_SUITE_BEGIN("three devices" * doctest::skip());

TEST_CASE("every rank gets the sum in the order of the ranks") {
  const Team team = Team::of_all_devices();
  REQUIRE(team.count == 3);
  const auto value = [](int rank, size_t i) { return std::sin(static_cast<float>(i * 3 + rank)); };
  for (const size_t size : {100, 100000}) {
    const Arrays arrays(team, size * sizeof(float));
    std::vector<float> values(size), sums(size);
    for (const Member& m : team.members) {
      for (size_t i = 0; i < size; ++i) sums[i] += values[i] = value(m.rank, i);
      arrays.write(m, values);
    }
    team.together([&](const Member& m) {
      REQUIRE_OK(ncclAllReduce(arrays.of(m), arrays.of(m), size, ncclFloat, ncclSum, m.comm, m.stream));
    });
    for (const Member& m : team.members) REQUIRE((arrays.read<float>(m) == sums));
  }
}

TEST_CASE("integers wrap round, a maximum passes over NaN, and all-to-all works in place") {
  const Team team = Team::of_all_devices();
  const Arrays whole(team, sizeof(int)), real(team, sizeof(float)), parts(team, 3 * sizeof(int));
  for (const Member& m : team.members) {
    whole.write<int>(m, {INT_MAX});
    real.write<float>(m, {m.rank == 1 ? -2.0F : NAN});
    parts.write<int>(m, {m.rank, 10 + m.rank, 20 + m.rank});
  }
  team.together([&](const Member& m) {
    REQUIRE_OK(ncclAllReduce(whole.of(m), whole.of(m), 1, ncclInt, ncclSum, m.comm, m.stream));
    REQUIRE_OK(ncclAllReduce(real.of(m), real.of(m), 1, ncclFloat, ncclMax, m.comm, m.stream));
    REQUIRE_OK(ncclAlltoAll(parts.of(m), parts.of(m), 1, ncclInt, m.comm, m.stream));
  });
  for (const Member& m : team.members) {
    REQUIRE(whole.read<int>(m)[0] == INT_MAX - 2);
    REQUIRE(real.read<float>(m)[0] == -2);
    REQUIRE((parts.read<int>(m) == std::vector<int>{10 * m.rank, 10 * m.rank + 1, 10 * m.rank + 2}));
  }
}

TEST_CASE("ranks that wait hold no thread of the runtime's, and no core") {
  const Team team = Team::of_all_devices();
  const Arrays arrays(team, sizeof(int));
  const auto add = [&](const Member& m) {
    REQUIRE_OK(ncclAllReduce(arrays.of(m), arrays.of(m), 1, ncclInt, ncclSum, m.comm, m.stream));
  };
  for (const Member& m : team.members) arrays.write<int>(m, {m.rank + 1});
  add(team.members[0]);
  add(team.members[1]);
  const std::clock_t start = std::clock();
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  REQUIRE(std::clock() - start < CLOCKS_PER_SEC / 10);
  REQUIRE(cudaStreamQuery(team.members[0].stream) == cudaErrorNotReady);

  const Member& last = team.members[2];
  REQUIRE_OK(cudaLaunchHostFunc(last.stream, [](void*) {}, nullptr));
  arrays.write<int>(last, {10});
  add(last);
  for (const Member& m : team.members) REQUIRE(arrays.read<int>(m)[0] == 13);
}

TEST_CASE("calls that disagree fail on every rank, and write nothing") {
  for (int difference = 0; difference < 5; ++difference) {
    const Team team = Team::of_all_devices();
    const Arrays arrays(team, 2 * sizeof(int));
    for (const Member& m : team.members) arrays.write<int>(m, {5, 6});
    team.together([&](const Member& m) {
      const auto differs = [&](int way) { return m.rank == 1 && difference == way; };
      char* const a = arrays.of(m);
      REQUIRE_OK(differs(0) ? ncclBcast(a, 1, ncclInt, 0, m.comm, m.stream)
                            : ncclReduce(a, a, differs(1) ? 2 : 1, differs(2) ? ncclFloat : ncclInt,
                                         differs(3) ? ncclProd : ncclSum, differs(4) ? 1 : 0, m.comm, m.stream));
    });
    for (const Member& m : team.members) {
      REQUIRE((arrays.read<int>(m) == std::vector<int>{5, 6}));
      REQUIRE(error_of(m) == ncclInvalidUsage);
      REQUIRE(ncclBcast(arrays.of(m), 1, ncclInt, 0, m.comm, m.stream) == ncclInvalidUsage);
    }
  }
}

TEST_CASE("a message of another size is not stored") {
  const Team team = Team::of_all_devices();
  const Arrays arrays(team, 2 * sizeof(int));
  const Member &from = team.members[0], &to = team.members[2];
  for (const Member& m : team.members) arrays.write<int>(m, {m.rank, m.rank});
  REQUIRE(ncclSend(arrays.of(from), 2, ncclInt, 2, from.comm, to.stream) == ncclUnhandledCudaError);
  REQUIRE_OK(ncclSend(arrays.of(from), 2, ncclInt, 2, from.comm, from.stream));
  REQUIRE_OK(ncclRecv(arrays.of(to), 1, ncclInt, 0, to.comm, to.stream));
  REQUIRE((arrays.read<int>(to) == std::vector<int>{2, 2}));
  REQUIRE(error_of(to) == ncclInvalidUsage);
}

TEST_CASE("aborting frees the rank's stream, and fails those that wait for it") {
  const Team team = Team::of_all_devices();
  const Arrays arrays(team, sizeof(int));
  const Member &first = team.members[0], &second = team.members[1];
  REQUIRE_OK(ncclRecv(arrays.of(first), 1, ncclInt, 2, first.comm, first.stream));
  REQUIRE_OK(ncclRecv(arrays.of(second), 1, ncclInt, 0, second.comm, second.stream));
  auto watchdog = std::async(std::launch::async, [&] { return ncclCommAbort(first.comm); });
  team.synchronize();
  REQUIRE_OK(watchdog.get());
  REQUIRE(error_of(second) == ncclRemoteError);
  REQUIRE(ncclCommDestroy(first.comm) == ncclInvalidArgument);
}

TEST_CASE("a device that fails does not hold up the others") {
  const Team team = Team::of_all_devices();
  const Arrays arrays(team, sizeof(int));
  for (const Member& m : team.members) arrays.write<int>(m, {1});
  // The device fails once the call is queued, and drops it.
  namespace runtime = lockstep::detail::runtime;
  const runtime::Gate gate;
  cudaStream_t last = team.members[2].stream;
  REQUIRE_OK(gate.hold(last));
  REQUIRE_OK(runtime::queue_work(last, "the test", [](runtime::Work& work) { work.reads("input", {nullptr, 1}); }));
  team.together([&](const Member& m) { REQUIRE_OK(ncclBcast(arrays.of(m), 1, ncclInt, 0, m.comm, m.stream)); });
  gate.open();
  for (const Member& m : team.members) {
    REQUIRE(cudaStreamSynchronize(m.stream) == (m.rank == 2 ? cudaErrorIllegalAddress : cudaSuccess));
    REQUIRE(error_of(m) == (m.rank == 2 ? ncclUnhandledCudaError : ncclRemoteError));
  }
  REQUIRE_OK(cudaDeviceReset());
}

TEST_CASE("ranks that cannot form a communicator are told") {
  const auto join = [](std::initializer_list<std::array<int, 3>> callers) {
    ncclUniqueId id;
    ncclComm_t comms[3] = {}, *next = comms;
    REQUIRE_OK(ncclGetUniqueId(&id));
    REQUIRE_OK(ncclGroupStart());
    for (const auto& [device, count, rank] : callers) {
      REQUIRE_OK(cudaSetDevice(device));
      REQUIRE_OK(ncclCommInitRank(next++, count, id, rank));
    }
    const ncclResult_t result = ncclGroupEnd();
    REQUIRE(comms[0] == nullptr);
    return result;
  };
  REQUIRE(join({{0, 2, 0}, {0, 2, 1}}) == ncclInvalidUsage);
  REQUIRE(join({{0, 2, 0}, {1, 2, 0}}) == ncclInvalidUsage);
  REQUIRE(join({{0, 2, 0}, {1, 3, 1}}) != ncclSuccess);

  ncclUniqueId id;
  ncclComm_t comm = nullptr;
  ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
  config.blocking = 0;
  REQUIRE_OK(ncclGetUniqueId(&id));
  REQUIRE(ncclCommInitRankConfig(&comm, 2, id, 1, &config) == ncclInProgress);
  REQUIRE(error_of({comm}) == ncclInProgress);
  REQUIRE_OK(ncclCommAbort(comm));
}

TEST_CASE("the keyed hash is SipHash-2-4") {
  const unsigned char message[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14};
  REQUIRE(lockstep::detail::nccl::keyed_hash({0x0706050403020100, 0x0f0e0d0c0b0a0908}, message, 15) ==
          0xa129ca6149be45e5);
}

TEST_SUITE_END();
