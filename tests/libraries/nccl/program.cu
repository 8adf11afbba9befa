// A program as a user would write it, for the checker and the recorder. Its argument chooses what it does.
#include <nccl.h>

#include <cstdio>
#include <string>
#include <thread>
#include <vector>

constexpr int size = 100;

__global__ void fill(float* values, float value) { values[threadIdx.x] = value; }

int main(int, char** arguments) {
  const std::string mode = arguments[1];
  int count = 0;
  cudaGetDeviceCount(&count);
  std::vector<ncclComm_t> comms(count);
  if (ncclCommInitAll(comms.data(), count, nullptr) != ncclSuccess) return 1;
  std::vector<float*> parts(count), wholes(count);
  const auto on_each_device = [&](auto body) {
    for (int rank = 0; rank < count; ++rank) cudaSetDevice(rank), body(rank);
  };
  on_each_device([&](int rank) {
    cudaMalloc(&parts[rank], size * sizeof(float));
    cudaMalloc(&wholes[rank], (count * size - (mode == "short" && rank == 1)) * sizeof(float));
    // A broadcast reads the root's input alone.
    if (rank == 0) fill<<<1, mode == "unwritten" ? size - 1 : size>>>(parts[rank], 2);
  });

  const auto spread = [&](int rank) { ncclBcast(parts[rank], size, ncclFloat, 0, comms[rank], nullptr); };
  const auto add = [&](int rank) {
    ncclAllReduce(parts[rank], parts[rank], size, ncclFloat, ncclSum, comms[rank], nullptr);
  };
  const auto collect = [&](int rank) {
    ncclAllGather(parts[rank], wholes[rank], size, ncclFloat, comms[rank], nullptr);
  };
  const auto in_group = [&](auto body) { ncclGroupStart(), on_each_device(body), ncclGroupEnd(); };
  if (mode == "threads") {
    // Device 0 is current on each thread, and the communicator says where a call works.
    std::vector<std::thread> threads(count);
    for (int rank = 0; rank < count; ++rank) {
      threads[rank] = std::thread([&, rank] { spread(rank), add(rank), collect(rank); });
    }
    for (std::thread& thread : threads) thread.join();
  } else {
    in_group(spread), in_group(add), in_group(collect);
  }

  float last = 0;
  cudaMemcpy(&last, wholes[count - 1] + count * size - 1, sizeof last, cudaMemcpyDeviceToHost);
  std::printf("the sum is %g\n", last);
  on_each_device([&](int rank) { ncclCommDestroy(comms[rank]), cudaFree(parts[rank]), cudaFree(wholes[rank]); });
}
