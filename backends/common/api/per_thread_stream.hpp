// --default-stream per-thread: in this file, the null stream is the calling thread's own. Each call that has a stream
// gets a twin, which takes over its name. The table of names gives most of them, and the overloads stand here.
#pragma once

#include "relaxed_capture.hpp"

#undef cudaStreamLegacy
#define cudaStreamLegacy ((cudaStream_t)1)

namespace lockstep {
namespace detail {

inline cudaStream_t own_stream(cudaStream_t stream) {
  if (stream == cudaStreamLegacy) return nullptr;
  return stream != nullptr ? stream : cudaStreamPerThread;
}

// The capture of another stream does not forbid this wait.
inline cudaError_t then_wait(cudaError_t queued) {
  if (queued != cudaSuccess) return queued;
  const RelaxedCapture relaxed;
  return cudaStreamSynchronize(cudaStreamPerThread);
}

}  // namespace detail
}  // namespace lockstep

#include <lockstep/per_thread/calls.hpp>

template <class T>
cudaError_t cudaMallocAsync_ptsz(T** pointer, size_t bytes, cudaStream_t stream) {
  return cudaMallocAsync(pointer, bytes, lockstep::detail::own_stream(stream));
}
template <class T>
cudaError_t cudaMallocFromPoolAsync_ptsz(T** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  return cudaMallocFromPoolAsync(pointer, bytes, pool, lockstep::detail::own_stream(stream));
}
template <class T>
cudaError_t cudaMallocAsync_ptsz(T** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  return cudaMallocFromPoolAsync_ptsz(pointer, bytes, pool, stream);
}

template <class T>
cudaError_t cudaMemcpyToSymbolAsync_ptsz(const T& symbol, const void* from, size_t bytes, size_t offset = 0,
                                         cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = nullptr) {
  return cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, lockstep::detail::own_stream(stream));
}
template <class T>
cudaError_t cudaMemcpyToSymbol_ptsz(const T& symbol, const void* from, size_t bytes, size_t offset = 0,
                                    cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return lockstep::detail::then_wait(cudaMemcpyToSymbolAsync_ptsz(symbol, from, bytes, offset, kind));
}
template <class T>
cudaError_t cudaMemcpyFromSymbolAsync_ptsz(void* to, const T& symbol, size_t bytes, size_t offset = 0,
                                           cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                           cudaStream_t stream = nullptr) {
  return cudaMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind, lockstep::detail::own_stream(stream));
}
template <class T>
cudaError_t cudaMemcpyFromSymbol_ptsz(void* to, const T& symbol, size_t bytes, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return lockstep::detail::then_wait(cudaMemcpyFromSymbolAsync_ptsz(to, symbol, bytes, offset, kind));
}

inline cudaError_t cudaMemPrefetchAsync_ptsz(const void* pointer, size_t bytes, cudaMemLocation location,
                                             unsigned flags, cudaStream_t stream = nullptr) {
  return cudaMemPrefetchAsync(pointer, bytes, location, flags, lockstep::detail::own_stream(stream));
}
inline cudaError_t cudaStreamAttachMemAsync_ptsz(cudaStream_t stream, void* pointer, size_t bytes = 0,
                                                 unsigned flags = cudaMemAttachSingle) {
  return cudaStreamAttachMemAsync(lockstep::detail::own_stream(stream), pointer, bytes, flags);
}

inline cudaError_t cudaMemcpy3DPeerAsync_ptsz(const cudaMemcpy3DPeerParms* copy, cudaStream_t stream = nullptr) {
  return cudaMemcpy3DPeerAsync(copy, lockstep::detail::own_stream(stream));
}
inline cudaError_t cudaMemcpy3DPeer_ptsz(const cudaMemcpy3DPeerParms* copy) {
  return lockstep::detail::then_wait(cudaMemcpy3DPeerAsync_ptsz(copy));
}

inline cudaError_t cudaStreamCopyAttributes_ptsz(cudaStream_t to, cudaStream_t from) {
  return cudaStreamCopyAttributes(lockstep::detail::own_stream(to), lockstep::detail::own_stream(from));
}
inline cudaError_t cudaEventRecordWithFlags_ptsz(cudaEvent_t event, cudaStream_t stream = nullptr, unsigned flags = 0) {
  return cudaEventRecordWithFlags(event, lockstep::detail::own_stream(stream), flags);
}
inline cudaError_t cudaLaunchHostFunc_ptsz(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return cudaLaunchHostFunc(lockstep::detail::own_stream(stream), function, data);
}
inline cudaError_t cudaStreamAddCallback_ptsz(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                              unsigned flags) {
  return cudaStreamAddCallback(lockstep::detail::own_stream(stream), callback, data, flags);
}

template <class Kernel>
cudaError_t cudaLaunchKernel_ptsz(Kernel* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes = 0,
                                  cudaStream_t stream = nullptr) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, lockstep::detail::own_stream(stream));
}
template <class Kernel>
cudaError_t cudaLaunchCooperativeKernel_ptsz(Kernel* kernel, dim3 grid, dim3 block, void** arguments,
                                             size_t shared_bytes = 0, cudaStream_t stream = nullptr) {
  return cudaLaunchCooperativeKernel(kernel, grid, block, arguments, shared_bytes,
                                     lockstep::detail::own_stream(stream));
}

inline cudaError_t cudaStreamGetCaptureInfo_ptsz(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                                 unsigned long long* id, cudaGraph_t* graph,
                                                 const cudaGraphNode_t** last, const cudaGraphEdgeData** edges,
                                                 size_t* count) {
  return cudaStreamGetCaptureInfo_v3(lockstep::detail::own_stream(stream), status, id, graph, last, edges, count);
}
inline cudaError_t cudaStreamUpdateCaptureDependencies_ptsz(cudaStream_t stream, cudaGraphNode_t* last,
                                                            const cudaGraphEdgeData* edges, size_t count,
                                                            unsigned flags = 0) {
  return cudaStreamUpdateCaptureDependencies_v2(lockstep::detail::own_stream(stream), last, edges, count, flags);
}

#include <lockstep/per_thread/names.hpp>

#define cudaStreamAttachMemAsync cudaStreamAttachMemAsync_ptsz
#define cudaMemcpy3DPeerAsync cudaMemcpy3DPeerAsync_ptsz
#define cudaMemcpy3DPeer cudaMemcpy3DPeer_ptsz
#define cudaStreamCopyAttributes cudaStreamCopyAttributes_ptsz
#define cudaEventRecordWithFlags cudaEventRecordWithFlags_ptsz
#define cudaLaunchHostFunc cudaLaunchHostFunc_ptsz
#define cudaStreamAddCallback cudaStreamAddCallback_ptsz
#define cudaLaunchKernel cudaLaunchKernel_ptsz
#define cudaLaunchCooperativeKernel cudaLaunchCooperativeKernel_ptsz
