// The usual start of a program with a rank for each process: MPI passes the id on, at its lowest level of threads.
#include <mpi.h>
#include <nccl.h>

#include <cstdio>

int main(int argument_count, char** arguments) {
  MPI_Init(&argument_count, &arguments);
  int rank = 0, count = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  ncclUniqueId id;
  if (rank == count - 1) ncclGetUniqueId(&id);
  MPI_Bcast(&id, sizeof id, MPI_BYTE, count - 1, MPI_COMM_WORLD);
  ncclComm_t comm = nullptr;
  if (ncclCommInitRank(&comm, count, id, rank) != ncclSuccess) return 1;

  int value = rank + 1, *on_device = nullptr;
  cudaMalloc(&on_device, sizeof value);
  cudaMemcpy(on_device, &value, sizeof value, cudaMemcpyHostToDevice);
  ncclAllReduce(on_device, on_device, 1, ncclInt, ncclProd, comm, nullptr);
  // The call goes on while the program is in MPI.
  MPI_Barrier(MPI_COMM_WORLD);
  cudaMemcpy(&value, on_device, sizeof value, cudaMemcpyDeviceToHost);
  std::printf("rank %d has %d\n", rank, value);
  ncclCommDestroy(comm);
  cudaFree(on_device);
  MPI_Finalize();
}
