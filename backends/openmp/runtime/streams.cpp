// The API for streams and host functions.
#include "streams.hpp"

#include <algorithm>

#include "../../common/runtime/handles.hpp"
#include "../../common/runtime/stream_attributes.hpp"
#include "api.hpp"
#include "lifetime.hpp"
#include "printing.hpp"

namespace lockstep::detail::runtime {
namespace {

// Priorities are kept and reported, but every stream gets the same share.
constexpr int least_priority = 0;
constexpr int greatest_priority = -1;

Handles<cudaStream_t, Stream>& streams() { return immortal<Handles<cudaStream_t, Stream>>(); }

struct ThreadStreams {
  std::shared_ptr<Stream> by_device[max_devices];
};

class HostFunction final : public Task {
 public:
  explicit HostFunction(std::function<void(cudaError_t)> function)
      : Task(Kind::host_function), function_(std::move(function)) {}

  cudaError_t run(uint64_t, uint64_t, const Runner& runner) override {
    flush_device_output();
    in_host_function = true;
    function_(runner.device_error);
    in_host_function = false;
    return cudaSuccess;
  }

 private:
  std::function<void(cudaError_t)> function_;
};

}  // namespace

std::shared_ptr<Stream> find_stream(cudaStream_t handle) {
  if (handle == nullptr || handle == cudaStreamLegacy) return scheduler().default_stream(current_device);
  if (handle != cudaStreamPerThread) return streams().find(handle);
  std::shared_ptr<Stream>& own = per_thread<ThreadStreams>().by_device[current_device];
  if (own == nullptr) own = std::make_shared<Stream>(current_device);
  return own;
}

void wait_in_stream(const std::shared_ptr<Stream>& stream, Point point) {
  auto wait = std::make_unique<Task>(Task::Kind::mark);
  wait->awaited = std::move(point);
  scheduler().submit(stream, std::move(wait));
}

std::shared_ptr<StreamAttributes> attributes_of_stream(cudaStream_t stream) {
  return attributes_in(find_stream(stream)->attributes);
}

int device_of_stream(cudaStream_t stream) { return find_stream(stream)->device; }

void queue_host_function(cudaStream_t stream, std::function<void(cudaError_t)> function) {
  scheduler().submit(find_stream(stream), std::make_unique<HostFunction>(std::move(function)));
}

void destroy_streams_of(int device) { streams().remove_all_of(device); }

}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, least_priority);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return call([&] {
    require(stream != nullptr && flags <= cudaStreamNonBlocking);
    *stream = streams().add(
        std::make_shared<Stream>(current_device, flags, std::clamp(priority, greatest_priority, least_priority)));
  });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return call([&] {
    if (least != nullptr) *least = least_priority;
    if (greatest != nullptr) *greatest = greatest_priority;
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return call([&] {
    forget_stream(stream);
    streams().remove(stream);
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return call([&] { output(flags) = find_stream(stream)->flags; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return call([&] { output(priority) = priority_of(stream, find_stream(stream)->priority); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return call([&] {
    require_waitable(stream);
    const std::shared_ptr<Stream> found = find_stream(stream);
    if (!scheduler().is_idle(*found)) return cudaErrorNotReady;
    require_working_device(found->device);
    return cudaSuccess;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return query([&] {
    require_waitable(stream);
    synchronize(*find_stream(stream));
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return call([&] {
    require(function != nullptr);
    if (is_captured(stream)) return capture_host_function(stream, function, data);
    queue_host_function(stream, [=](cudaError_t status) {
      if (status == cudaSuccess) function(data);
    });
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags) {
  return call([&] {
    require(callback != nullptr && flags == 0);
    require_uncaptured(stream);
    queue_host_function(stream, [=](cudaError_t status) { callback(stream, status, data); });
  });
}
