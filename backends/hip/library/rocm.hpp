// What the mapping's functions share: ROCm's answers as CUDA's, and the devices.
#pragma once

#include <dlfcn.h>

#include "../../common/graphs/backend.hpp"
#include "../../common/runtime/calls.hpp"
#include "../../common/runtime/image_memory.hpp"
#include "../../common/runtime/locked.hpp"
#include "../../common/runtime/on_device.hpp"
#include "waits.hpp"

namespace lockstep::detail::runtime {

// ROCm's code as CUDA's. A failure becomes the last error.
cudaError_t finish(hipError_t result);

// For a call whose failure the mapping deals with itself.
bool succeeds(hipError_t result);

// Comes before any call of ROCm. It takes over the error that HIP source, or a direct call of HIP, left behind.
void notice_forks_and_errors();

// While it is set, the thread may not call the runtime.
bool& in_host_function();

int device_count();

const cudaDeviceProp& properties_of(int device);

// A block's shared memory, unless its kernel has opted in to more.
inline constexpr size_t default_shared_bytes = 48 << 10;

// ROCm's function of this name, past any of the program's that stands in its place, such as the recorder's.
template <class Function>
Function* rocm_function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

// What cudaDeviceReset does for each part of the mapping.
void release_memory_of(int device);
void destroy_streams_of(int device);
void reset_kernel_attributes(int device);
void reset_variables(int device);

// Lets a device's kernels reach another's memory, whatever the program has asked for.
void allow_access(int device, int owner);

// Destroys the streams that the program has given up, and whose work is done.
void destroy_retired_streams();

// The code of a module's kernel lies in no file, so signature_of must be told where.
void note_bundle(const void* kernel, const char* bundle);

// Where a __device__ or __constant__ variable lies on the device in use.
char* address_of_variable(const void* symbol);

// Gives the device's variables their first values again, if it has been reset since they were last used.
void prepare_variables(int device);

}  // namespace lockstep::detail::runtime
