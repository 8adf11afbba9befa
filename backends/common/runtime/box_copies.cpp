// The API for copying a box within pitched memory or an array.
#include <algorithm>

#include "arrays.hpp"
#include "calls.hpp"
#include "copies.hpp"

using namespace lockstep::detail;
using namespace lockstep::detail::runtime;

namespace {

// Where a box begins. Here every position and extent counts bytes along x.
struct Corner {
  void* pointer;
  size_t pitch;
  size_t slice_pitch;
};

bool fits(size_t offset, size_t count, size_t size) { return offset <= size && count <= size - offset; }

Corner corner_in(cudaArray_const_t array, cudaPos position, cudaExtent extent) {
  const image::Layout layout = find_array(array).layout;
  require(fits(position.x, extent.width, layout.row_bytes) && fits(position.y, extent.height, layout.size[1]) &&
          fits(position.z, extent.depth, layout.size[2]));
  return {layout.texels + position.z * layout.slice_bytes + position.y * layout.row_bytes + position.x,
          layout.row_bytes, layout.slice_bytes};
}

// A box within the first row needs no pitch, and one within the first slice no height.
Corner corner_in(const cudaPitchedPtr& memory, cudaPos position, cudaExtent extent) {
  if (is_empty(extent)) return {};
  const bool has_slices = position.z != 0 || extent.depth > 1;
  const bool has_rows = has_slices || position.y != 0 || extent.height > 1;
  const size_t pitch = has_rows ? memory.pitch : extent.width;
  require(pitch >= extent.width, cudaErrorInvalidPitchValue);
  require(!has_rows || fits(position.x, extent.width, pitch));
  require(!has_slices || fits(position.y, extent.height, memory.ysize));
  const size_t slice_pitch = has_slices ? multiply_add(pitch, memory.ysize, 0) : 0;
  const size_t offset = multiply_add(position.z, slice_pitch, multiply_add(position.y, pitch, position.x));
  require(offset <= PTRDIFF_MAX && offset <= ~reinterpret_cast<uintptr_t>(memory.ptr));
  // The box must lie in the allocation that the program named, not in whichever the offset leads to.
  require(room_at(memory.ptr, multiply_add(1, offset, 1)) != Room::too_little);
  return {static_cast<char*>(memory.ptr) + offset, pitch, slice_pitch};
}

// An array is the device's, whatever the kind says of the other end.
void require_direction(cudaMemcpyKind kind, bool to_array, bool from_array) {
  const bool to_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyDeviceToHost;
  const bool from_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyHostToDevice;
  require(!(to_array && to_host) && !(from_array && from_host), cudaErrorInvalidMemcpyDirection);
}

Copy rows_between(Corner to, Corner from, cudaExtent extent) {
  return {to.pointer,    to.pitch,     from.pointer,   from.pitch,      extent.width,
          extent.height, extent.depth, to.slice_pitch, from.slice_pitch};
}

void copy_box(Corner to, Corner from, cudaExtent extent, cudaMemcpyKind kind, Timing timing, cudaStream_t stream) {
  copy(rows_between(to, from, extent), kind, timing, stream);
}

void copy_3d(const cudaMemcpy3DParms& box, Timing timing, cudaStream_t stream) {
  copy(rows_of(box), box.kind, timing, stream);
}

void copy_to_array(cudaArray_t to, cudaPos position, const void* from, size_t pitch, cudaExtent extent,
                   cudaMemcpyKind kind, Timing timing, cudaStream_t stream) {
  require_direction(kind, true, false);
  copy_box(corner_in(to, position, extent), {const_cast<void*>(from), pitch, 0}, extent, kind, timing, stream);
}

void copy_from_array(void* to, size_t pitch, cudaArray_const_t from, cudaPos position, cudaExtent extent,
                     cudaMemcpyKind kind, Timing timing, cudaStream_t stream) {
  require_direction(kind, false, true);
  copy_box({to, pitch, 0}, corner_in(from, position, extent), extent, kind, timing, stream);
}

// Bytes that run on from each row of an array's first slice into the next.
void* run_in(cudaArray_const_t array, size_t x, size_t y, size_t bytes) {
  const image::Layout layout = find_array(array).layout;
  const size_t offset = multiply_add(y, layout.row_bytes, x);
  require(x < layout.row_bytes && fits(offset, bytes, layout.slice_bytes));
  return layout.texels + offset;
}

}  // namespace

