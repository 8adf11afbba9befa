// A kernel that reads its lane's number, and has no warp operation.
#include <doctest/doctest.h>

#include <vector>

namespace {

__global__ void read_lanes(unsigned* lanes) {
  unsigned lane = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  lanes[threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)] = lane;
}

}  // namespace

TEST_CASE("a lane's number counts through the block, whatever its shape") {
  for (const dim3 block : {dim3(64), dim3(48, 2), dim3(8, 3, 4), dim3(1, 40), dim3(3, 5)}) {
    std::vector<unsigned> lanes(size_t{block.x} * block.y * block.z), expected;
    for (unsigned thread = 0; thread < lanes.size(); ++thread) expected.push_back(thread % 32);
    unsigned* results = nullptr;
    REQUIRE(cudaMalloc(&results, lanes.size() * sizeof(unsigned)) == cudaSuccess);
    read_lanes<<<1, block>>>(results);
    REQUIRE(cudaMemcpy(lanes.data(), results, lanes.size() * sizeof(unsigned), cudaMemcpyDeviceToHost) == cudaSuccess);
    CAPTURE(block.x);
    CHECK(lanes == expected);
    REQUIRE(cudaFree(results) == cudaSuccess);
  }
}
