// Usage: loader IMAGE...
// Runs each image's kernel `fill` on four numbers and prints them, or prints why the image does not load.
#include <cuda_runtime.h>

#include <cstdio>

namespace {

cudaError_t run(const char* file, char* log, size_t room) {
  cudaJitOption options[] = {cudaJitErrorLogBuffer, cudaJitErrorLogBufferSizeBytes};
  void* values[] = {log, reinterpret_cast<void*>(room)};  // NOLINT(performance-no-int-to-ptr)
  cudaLibrary_t library = nullptr;
  const cudaError_t error = cudaLibraryLoadFromFile(&library, file, options, values, 2, nullptr, nullptr, 0);
  if (error != cudaSuccess) return error;

  cudaKernel_t kernel = nullptr;
  int *numbers = nullptr, *managed = nullptr, results[4] = {};
  void* arguments[] = {static_cast<void*>(&numbers)};
  cudaLibraryGetKernel(&kernel, library, "fill");
  cudaMalloc(&numbers, sizeof results);
  cudaLaunchKernel(static_cast<const void*>(kernel), 1, 4, arguments, 0, nullptr);
  cudaMemcpy(results, numbers, sizeof results, cudaMemcpyDeviceToHost);
  if (cudaPeekAtLastError() != cudaSuccess) return cudaGetLastError();
  std::printf("%d %d %d %d", results[0], results[1], results[2], results[3]);
  if (cudaLibraryGetManaged(&managed, nullptr, library, "launches") == cudaSuccess)
    std::printf(" managed %d", *managed);
  std::printf("\n");
  cudaGetLastError();
  cudaFree(numbers);
  return cudaLibraryUnload(library);
}

}  // namespace

int main(int count, char** files) {
  for (int i = 1; i < count; ++i) {
    char log[4096] = "";
    const cudaError_t error = run(files[i], log, sizeof log);
    if (error == cudaSuccess) continue;
    std::printf("%s %s", cudaGetErrorName(error), log);
    return 1;
  }
}
