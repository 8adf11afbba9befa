// The symbols that NVIDIA's headers of CUDA 12 put in the place of the runtime's plain names.
#include <cuda_runtime.h>

extern "C" cudaError_t cudaGetDeviceProperties_v2(cudaDeviceProp* properties, int device) {
  return cudaGetDeviceProperties(properties, device);
}
