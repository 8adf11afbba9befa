// Needs --extended-lambda: two lambdas in one macro's call, whose text differs with __CUDA_ARCH__.
#include <cstdio>

#ifdef __CUDA_ARCH__
#define FIRST(pointer) __ldg(&pointer[0])
#else
#define FIRST(pointer) (*pointer)
#endif
#define RUN_BOTH(a, b) call<<<1, 1>>>(a), call<<<1, 1>>>(b)

template <class F>
__global__ void call(F f) {
  f();
}
int main() {
  int* value;
  cudaMalloc(&value, sizeof(int));
  cudaMemset(value, 1, sizeof(int));
  RUN_BOTH([=] __device__ { printf("one %x\n", FIRST(value)); }, [=] __device__ { printf("two %x\n", FIRST(value)); });
  return cudaFree(value);
}
