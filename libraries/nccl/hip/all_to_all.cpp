// The one function that RCCL spells differently. A program calls all others in RCCL itself.
#include <nccl.h>

#if NCCL_VERSION_CODE < NCCL_VERSION(2, 28, 0)
ncclResult_t ncclAlltoAll(const void* sendbuff, void* recvbuff, size_t count, ncclDataType_t type, ncclComm_t comm,
                          cudaStream_t stream) {
  return ncclAllToAll(sendbuff, recvbuff, count, type, comm, stream);
}
#endif
