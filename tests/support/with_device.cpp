// Runs the command in its arguments if there is a device, or else under the emulator if that is built. Otherwise it
// exits with the status of a skipped test.
#include <cuda_runtime.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

int main(int, char** argv) {
  // MPI would look for OpenCL's devices. Debian's PoCL and its ROCm each bring a clang, and two cannot share a process.
  setenv("HWLOC_COMPONENTS", "-opencl", 0);
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0) {
    // Whoever hides the devices wants none.
    if (*EMULATOR_FILE == '\0' || std::getenv("HIP_VISIBLE_DEVICES") != nullptr) {
      std::printf("skipped: no device (%s)\n", cudaGetErrorName(status));
      return 77;
    }
    setenv("LD_PRELOAD", EMULATOR_FILE, 1);
    setenv("LOCKSTEP_TEST_IS_EMULATED", "1", 1);
  }
  execvp(argv[1], argv + 1);
  std::perror(argv[1]);
  return 1;
}
