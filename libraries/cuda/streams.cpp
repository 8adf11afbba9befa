// The calls on streams that differ from the runtime's.
#include <memory>

#include "api.hpp"

namespace lockstep::detail::cuda {

void create_stream(CUstream* made, unsigned flags, int priority) {
  check(cudaStreamCreateWithPriority(made, flags, priority));
  own(Owned::stream, key_of(*made), [stream = *made] { cudaStreamDestroy(stream); });
}

void destroy_stream(CUstream made) {
  require(made != CU_STREAM_LEGACY, CUDA_ERROR_INVALID_HANDLE);
  disown(Owned::stream, key_of(made));
  check(cudaStreamDestroy(made));
}

void queue_callback(cudaStream_t stream, std::function<void(CUresult)> call) {
  using Call = decltype(call);
  auto queued = std::make_unique<Call>(std::move(call));
  const auto run = [](cudaStream_t, cudaError_t status, void* data) {
    (*std::unique_ptr<Call>(static_cast<Call*>(data)))(result_of(status));
  };
  check(cudaStreamAddCallback(stream, run, queued.get(), 0));
  static_cast<void>(queued.release());  // NOLINT(bugprone-unused-return-value): the callback owns it.
}

// The callback gets the stream as the program gave it.
void add_callback(CUstream given, CUstreamCallback callback, void* data, unsigned flags) {
  require(callback != nullptr && flags == 0);
  queue_callback(stream_of(given), [=](CUresult status) { callback(given, status, data); });
}

void get_stream_context(cudaStream_t stream, CUcontext* context, CUgreenCtx* green) {
  if (green != nullptr) *green = nullptr;
  if (stream == nullptr || stream == cudaStreamPerThread) return get_context(context);
  CUdevice device = 0;
  check(cudaStreamGetDevice(stream, &device));
  output(context) = owner_of(Owned::stream, key_of(stream), device);
}

}  // namespace lockstep::detail::cuda
