// A trap ends the process's use of the device, so each of the two has a run of its own.
#include <cstdio>
#include <initializer_list>

__global__ void stop(bool breaks, unsigned thread) {
  if (threadIdx.x == thread && breaks) asm volatile("brkpt;");
  if (threadIdx.x == thread && !breaks) asm volatile("trap;");
}

int main(int argc, char**) {
  for (const unsigned thread : {64, 40}) {
    stop<<<1, 64>>>(argc > 1, thread);
    std::printf("%s in thread %u: %s\n", argc > 1 ? "brkpt;" : "trap;", thread,
                cudaGetErrorName(cudaDeviceSynchronize()));
  }
}
