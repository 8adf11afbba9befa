// Unloads the library that the argument names while its launches are queued, and ends while a kernel runs for ever.
#include <dlfcn.h>

#include <cstdio>

__global__ void wait_for_ever(const volatile int* zero) {
  while (*zero == 0) __nanosleep(100);
}

int main(int, char** argv) {
  int *values = nullptr, result = 0;
  cudaStream_t stream = nullptr;
  cudaMalloc(&values, 2 * sizeof *values);
  cudaMemset(values, 0, 2 * sizeof *values);
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaDeviceSynchronize();
  wait_for_ever<<<1, 1, 0, stream>>>(values + 1);
  for (int round = 0; round < 2; ++round) {
    void* library = dlopen(argv[1], RTLD_NOW);
    reinterpret_cast<void (*)(int*, int)>(dlsym(library, "queue_additions"))(values, 5);
    dlclose(library);
  }
  const int status = cudaMemcpy(&result, values, sizeof result, cudaMemcpyDeviceToHost);
  std::printf("status %d, value %d\n", status, result);
}
