// Needs --extended-lambda: a lambda that only the host side sees comes before one that names a kernel.
#include <cstdio>
template <class F>
__global__ void apply(F f) {
  printf("%d\n", f(20));
}
int main() {
#ifndef __CUDA_ARCH__
  auto greet = [] { std::puts("host"); };
  greet();
#endif
  apply<<<1, 1>>>([] __device__(int x) { return x + 1; });
  return cudaDeviceSynchronize();
}
