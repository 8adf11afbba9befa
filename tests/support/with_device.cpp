// Runs the command in its arguments if there is a device, or else under the emulator if that is built. Otherwise it
// exits with the status of a skipped test.
#include <cuda_runtime.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

int main(int, char** argv) {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0) {
#ifdef EMULATOR_FILE
    setenv("LD_PRELOAD", EMULATOR_FILE, 1);
#else
    std::printf("skipped: no device (%s)\n", cudaGetErrorName(status));
    return 77;
#endif
  }
  execvp(argv[1], argv + 1);
  std::perror(argv[1]);
  return 1;
}
