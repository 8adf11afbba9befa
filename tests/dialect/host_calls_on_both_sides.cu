// __host__ __device__ functions that call host functions on paths that no kernel takes.
#include <cstdio>
#include <vector>

int on_host(int x) { return x + 100; }
template <class Container>
__host__ __device__ int length(const Container& c) {
  return c.size();
}
template <class T>
__host__ __device__ T either(T x, bool is_host) {
  return is_host ? on_host(x) : x;
}
__host__ __device__ int only_host_calls(int x) { return on_host(x); }
struct Three {
  __device__ int size() const { return 3; }
};
__global__ void show() { printf("device %d %d\n", length(Three()), either(1, false)); }
int main() {
  printf("host %d %d %d\n", length(std::vector<int>(5)), either(1, true), only_host_calls(2));
  show<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
