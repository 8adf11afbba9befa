// Groups of calls, and their places in streams. A call outside a group is a group of one.
#pragma once

#include "backends/common/runtime/on_device.hpp"
#include "communicator.hpp"

namespace lockstep::detail::nccl {

struct Call {
  const char* name;
  Operation operation;
  cudaStream_t stream;
  const void* weight_on_device = nullptr;
};

// What waits for the end of a thread's outermost group.
struct Group {
  using Calls = std::pair<std::shared_ptr<Communicator>, std::vector<Call>>;

  int depth = 0;
  ncclResult_t failure = ncclSuccess;  // Of a call in it. Then no call of the group is done.
  std::vector<Calls> calls;

  // Each with the place of the program's handle, which is null after a failure.
  std::vector<std::pair<std::shared_ptr<Communicator>, ncclComm_t*>> joining;
  std::vector<std::function<void()>> afterwards;

  void add(const std::shared_ptr<Communicator>& communicator, const Call& call);
};

// `body` checks a call's arguments, and adds it to the group.
void in_group(const std::function<void(Group&)>& body);

// Ends the communicator and its handle.
void retire(Communicator& communicator);

using runtime::OnDevice;

}  // namespace lockstep::detail::nccl
