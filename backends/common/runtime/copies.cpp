// The API for copying and setting memory.
#include "copies.hpp"

#include "calls.hpp"

using namespace lockstep::detail::runtime;

namespace {

cudaError_t copy_between(void* to, int to_device, const void* from, int from_device, size_t bytes, Timing timing,
                         cudaStream_t stream) {
  return call([&] {
    require_device(to_device);
    require_device(from_device);
    copy(linear_copy(to, from, bytes), cudaMemcpyDeviceToDevice, timing, stream);
  });
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return call([&] { copy(linear_copy(to, from, bytes), kind, Timing::synchronous); });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return call([&] { copy(linear_copy(to, from, bytes), kind, Timing::asynchronous, stream); });
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
  return call([&] { copy({to, to_pitch, from, from_pitch, width, height}, kind, Timing::synchronous); });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return call([&] { copy({to, to_pitch, from, from_pitch, width, height}, kind, Timing::asynchronous, stream); });
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device, size_t bytes) {
  return copy_between(to, to_device, from, from_device, bytes, Timing::synchronous, nullptr);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device, size_t bytes,
                                cudaStream_t stream) {
  return copy_between(to, to_device, from, from_device, bytes, Timing::asynchronous, stream);
}

cudaError_t cudaMemset(void* pointer, int value, size_t bytes) { return cudaMemset2D(pointer, bytes, value, bytes, 1); }

cudaError_t cudaMemsetAsync(void* pointer, int value, size_t bytes, cudaStream_t stream) {
  return cudaMemset2DAsync(pointer, bytes, value, bytes, 1, stream);
}

cudaError_t cudaMemset2D(void* pointer, size_t pitch, int value, size_t width, size_t height) {
  return cudaMemset3D({pointer, pitch, width, height}, value, {width, height, 1});
}

cudaError_t cudaMemset2DAsync(void* pointer, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return cudaMemset3DAsync({pointer, pitch, width, height}, value, {width, height, 1}, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return call([&] { set(to, {static_cast<unsigned>(value)}, extent, Timing::synchronous, nullptr); });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream) {
  return call([&] { set(to, {static_cast<unsigned>(value)}, extent, Timing::asynchronous, stream); });
}
