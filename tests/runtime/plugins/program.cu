// Hands its memory and its stream to the library that the argument names, while a kernel of its own still runs.
#include <dlfcn.h>

#include <cstdio>

__global__ void set_slowly(int* value, int steps) {
  float x = 0;
  for (int i = 0; i < steps; ++i) x = x * .5F + 1;
  *value = x > 0 ? 1000 : 0;
}

int main(int, char** argv) {
  const auto add_one = reinterpret_cast<int (*)(int*, cudaStream_t)>(dlsym(dlopen(argv[1], RTLD_NOW), "add_one"));
  int *value = nullptr, result = 0;
  cudaStream_t stream = nullptr;
  cudaMalloc(&value, sizeof *value);
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  set_slowly<<<1, 1>>>(value, 20000000);
  const int status = add_one(value, stream);
  cudaMemcpy(&result, value, sizeof result, cudaMemcpyDeviceToHost);
  std::printf("status %d, value %d\n", status, result);
}
