#include "team.hpp"

#include <algorithm>
#include <exception>

Team::Team(const std::vector<ncclComm_t>& comms) {
  for (ncclComm_t comm : comms) {
    Member& member = members.emplace_back(Member{comm});
    REQUIRE_OK(ncclCommCount(comm, &count));
    REQUIRE_OK(ncclCommUserRank(comm, &member.rank));
    REQUIRE_OK(ncclCommCuDevice(comm, &member.device));
    REQUIRE_OK(cudaSetDevice(member.device));
    REQUIRE_OK(cudaStreamCreate(&member.stream));
  }
}

Team::~Team() {
  for (const Member& member : members) {
    // After a failed test a call may wait for ever.
    std::uncaught_exceptions() != 0 ? ncclCommAbort(member.comm) : ncclCommDestroy(member.comm);
    cudaStreamDestroy(member.stream);
  }
}

int devices_to_use() {
  int count = 0;
  REQUIRE_OK(cudaGetDeviceCount(&count));
  return std::min(count, 4);
}

Team Team::of_all_devices() {
  std::vector<ncclComm_t> comms(devices_to_use());
  REQUIRE_OK(ncclCommInitAll(comms.data(), static_cast<int>(comms.size()), nullptr));
  return Team(comms);
}

Team Team::of_rank(const ncclUniqueId& id, int rank, int count) {
  ncclComm_t comm = nullptr;
  REQUIRE_OK(ncclCommInitRank(&comm, count, id, rank));
  return Team({comm});
}

void Team::together(const std::function<void(const Member&)>& call) const {
  REQUIRE_OK(ncclGroupStart());
  for (const Member& member : members) {
    REQUIRE_OK(cudaSetDevice(member.device));
    call(member);
  }
  REQUIRE_OK(ncclGroupEnd());
}

void Team::synchronize() const {
  for (const Member& member : members) REQUIRE_OK(cudaStreamSynchronize(member.stream));
}

Arrays::Arrays(const Team& team, size_t bytes) : bytes_(bytes), by_rank_(team.count) {
  for (const Member& member : team.members) {
    REQUIRE_OK(cudaSetDevice(member.device));
    REQUIRE_OK(cudaMalloc(&by_rank_[member.rank], bytes));
  }
}

Arrays::~Arrays() {
  if (std::uncaught_exceptions() != 0) return;
  for (void* array : by_rank_) cudaFree(array);
}

void Arrays::copy(const Member& member, void* to, const void* from, size_t bytes) {
  REQUIRE_OK(cudaSetDevice(member.device));
  REQUIRE_OK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, member.stream));
  REQUIRE_OK(cudaStreamSynchronize(member.stream));
}
