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

// A graph's copy is replayed: it touches even pageable memory only when its turn comes.
enum class Timing { synchronous, asynchronous, replayed };

// What memory is set to: the low 1, 2 or 4 bytes of a number, over and over.
struct Pattern {
  unsigned value;
  size_t bytes = 1;
};

Copy rows_of(const cudaMemcpy3DParms& box);
Copy rows_to_symbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind);
Copy rows_from_symbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind);

// The backend defines these three.
// The extent's width counts bytes. It, the address and the pitch are multiples of the pattern's size.
void set(const cudaPitchedPtr& to, Pattern pattern, cudaExtent extent, Timing timing, cudaStream_t stream);
void copy(const Copy& rows, cudaMemcpyKind kind, Timing timing, cudaStream_t stream = nullptr);
// Where these bytes of a variable lie on the device in use. With no bytes, the offset does not count.
char* symbol_range(const void* symbol, size_t offset, size_t bytes);

}  // namespace lockstep::detail::runtime
