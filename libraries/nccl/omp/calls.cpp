// The calls that move data, and those for their operators and memory. Here their arguments are checked.
#include <cstring>

#include "backends/openmp/runtime/gate.hpp"
#include "groups.hpp"
#include "libraries/nccl/api.hpp"

namespace lockstep::detail::nccl {
namespace {

struct Request {
  Kind kind;
  const void* input;
  void* output;
  size_t count;
  int type, op, root;
};

ncclDataType_t checked_type(int type) {
  require_argument(type >= 0 && type < ncclNumTypes, "the data type is none of NCCL's");
  return static_cast<ncclDataType_t>(type);
}

void set_operator(Call& call, int op, Belongings& belongings) {
  if (op >= 0 && op < ncclNumOps) {
    call.operation.op = static_cast<ncclRedOp_t>(op);
    return;
  }
  const std::lock_guard lock(belongings.mutex);
  const auto found = belongings.weights.find(op);
  require_argument(found != belongings.weights.end(), "the operator is neither NCCL's nor this communicator's");
  const Weight& weight = found->second;
  require_argument(weight.type == call.operation.type, "the operator was made for another data type");
  call.operation.op = weighted_sum;
  call.operation.weight = weight.value;
  call.weight_on_device = weight.on_device;
}

// The default stream is that of the communicator's device, whichever is current.
void require_stream_on(int device, cudaStream_t stream) {
  const OnDevice current(device);
  int owner = 0;
  check(runtime::device_of_stream(stream, &owner));
  if (owner == device) return;
  fail(ncclUnhandledCudaError, "the stream is of device " + std::to_string(owner) +
                                   ", and the communicator of device " + std::to_string(device));
}

void submit(const Request& request, ncclComm_t comm, cudaStream_t stream) {
  in_group([&](Group& group) {
    const std::shared_ptr<Communicator> communicator = find_joined(comm);
    const ncclResult_t status = communicator->status();
    libraries::require(status == ncclSuccess, status);
    const int rank = communicator->rank(), count = communicator->count();
    require_argument(request.root >= 0 && request.root < count, "the root or peer is no rank of the communicator");
    const ncclDataType_t type = checked_type(request.type);
    require_argument(request.count <= PTRDIFF_MAX / size_of(type) / count, "the count is more than memory can hold");
    Call call{libraries::current_call,
              {request.kind, static_cast<const char*>(request.input), static_cast<char*>(request.output),
               request.count * size_of(type), request.root, type},
              stream};
    set_operator(call, request.op, communicator->belongings);
    if (request.count == 0) return;
    require_argument(request.input != nullptr || call.operation.input_parts(rank, count) == 0, "sendbuff is null");
    require_argument(request.output != nullptr || call.operation.output_parts(rank, count) == 0, "recvbuff is null");
    require_stream_on(communicator->device, stream);
    group.add(communicator, call);
  });
}

template <class Body>
void with_belongings(ncclComm_t comm, Body body) {
  const std::shared_ptr<Communicator> communicator = find_joined(comm);
  const std::lock_guard lock(communicator->belongings.mutex);
  body(communicator->belongings);
}

}  // namespace

void all_reduce(const void* input, void* output, size_t count, int type, int op, ncclComm_t comm, cudaStream_t stream) {
  submit({Kind::all_reduce, input, output, count, type, op, 0}, comm, stream);
}

void reduce(const void* input, void* output, size_t count, int type, int op, int root, ncclComm_t comm,
            cudaStream_t stream) {
  submit({Kind::reduce, input, output, count, type, op, root}, comm, stream);
}

void reduce_scatter(const void* input, void* output, size_t count, int type, int op, ncclComm_t comm,
                    cudaStream_t stream) {
  submit({Kind::reduce_scatter, input, output, count, type, op, 0}, comm, stream);
}

void broadcast(const void* input, void* output, size_t count, int type, int root, ncclComm_t comm,
               cudaStream_t stream) {
  submit({Kind::broadcast, input, output, count, type, ncclSum, root}, comm, stream);
}

void broadcast(void* buffer, size_t count, int type, int root, ncclComm_t comm, cudaStream_t stream) {
  broadcast(buffer, buffer, count, type, root, comm, stream);
}

void all_gather(const void* input, void* output, size_t count, int type, ncclComm_t comm, cudaStream_t stream) {
  submit({Kind::all_gather, input, output, count, type, ncclSum, 0}, comm, stream);
}

void all_to_all(const void* input, void* output, size_t count, int type, ncclComm_t comm, cudaStream_t stream) {
  submit({Kind::all_to_all, input, output, count, type, ncclSum, 0}, comm, stream);
}

void gather(const void* input, void* output, size_t count, int type, int root, ncclComm_t comm, cudaStream_t stream) {
  submit({Kind::gather, input, output, count, type, ncclSum, root}, comm, stream);
}

void scatter(const void* input, void* output, size_t count, int type, int root, ncclComm_t comm, cudaStream_t stream) {
  submit({Kind::scatter, input, output, count, type, ncclSum, root}, comm, stream);
}

void send_to(const void* input, size_t count, int type, int peer, ncclComm_t comm, cudaStream_t stream) {
  submit({Kind::send, input, nullptr, count, type, ncclSum, peer}, comm, stream);
}

void receive_from(void* output, size_t count, int type, int peer, ncclComm_t comm, cudaStream_t stream) {
  submit({Kind::receive, nullptr, output, count, type, ncclSum, peer}, comm, stream);
}

void create_weighted_sum(ncclRedOp_t* op, const void* scalar, int type, int residence, ncclComm_t comm) {
  require_argument(scalar != nullptr, "the scalar is null");
  require_argument(residence == ncclScalarDevice || residence == ncclScalarHostImmediate,
                   "the residence is none of NCCL's");
  Weight weight{checked_type(type), 0, residence == ncclScalarDevice ? scalar : nullptr};
  if (weight.on_device == nullptr) std::memcpy(&weight.value, scalar, size_of(weight.type));
  with_belongings(comm, [&](Belongings& own) {
    int number = ncclNumOps;
    while (own.weights.count(number) != 0) ++number;
    result_at(op) = static_cast<ncclRedOp_t>(number);
    own.weights.emplace(number, weight);
  });
}

void destroy_weighted_sum(int op, ncclComm_t comm) {
  with_belongings(comm, [&](Belongings& own) {
    require_argument(own.weights.erase(op) != 0, "the operator is none that was made on this communicator");
  });
}

void allocate(void** pointer, size_t bytes) { check(cudaMalloc(pointer, bytes)); }

void release(void* pointer) { check(cudaFree(pointer)); }

// Registering gains nothing here. The handle is the buffer's address.
void register_buffer(ncclComm_t comm, void* buffer, size_t bytes, void** handle) {
  with_belongings(comm, [&](Belongings& own) {
    result_at(handle) = bytes != 0 ? buffer : nullptr;
    if (*handle != nullptr) own.buffers.insert(buffer);
  });
}

void register_window(ncclComm_t comm, void* buffer, size_t bytes, ncclWindow_t* window, int /*flags*/) {
  ncclWindow_t& result = result_at(window);
  void* handle = nullptr;
  register_buffer(comm, buffer, bytes, &handle);
  result = static_cast<ncclWindow_t>(handle);
}

void deregister_buffer(ncclComm_t comm, void* handle) {
  with_belongings(comm, [&](Belongings& own) {
    if (handle == nullptr) return;
    const auto found = own.buffers.find(handle);
    if (found == own.buffers.end()) fail(ncclInvalidUsage, "the buffer is not registered with this communicator");
    own.buffers.erase(found);
  });
}

}  // namespace lockstep::detail::nccl
