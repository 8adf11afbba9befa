// Copies, as the APIs for symbols and arrays need them too.
#pragma once

#include <cuda_runtime.h>

namespace lockstep::detail::runtime {

// `depth` slices of `height` rows of `width` bytes.
struct Copy {
  void* to;
  size_t to_pitch;
  const void* from;
  size_t from_pitch;
  size_t width;
  size_t height;
  size_t depth = 1;
  size_t to_slice_pitch = 0;
  size_t from_slice_pitch = 0;
};

inline Copy linear_copy(void* to, const void* from, size_t bytes) { return {to, bytes, from, bytes, bytes, 1}; }

inline bool is_empty(cudaExtent extent) { return extent.width == 0 || extent.height == 0 || extent.depth == 0; }

enum class Timing { synchronous, asynchronous };

// The backend defines these three.
void set(const cudaPitchedPtr& to, int value, cudaExtent extent, Timing timing, cudaStream_t stream);
void copy(const Copy& rows, cudaMemcpyKind kind, Timing timing, cudaStream_t stream = nullptr);
// Where these bytes of a variable lie on the device in use. With no bytes, the offset does not count.
char* symbol_range(const void* symbol, size_t offset, size_t bytes);

}  // namespace lockstep::detail::runtime
