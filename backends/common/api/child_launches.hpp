// The names that CUDA has for kernels that launch kernels. The includer declares the rest of the runtime API.
#pragma once

#define cudaStreamTailLaunch ((cudaStream_t)3)
#define cudaStreamFireAndForget ((cudaStream_t)4)

extern "C" {

void* cudaGetParameterBuffer(size_t alignment, size_t bytes);
void* cudaGetParameterBufferV2(void* kernel, dim3 grid, dim3 block, unsigned shared_bytes);
cudaError_t cudaLaunchDevice(void* kernel, void* buffer, dim3 grid, dim3 block, unsigned shared_bytes,
                             cudaStream_t stream);
cudaError_t cudaLaunchDeviceV2(void* buffer, cudaStream_t stream);

// Thrust 1.17 names it, in code that nothing calls.
cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance();
}
