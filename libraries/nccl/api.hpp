// What the functions of NCCL's table call on the CPU.
#pragma once

#include <nccl.h>

#include "omp/errors.hpp"

namespace lockstep::detail::nccl {

void get_version(int* version);
const char* get_error_string(ncclResult_t result);
const char* get_last_error(ncclComm_t comm);
void get_async_error(ncclComm_t comm, ncclResult_t* error);

void get_unique_id(ncclUniqueId* id);
void init_rank(ncclComm_t* comm, int count, const ncclUniqueId& id, int rank, const ncclConfig_t* config = nullptr);
void init_rank_scalable(ncclComm_t* comm, int count, int rank, int id_count, const ncclUniqueId* ids,
                        const ncclConfig_t* config);
void init_all(ncclComm_t* comms, int count, const int* devices);
void split(ncclComm_t comm, int color, int key, ncclComm_t* part, const ncclConfig_t* config);
void finalize(ncclComm_t comm);
void destroy(ncclComm_t comm);
void abandon(ncclComm_t comm);
void get_count(ncclComm_t comm, int* count);
void get_device(ncclComm_t comm, int* device);
void get_rank(ncclComm_t comm, int* rank);

void allocate(void** pointer, size_t bytes);
void release(void* pointer);
void register_buffer(ncclComm_t comm, void* buffer, size_t bytes, void** handle);
void register_window(ncclComm_t comm, void* buffer, size_t bytes, ncclWindow_t* window, int flags);
void deregister_buffer(ncclComm_t comm, void* handle);

// The enumerations arrive as numbers, since a program may pass any.
void all_reduce(const void* input, void* output, size_t count, int type, int op, ncclComm_t comm, cudaStream_t stream);
void reduce(const void* input, void* output, size_t count, int type, int op, int root, ncclComm_t comm,
            cudaStream_t stream);
void reduce_scatter(const void* input, void* output, size_t count, int type, int op, ncclComm_t comm,
                    cudaStream_t stream);
void broadcast(const void* input, void* output, size_t count, int type, int root, ncclComm_t comm, cudaStream_t stream);
void broadcast(void* buffer, size_t count, int type, int root, ncclComm_t comm, cudaStream_t stream);
void all_gather(const void* input, void* output, size_t count, int type, ncclComm_t comm, cudaStream_t stream);
void all_to_all(const void* input, void* output, size_t count, int type, ncclComm_t comm, cudaStream_t stream);
void gather(const void* input, void* output, size_t count, int type, int root, ncclComm_t comm, cudaStream_t stream);
void scatter(const void* input, void* output, size_t count, int type, int root, ncclComm_t comm, cudaStream_t stream);
void create_weighted_sum(ncclRedOp_t* op, const void* scalar, int type, int residence, ncclComm_t comm);
void destroy_weighted_sum(int op, ncclComm_t comm);

void send_to(const void* input, size_t count, int type, int peer, ncclComm_t comm, cudaStream_t stream);
void receive_from(void* output, size_t count, int type, int peer, ncclComm_t comm, cudaStream_t stream);
void start_group();
void end_group();

}  // namespace lockstep::detail::nccl
