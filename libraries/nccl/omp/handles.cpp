// The calls that make, ask and end communicators.
#include "backends/common/runtime/locked.hpp"
#include "groups.hpp"
#include "libraries/nccl/api.hpp"

namespace lockstep::detail::nccl {

// A call keeps its communicator alive, so another thread may abort that meanwhile.
struct LiveCommunicators {
  std::map<const void*, std::shared_ptr<Communicator>> by_handle;
};

namespace {

std::shared_ptr<Communicator> find(ncclComm_t comm) {
  runtime::Locked<LiveCommunicators> live;
  const auto found = live->by_handle.find(comm);
  require_argument(found != live->by_handle.end(), "the communicator is null, or has been destroyed");
  return found->second;
}

std::shared_ptr<Communicator> add_to(Group& group, ncclComm_t* handle, int device, bool blocks) {
  auto communicator = std::make_shared<Communicator>(device, blocks);
  group.joining.emplace_back(communicator, handle);
  runtime::Locked<LiveCommunicators>()->by_handle[communicator.get()] = communicator;
  *handle = reinterpret_cast<ncclComm_t>(communicator.get());
  return communicator;
}

bool asks_to_block(const ncclConfig_t* config, bool otherwise) {
  if (config == nullptr) return otherwise;
  constexpr ncclConfig_t fresh = NCCL_CONFIG_INITIALIZER;
  require_argument(config->magic == fresh.magic, "the configuration did not begin as NCCL_CONFIG_INITIALIZER");
  if (config->blocking == NCCL_CONFIG_UNDEF_INT) return true;
  require_argument(config->blocking == 0 || config->blocking == 1, "the configuration's 'blocking' is neither 0 nor 1");
  return config->blocking == 1;
}

// A forked child has none of the communicators' threads, and must not wait for them.
void require_runtime() {
  int device = 0;
  const cudaError_t error = cudaGetDevice(&device);
  if (error == cudaErrorInitializationError) check(error);
}

}  // namespace

std::shared_ptr<Communicator> find_joined(ncclComm_t comm) {
  std::shared_ptr<Communicator> communicator = find(comm);
  require_argument(communicator->status() != ncclInProgress, "the communicator is still joining the other ranks");
  return communicator;
}

void retire(Communicator& communicator) {
  communicator.close();
  runtime::Locked<LiveCommunicators>()->by_handle.erase(&communicator);
}

void init_rank(ncclComm_t* comm, int count, const ncclUniqueId& id, int rank, const ncclConfig_t* config) {
  in_group([&](Group& group) {
    result_at(comm) = nullptr;
    require_argument(rank >= 0 && rank < count, "the rank is not from 0 to below the number of ranks");
    const Identity identity = read_identity(id);
    int device = 0;
    check(cudaGetDevice(&device));
    add_to(group, comm, device, asks_to_block(config, true))->join(identity, rank, count);
  });
}

// Several ids only spread the work of meeting, and all ranks give the same ones.
void init_rank_scalable(ncclComm_t* comm, int count, int rank, int id_count, const ncclUniqueId* ids,
                        const ncclConfig_t* config) {
  require_argument(ids != nullptr && id_count >= 1 && id_count <= count,
                   "there must be from one id to one for each rank");
  init_rank(comm, count, *ids, rank, config);
}

void init_all(ncclComm_t* comms, int count, const int* devices) {
  in_group([&](Group& group) {
    require_argument(comms != nullptr && count >= 0, "the array of communicators is null, or its size negative");
    int device_count = 0;
    check(cudaGetDeviceCount(&device_count));
    const auto device_of = [&](int rank) { return devices != nullptr ? devices[rank] : rank; };
    std::set<int> seen;
    for (int rank = 0; rank < count; ++rank) {
      const int device = device_of(rank);
      if (device < 0 || device >= device_count) {
        fail(ncclInvalidArgument,
             "there is no device " + std::to_string(device) + "; LOCKSTEP_DEVICES gives the CPU more");
      }
      if (!seen.insert(device).second) fail(ncclInvalidUsage, "device " + std::to_string(device) + " is listed twice");
    }
    const Identity identity = make_local_identity();
    for (int rank = 0; rank < count; ++rank)
      add_to(group, comms + rank, device_of(rank), true)->join(identity, rank, count);
  });
}

void split(ncclComm_t comm, int color, int key, ncclComm_t* part, const ncclConfig_t* config) {
  in_group([&](Group& group) {
    const std::shared_ptr<Communicator> whole = find_joined(comm);
    result_at(part) = nullptr;
    const bool blocks = asks_to_block(config, whole->blocks);
    whole->split(color, key, color != NCCL_SPLIT_NOCOLOR ? add_to(group, part, whole->device, blocks) : nullptr);
  });
}

void finalize(ncclComm_t comm) {
  if (comm == nullptr) return;
  require_runtime();
  in_group([&](Group& group) {
    const std::shared_ptr<Communicator> communicator = find_joined(comm);
    require_argument(!communicator->is_finalized.exchange(true), "the communicator has been finalized before");
    group.afterwards.emplace_back([communicator] {
      // A program that must never block can still abort.
      if (communicator->blocks) communicator->settle();
    });
  });
}

void destroy(ncclComm_t comm) {
  if (comm == nullptr) return;
  require_runtime();
  in_group([&](Group& group) {
    group.afterwards.emplace_back([communicator = find(comm)] {
      communicator->settle();
      retire(*communicator);
    });
  });
}

void abandon(ncclComm_t comm) {
  if (comm == nullptr) return;
  require_runtime();
  retire(*find(comm));
}

void get_async_error(ncclComm_t comm, ncclResult_t* error) { result_at(error) = find(comm)->status(); }

void get_count(ncclComm_t comm, int* count) { result_at(count) = find_joined(comm)->count(); }

void get_device(ncclComm_t comm, int* device) { result_at(device) = find_joined(comm)->device; }

void get_rank(ncclComm_t comm, int* rank) { result_at(rank) = find_joined(comm)->rank(); }

}  // namespace lockstep::detail::nccl
