// The last error of a kernel's thread, and the texts of errors, in device code.
#pragma once

#include "requests.hpp"

// On the device's side, the function that has this label takes the place of the runtime's function of that name.
#define LOCKSTEP_IN_KERNELS(name, Result, function, ...) \
  inline Result function(__VA_ARGS__) __asm__(#name);    \
  inline Result function(__VA_ARGS__)

namespace lockstep {
namespace detail {
namespace children {

inline unsigned thread_in_block() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }

inline cudaError_t noted(cudaError_t error) {
  if (error != cudaSuccess) lockstep_child_set_error(thread_in_block(), error);
  return error;
}

template <class T, class Value>
cudaError_t give(T* place, Value value) {
  if (place == nullptr) return noted(cudaErrorInvalidValue);
  *place = static_cast<T>(value);
  return cudaSuccess;
}

LOCKSTEP_IN_KERNELS(cudaPeekAtLastError, cudaError_t, peek_at_error, void) {
  return static_cast<cudaError_t>(lockstep_child_error(thread_in_block()));
}

LOCKSTEP_IN_KERNELS(cudaGetLastError, cudaError_t, take_error, void) {
  const cudaError_t error = peek_at_error();
  if (error != cudaSuccess) lockstep_child_set_error(thread_in_block(), cudaSuccess);
  return error;
}

inline const char* text_of(cudaError_t error, bool is_name) {
  switch (error) {
#define LOCKSTEP_NO_DEVICE "there is no device"
#define LOCKSTEP_ERROR(name, code, description) \
  case name: return is_name ? #name : description;
#include "../api/errors.def"
#undef LOCKSTEP_ERROR
#undef LOCKSTEP_NO_DEVICE
  }
  return "unrecognized error code";
}

LOCKSTEP_IN_KERNELS(cudaGetErrorName, const char*, name_of, cudaError_t error) { return text_of(error, true); }

LOCKSTEP_IN_KERNELS(cudaGetErrorString, const char*, description_of, cudaError_t error) {
  return text_of(error, false);
}

// The front end refuses this call, except in a function for both sides, where the device may never reach it.
LOCKSTEP_IN_KERNELS(cudaDeviceSynchronize, cudaError_t, synchronize, void) {
  printf("lockstep: a kernel called cudaDeviceSynchronize, which only the host has since CUDA 12.\n");
  __trap();
}

}  // namespace children
}  // namespace detail
}  // namespace lockstep
