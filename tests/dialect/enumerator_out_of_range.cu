// A constant cast to an enumeration that cannot hold it.
#include <cstdio>

enum Side { left, right };
constexpr Side neither = static_cast<Side>(-1);
template <Side Which>
__device__ int code() {
  return Which;
}
__global__ void show() { printf("%d\n", code<neither>()); }
int main() {
  show<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
