// Memory in device code. A copy or a memset is a child like any other.
#pragma once

#include "launches.hpp"

namespace lockstep {
namespace detail {
namespace children {

struct Rows {
  char* first;
  size_t pitch, slice_pitch;
};

// With no source, it writes the bytes of `pattern`.
struct Transfer {
  Rows to, from;
  cudaExtent extent;
  Word pattern;
};

template <class Unit>
void transfer_units(const Transfer& task) {
  for (size_t z = blockIdx.z; z < task.extent.depth; z += gridDim.z) {
    for (size_t y = blockIdx.y; y < task.extent.height; y += gridDim.y) {
      auto* to = reinterpret_cast<Unit*>(task.to.first + z * task.to.slice_pitch + y * task.to.pitch);
      auto* from = reinterpret_cast<Unit*>(task.from.first + z * task.from.slice_pitch + y * task.from.pitch);
      for (size_t x = size_t{blockIdx.x} * blockDim.x + threadIdx.x; x < task.extent.width / sizeof(Unit);
           x += size_t{gridDim.x} * blockDim.x)
        to[x] = task.from.first != nullptr ? from[x] : static_cast<Unit>(task.pattern);
    }
  }
}

static __global__ void copy_or_set(Transfer task) {
  const auto bits = [](Rows rows) { return reinterpret_cast<size_t>(rows.first) | rows.pitch | rows.slice_pitch; };
  const bool is_of_words = (bits(task.to) | bits(task.from) | task.extent.width) % sizeof(Word) == 0;
  is_of_words ? transfer_units<Word>(task) : transfer_units<unsigned char>(task);
}

inline bool is_empty(cudaExtent extent) { return extent.width == 0 || extent.height == 0 || extent.depth == 0; }

inline cudaError_t queue_transfer(const Transfer& task, cudaStream_t stream) {
  constexpr unsigned threads = 256;
  const auto at_most = [](size_t count, size_t most) { return static_cast<unsigned>(count < most ? count : most); };
  const dim3 grid(at_most(task.extent.width / (32 * threads) + 1, 1024), at_most(task.extent.height, 1024),
                  at_most(task.extent.depth, 64));
  Configuration shape(grid, threads);
  shape.stream = stream;
  return launch(shape, reinterpret_cast<const void*>(copy_or_set), &task, sizeof task);
}

inline bool holds(const cudaPitchedPtr& box, cudaPos corner, cudaExtent extent) {
  const bool is_in_first_slice = extent.depth == 1 && corner.z == 0;
  if (is_in_first_slice && extent.height == 1 && corner.y == 0) return true;
  return corner.x + extent.width <= box.pitch && (is_in_first_slice || corner.y + extent.height <= box.ysize);
}

inline Rows rows_of(const cudaPitchedPtr& box, cudaPos corner) {
  return {static_cast<char*>(box.ptr) + (corner.z * box.ysize + corner.y) * box.pitch + corner.x, box.pitch,
          box.pitch * box.ysize};
}

LOCKSTEP_IN_KERNELS(cudaMemcpy3DAsync, cudaError_t, copy, const cudaMemcpy3DParms* box, cudaStream_t stream) {
  if (box == nullptr || box->srcArray != nullptr || box->dstArray != nullptr) return noted(cudaErrorInvalidValue);
  if (box->kind != cudaMemcpyDeviceToDevice && box->kind != cudaMemcpyDefault)
    return noted(cudaErrorInvalidMemcpyDirection);
  if (is_empty(box->extent)) return cudaSuccess;
  if (box->dstPtr.ptr == nullptr || box->srcPtr.ptr == nullptr) return noted(cudaErrorInvalidValue);
  if (!holds(box->dstPtr, box->dstPos, box->extent) || !holds(box->srcPtr, box->srcPos, box->extent))
    return noted(cudaErrorInvalidPitchValue);
  return queue_transfer({rows_of(box->dstPtr, box->dstPos), rows_of(box->srcPtr, box->srcPos), box->extent, 0}, stream);
}

LOCKSTEP_IN_KERNELS(cudaMemcpy2DAsync, cudaError_t, copy, void* to, size_t to_pitch, const void* from,
                    size_t from_pitch, size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  cudaMemcpy3DParms box{};
  box.dstPtr = {to, to_pitch, width, height};
  box.srcPtr = {const_cast<void*>(from), from_pitch, width, height};
  box.extent = {width, height, 1};
  box.kind = kind;
  return copy(&box, stream);
}

LOCKSTEP_IN_KERNELS(cudaMemcpyAsync, cudaError_t, copy, void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                    cudaStream_t stream) {
  return copy(to, bytes, from, bytes, bytes, 1, kind, stream);
}

LOCKSTEP_IN_KERNELS(cudaMemset3DAsync, cudaError_t, set, cudaPitchedPtr to, int value, cudaExtent extent,
                    cudaStream_t stream) {
  if (is_empty(extent)) return cudaSuccess;
  if (to.ptr == nullptr || !holds(to, {}, extent)) return noted(cudaErrorInvalidValue);
  return queue_transfer({rows_of(to, {}), {}, extent, ~Word{0} / 255 * static_cast<unsigned char>(value)}, stream);
}

LOCKSTEP_IN_KERNELS(cudaMemset2DAsync, cudaError_t, set, void* to, size_t pitch, int value, size_t width, size_t height,
                    cudaStream_t stream) {
  return set({to, pitch, width, height}, value, {width, height, 1}, stream);
}

LOCKSTEP_IN_KERNELS(cudaMemsetAsync, cudaError_t, set, void* to, int value, size_t bytes, cudaStream_t stream) {
  return set(to, bytes, value, bytes, 1, stream);
}

LOCKSTEP_IN_KERNELS(cudaMalloc, cudaError_t, allocate, void** pointer, size_t bytes) {
  if (pointer == nullptr || bytes == 0) return noted(cudaErrorInvalidValue);
  void* const block = malloc(bytes);
  return block != nullptr ? give(pointer, block) : noted(cudaErrorMemoryAllocation);
}

LOCKSTEP_IN_KERNELS(cudaFree, cudaError_t, release, void* pointer) {
  free(pointer);
  return cudaSuccess;
}

}  // namespace children
}  // namespace detail
}  // namespace lockstep
