// The calls on streams that ROCm answers differently, and host functions.
#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "../../common/runtime/stream_attributes.hpp"
#include "children.hpp"
#include "rocm.hpp"

namespace lockstep::detail::runtime {

static bool is_busy(cudaStream_t stream) {
  const hipError_t state = hipStreamQuery(stream);
  return !succeeds(state) && state == hipErrorNotReady;
}

struct StreamFacts {
  int device;
  bool is_blocking;  // The default stream waits for it.
  bool is_retired = false;
  std::shared_ptr<StreamAttributes> attributes = nullptr;
};

struct Streams {
  std::map<cudaStream_t, StreamFacts> made;
  std::map<int, std::shared_ptr<StreamAttributes>> attributes_of_defaults;  // By device.
  int retired = 0;
};

// Queued or running. ROCm's thread must not wait for the streams' lock, whose holder may be waiting for it.
inline std::atomic<int>& host_functions() {
  static std::atomic<int> count{0};
  return count;
}

int device_of(cudaStream_t stream) {
  Locked<Streams> streams;
  const auto entry = streams->made.find(stream);
  return entry != streams->made.end() ? entry->second.device : device_in_use();
}

// Inline, so that a program and its shared libraries have one between them.
inline std::shared_ptr<StreamAttributes>& attributes_of_own_stream(int device) {
  static thread_local std::map<int, std::shared_ptr<StreamAttributes>> by_device;
  return by_device[device];
}

std::shared_ptr<StreamAttributes> attributes_of_stream(cudaStream_t stream) {
  const int device = device_in_use();
  if (stream == cudaStreamPerThread) return attributes_in(attributes_of_own_stream(device));
  Locked<Streams> streams;
  if (stream == nullptr) return attributes_in(streams->attributes_of_defaults[device]);
  auto entry = streams->made.find(stream);
  if (entry == streams->made.end()) {
    // HIP source may have made it.
    const hipError_t state = hipStreamQuery(stream);
    require(succeeds(state) || state == hipErrorNotReady, cudaErrorInvalidResourceHandle);
    entry = streams->made.emplace(stream, StreamFacts{device, false}).first;
  }
  require(!entry->second.is_retired, cudaErrorInvalidResourceHandle);
  return attributes_in(entry->second.attributes);
}

int device_of_stream(cudaStream_t stream) {
  attributes_of_stream(stream);
  return device_of(stream);
}

void wait_for_stream(cudaStream_t stream) {
  if (!forgets_commands) return check(hipStreamSynchronize(stream));
  const OnDevice on_device(device_of(stream));
  const OwnEvent event = recorded_in(stream);
  check(hipEventSynchronize(event.get()));
}

// The default stream waits for the blocking ones.
void wait_for_known_streams() {
  std::vector<OwnEvent> events;
  events.push_back(recorded_in(nullptr));
  {
    const children::Turn turn;
    Locked<Streams> streams;
    for (const auto& [stream, facts] : streams->made) {
      hipStreamCaptureStatus status = hipStreamCaptureStatusNone;
      if (facts.device != device_in_use() || facts.is_blocking) continue;
      check(hipStreamIsCapturing(stream, &status));
      if (status == hipStreamCaptureStatusNone && is_busy(stream)) events.push_back(recorded_in(stream));
    }
  }
  for (const OwnEvent& event : events) check(hipEventSynchronize(event.get()));
}

void destroy_retired_streams() {
  const children::Turn turn;
  if (children::has_families()) return;
  Locked<Streams> streams;
  // Destroying even an idle stream waits for the thread on which ROCm calls host functions.
  if (streams->retired == 0 || host_functions() != 0) return;
  for (auto entry = streams->made.begin(); entry != streams->made.end();) {
    if (!entry->second.is_retired || is_busy(entry->first)) {
      ++entry;
      continue;
    }
    succeeds(hipStreamDestroy(entry->first));
    entry = streams->made.erase(entry);
    --streams->retired;
  }
}

void destroy_streams_of(int device) {
  {
    Locked<Streams> streams;
    for (auto& [stream, facts] : streams->made) {
      if (facts.device == device && !std::exchange(facts.is_retired, true)) ++streams->retired;
    }
  }
  destroy_retired_streams();
}

namespace {

bool is_built_in(cudaStream_t stream) { return stream == nullptr || stream == cudaStreamPerThread; }

// ROCm 5.2 declares hipLaunchHostFunc and does not define it. A callback does the same on every release.
void add_callback(cudaStream_t stream, std::function<void(cudaError_t)> function) {
  using Function = decltype(function);
  auto queued = std::make_unique<Function>(std::move(function));
  const hipStreamCallback_t run = [](hipStream_t, hipError_t status, void* data) {
    const std::unique_ptr<Function> taken(static_cast<Function*>(data));
    in_host_function() = true;
    (*taken)(status == hipSuccess ? cudaSuccess : cudaErrorLaunchFailure);
    in_host_function() = false;
    --host_functions();
  };
  ++host_functions();
  try {
    submit(hipStreamAddCallback, stream, run, queued.get(), 0U);
  } catch (const Failure&) {
    --host_functions();
    throw;
  }
  static_cast<void>(queued.release());  // NOLINT(bugprone-unused-return-value): the callback owns it.
}

}  // namespace
}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return call([&] {
    check(hipStreamCreateWithPriority(&output(stream), flags, lockstep::detail::children::allowed_priority(priority)));
    Locked<Streams>()->made[*stream] = {device_in_use(), flags != cudaStreamNonBlocking};
  });
}

// Asked about the default stream, ROCm queues in it a wait for the busy ones, and so makes all others wait for those.
cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return call([&] {
    require_waitable(stream);
    const lockstep::detail::children::Turn turn;
    if (stream == nullptr) {
      const int current = device_in_use();
      Locked<Streams> streams;
      for (const auto& [other, facts] : streams->made) {
        if (facts.device == current && facts.is_blocking && is_busy(other)) return cudaErrorNotReady;
      }
    }
    return finish(hipStreamQuery(stream));
  });
}

// ROCm would wait for the stream's work, which may itself be waiting for the host.
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return call([&] {
    require(!is_built_in(stream), cudaErrorInvalidResourceHandle);
    forget_stream(stream);
    const lockstep::detail::children::Turn turn;
    const hipError_t state = hipStreamQuery(stream);
    require(succeeds(state) || state == hipErrorNotReady, cudaErrorInvalidResourceHandle);
    {
      Locked<Streams> streams;
      // HIP source may have made it.
      StreamFacts& facts = streams->made.try_emplace(stream, StreamFacts{device_in_use(), false}).first->second;
      require(!std::exchange(facts.is_retired, true), cudaErrorInvalidResourceHandle);
      ++streams->retired;
    }
    destroy_retired_streams();
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return call([&] {
    output(flags) = cudaStreamDefault;
    if (!is_built_in(stream)) check(hipStreamGetFlags(stream, flags));
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return call([&] {
    output(priority) = 0;
    if (!is_built_in(stream)) check(hipStreamGetPriority(stream, priority));
    *priority = priority_of(stream, *priority);
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return call([&] {
    require_waitable(stream);
    wait_for_stream(stream);
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags) {
  return call([&] {
    require(callback != nullptr && flags == 0);
    require_uncaptured(stream);
    add_callback(stream, [=](cudaError_t status) { callback(stream, status, data); });
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return call([&] {
    require(function != nullptr);
    if (is_captured(stream)) return capture_host_function(stream, function, data);
    add_callback(stream, [=](cudaError_t status) {
      if (status == cudaSuccess) function(data);
    });
  });
}