// An array's positions count texels, and so does the extent if either end is an array.
Copy runtime::rows_of(const cudaMemcpy3DParms& box) {
  const bool to_array = box.dstArray != nullptr;
  const bool from_array = box.srcArray != nullptr;
  require(to_array != (box.dstPtr.ptr != nullptr) && from_array != (box.srcPtr.ptr != nullptr));
  require_direction(box.kind, to_array, from_array);
  const size_t to_unit = to_array ? find_array(box.dstArray).layout.texel_bytes() : 1;
  const size_t from_unit = from_array ? find_array(box.srcArray).layout.texel_bytes() : 1;
  require(!to_array || !from_array || to_unit == from_unit);

  const size_t unit = std::max(to_unit, from_unit);
  const cudaExtent extent{multiply_add(box.extent.width, unit, 0), box.extent.height, box.extent.depth};
  const auto corner = [&](cudaArray_t array, const cudaPitchedPtr& memory, cudaPos position) {
    if (array == nullptr) return corner_in(memory, position, extent);
    return corner_in(array, {multiply_add(position.x, unit, 0), position.y, position.z}, extent);
  };
  const Corner to = corner(box.dstArray, box.dstPtr, box.dstPos);
  return rows_between(to, corner(box.srcArray, box.srcPtr, box.srcPos), extent);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters) {
  return call([&] { copy_3d(input(parameters), Timing::synchronous, nullptr); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters, cudaStream_t stream) {
  return call([&] { copy_3d(input(parameters), Timing::asynchronous, stream); });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t from_pitch, size_t width,
                                size_t height, cudaMemcpyKind kind) {
  return call(
      [&] { copy_to_array(to, {x, y, 0}, from, from_pitch, {width, height, 1}, kind, Timing::synchronous, nullptr); });
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t from_pitch,
                                     size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return call(
      [&] { copy_to_array(to, {x, y, 0}, from, from_pitch, {width, height, 1}, kind, Timing::asynchronous, stream); });
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t to_pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                  size_t height, cudaMemcpyKind kind) {
  return call(
      [&] { copy_from_array(to, to_pitch, from, {x, y, 0}, {width, height, 1}, kind, Timing::synchronous, nullptr); });
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t to_pitch, cudaArray_const_t from, size_t x, size_t y,
                                       size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return call(
      [&] { copy_from_array(to, to_pitch, from, {x, y, 0}, {width, height, 1}, kind, Timing::asynchronous, stream); });
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                                     size_t from_y, size_t width, size_t height, cudaMemcpyKind kind) {
  return call([&] {
    require_direction(kind, true, true);
    const cudaExtent extent{width, height, 1};
    const Corner target = corner_in(to, {to_x, to_y, 0}, extent);
    copy_box(target, corner_in(from, {from_x, from_y, 0}, extent), extent, kind, Timing::synchronous, nullptr);
  });
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return call([&] {
    require_direction(kind, true, false);
    copy(linear_copy(run_in(to, x, y, bytes), from, bytes), kind, Timing::synchronous);
  });
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
  return call([&] {
    require_direction(kind, false, true);
    copy(linear_copy(to, run_in(from, x, y, bytes), bytes), kind, Timing::synchronous);
  });
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                                   cudaMemcpyKind kind, cudaStream_t stream) {
  return call([&] {
    require_direction(kind, true, false);
    copy(linear_copy(run_in(to, x, y, bytes), from, bytes), kind, Timing::asynchronous, stream);
  });
}

cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  return call([&] {
    require_direction(kind, false, true);
    copy(linear_copy(to, run_in(from, x, y, bytes), bytes), kind, Timing::asynchronous, stream);
  });
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                                   size_t from_y, size_t bytes, cudaMemcpyKind kind) {
  return call([&] {
    require_direction(kind, true, true);
    copy(linear_copy(run_in(to, to_x, to_y, bytes), run_in(from, from_x, from_y, bytes), bytes), kind,
         Timing::synchronous);
  });
}
