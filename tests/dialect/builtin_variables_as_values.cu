// threadIdx and its kin copied, referred to and shadowed, as the plain structs that nvcc declares them to be.
#include <cstdio>

__device__ unsigned first(const uint3& index) { return index.x; }
template <class T>
__device__ unsigned volume(T shape) {
  return shape.x * shape.y * shape.z;
}
__device__ int shadowed(int blockDim, int warpSize) { return blockDim + warpSize; }
__global__ void show() {
  auto index = threadIdx;
  index.x += 10;
  const auto [x, y, z] = blockDim;
  decltype(gridDim.x) blocks = gridDim.x;
  if (threadIdx.x == 1 && threadIdx.y == 0)
    printf("%u %u %u %u %u %d %d\n", index.x, first(threadIdx), volume(blockDim), x + y + z, blocks,
           (int)sizeof(blockIdx), shadowed(1, 2));
}
int main() {
  show<<<1, dim3(2, 3)>>>();
  return cudaDeviceSynchronize();
}
