// A kernel cannot launch another. Thrust 1.17 needs these names all the same, in code that nothing calls.
// The includer declares the runtime's types.
#pragma once

#define LOCKSTEP_NOT_NESTED \
  __attribute__((error("dynamic parallelism is not offered on hip and omp; it needs -DBACKEND=cuda")))
LOCKSTEP_NOT_NESTED void* cudaGetParameterBuffer(size_t alignment, size_t bytes);
LOCKSTEP_NOT_NESTED cudaError_t cudaLaunchDevice(void* kernel, void* arguments, dim3 grid, dim3 block,
                                                 unsigned shared_bytes, cudaStream_t stream);
LOCKSTEP_NOT_NESTED cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance();
#undef LOCKSTEP_NOT_NESTED
