// Copying and setting memory.
#include "backends/common/runtime/copies.hpp"

#include <algorithm>

#include "api.hpp"
#include "backends/common/api/relaxed_capture.hpp"

namespace lockstep::detail::cuda {
namespace {

// A call without a stream is the runtime's own such call, unless the default stream is the thread's own.
template <class Plain, class Queued>
void run(MaybeStream stream, Plain plain, Queued queued) {
  if (stream) return check(queued(*stream));
  if (stream_of(nullptr) == nullptr) return check(plain());
  check(queued(cudaStreamPerThread));
  const RelaxedCapture relaxed;
  check(cudaStreamSynchronize(cudaStreamPerThread));
}

// One end of a copy, as the runtime describes it.
struct End {
  cudaArray_t array = nullptr;
  cudaPitchedPtr memory{};
  cudaPos position;
  size_t unit = 1;  // The runtime counts an array's width in texels.

  End(CUmemorytype type, const void* host, CUdeviceptr device, CUarray texels, cudaPos corner, size_t pitch,
      size_t height)
      : position(corner) {
    require(is_at_most(type, CU_MEMORYTYPE_UNIFIED) && type >= CU_MEMORYTYPE_HOST);
    if (type != CU_MEMORYTYPE_ARRAY) {
      memory = {type == CU_MEMORYTYPE_HOST ? const_cast<void*>(host) : as_pointer(device), pitch, pitch, height};
      return;
    }
    array = to_runtime(texels);
    unit = texel_bytes(texels);
    require(position.x % unit == 0);
    position.x /= unit;
  }
};

// A pitch or a height of zero leaves no gap.
size_t or_tight(size_t given, size_t offset, size_t count) { return given != 0 ? given : offset + count; }

CUDA_MEMCPY3D plane_of(const CUDA_MEMCPY2D& box) {
  return {box.srcXInBytes,
          box.srcY,
          0,
          0,
          box.srcMemoryType,
          box.srcHost,
          box.srcDevice,
          box.srcArray,
          nullptr,
          box.srcPitch,
          0,
          box.dstXInBytes,
          box.dstY,
          0,
          0,
          box.dstMemoryType,
          box.dstHost,
          box.dstDevice,
          box.dstArray,
          nullptr,
          box.dstPitch,
          0,
          box.WidthInBytes,
          box.Height,
          1};
}

void copy_row(void* to, CUarray to_array, size_t to_x, const void* from, CUarray from_array, size_t from_x,
              size_t bytes, MaybeStream stream) {
  const auto type_of = [](CUarray array) { return array != nullptr ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_UNIFIED; };
  const CUDA_MEMCPY2D row{from_x, 0, type_of(from_array), nullptr, as_address(from), from_array, 0,
                          to_x,   0, type_of(to_array),   nullptr, as_address(to),   to_array,   0,
                          bytes,  1};
  copy_box(&row, stream);
}

}  // namespace

size_t texel_bytes(CUarray array) {
  cudaChannelFormatDesc format{};
  check(cudaGetChannelDesc(&format, to_runtime(array)));
  return static_cast<size_t>(format.x + format.y + format.z + format.w) / 8;
}

cudaMemcpy3DParms to_runtime(const CUDA_MEMCPY3D& copy) {
  require(copy.srcLOD == 0 && copy.dstLOD == 0);
  const End from(copy.srcMemoryType, copy.srcHost, copy.srcDevice, copy.srcArray,
                 {copy.srcXInBytes, copy.srcY, copy.srcZ}, or_tight(copy.srcPitch, copy.srcXInBytes, copy.WidthInBytes),
                 or_tight(copy.srcHeight, copy.srcY, copy.Height));
  const End to(copy.dstMemoryType, copy.dstHost, copy.dstDevice, copy.dstArray,
               {copy.dstXInBytes, copy.dstY, copy.dstZ}, or_tight(copy.dstPitch, copy.dstXInBytes, copy.WidthInBytes),
               or_tight(copy.dstHeight, copy.dstY, copy.Height));
  const size_t unit = std::max(from.unit, to.unit);
  require(copy.WidthInBytes % unit == 0);
  // With a kind, the runtime refuses an address that is not the device's.
  const auto is_device = [](CUmemorytype type) { return type == CU_MEMORYTYPE_DEVICE || type == CU_MEMORYTYPE_ARRAY; };
  cudaMemcpyKind kind = cudaMemcpyDefault;
  if (is_device(copy.dstMemoryType))
    kind = is_device(copy.srcMemoryType) ? cudaMemcpyDeviceToDevice : cudaMemcpyHostToDevice;
  if (is_device(copy.srcMemoryType) && kind == cudaMemcpyDefault) kind = cudaMemcpyDeviceToHost;
  return {from.array,
          from.position,
          from.memory,
          to.array,
          to.position,
          to.memory,
          {copy.WidthInBytes / unit, copy.Height, copy.Depth},
          kind};
}

void copy_bytes(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, MaybeStream stream) {
  run(
      stream, [&] { return cudaMemcpy(to, from, bytes, kind); },
      [&](cudaStream_t own) { return cudaMemcpyAsync(to, from, bytes, kind, own); });
}

void copy_to_peer(void* to, CUcontext to_context, const void* from, CUcontext from_context, size_t bytes,
                  MaybeStream stream) {
  device_of(to_context);
  device_of(from_context);
  copy_bytes(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}

void copy_box(const CUDA_MEMCPY3D* copy, MaybeStream stream) {
  if (input(copy).WidthInBytes == 0 || copy->Height == 0 || copy->Depth == 0) return;
  const cudaMemcpy3DParms box = to_runtime(*copy);
  run(stream, [&] { return cudaMemcpy3D(&box); }, [&](cudaStream_t own) { return cudaMemcpy3DAsync(&box, own); });
}

void copy_box(const CUDA_MEMCPY2D* copy, MaybeStream stream) {
  const CUDA_MEMCPY3D box = plane_of(input(copy));
  copy_box(&box, stream);
}

// The contexts stand where the plain form has nothing.
void copy_box(const CUDA_MEMCPY3D_PEER* copy, MaybeStream stream) {
  device_of(input(copy).srcContext);
  device_of(copy->dstContext);
  const auto box = with_same_bits<CUDA_MEMCPY3D>(*copy);
  copy_box(&box, stream);
}

void copy_to_array(CUarray to, size_t offset, const void* from, size_t bytes, MaybeStream stream) {
  copy_row(nullptr, to, offset, from, nullptr, 0, bytes, stream);
}

void copy_from_array(void* to, CUarray from, size_t offset, size_t bytes, MaybeStream stream) {
  copy_row(to, nullptr, 0, nullptr, from, offset, bytes, stream);
}

void copy_between_arrays(CUarray to, size_t to_offset, CUarray from, size_t from_offset, size_t bytes) {
  copy_row(nullptr, to, to_offset, nullptr, from, from_offset, bytes, {});
}

void set_elements(void* to, size_t pitch, unsigned value, unsigned element_bytes, size_t width, size_t height,
                  MaybeStream stream) {
  if (width == 0 || height == 0) return;
  if (height == 1) pitch = runtime::multiply_add(width, element_bytes, 0);
  require(as_address(to) % element_bytes == 0 && pitch % element_bytes == 0 && width <= pitch / element_bytes);
  const size_t row_bytes = width * element_bytes;
  const auto set = [&](runtime::Timing timing, cudaStream_t own) {
    return runtime::call([&] {
      runtime::set({to, pitch, row_bytes, height}, {value, element_bytes}, {row_bytes, height, 1}, timing, own);
    });
  };
  run(
      stream, [&] { return set(runtime::Timing::synchronous, nullptr); },
      [&](cudaStream_t own) { return set(runtime::Timing::asynchronous, own); });
}

}  // namespace lockstep::detail::cuda
