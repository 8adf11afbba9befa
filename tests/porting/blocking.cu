// It runs with CUDA_LAUNCH_BLOCKING=1.
#include <doctest/doctest.h>

namespace {

constexpr int steps = 2000;

__global__ void count(volatile int* total) {
  for (int step = 0; step < steps; ++step) *total = *total + 1;
}

}  // namespace

TEST_CASE("a launch returns once its kernel has ended") {
  int* total = nullptr;
  cudaStream_t stream = nullptr;
  REQUIRE(cudaMallocHost(&total, sizeof(int)) == cudaSuccess);
  REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  *total = 0;
  for (int launches = 1; launches <= 10; ++launches) {
    count<<<1, 1, 0, stream>>>(total);
    CHECK(*total == launches * steps);
  }
  REQUIRE(cudaStreamDestroy(stream) == cudaSuccess);
  REQUIRE(cudaFreeHost(total) == cudaSuccess);
}
