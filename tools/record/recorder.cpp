#include "recorder.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <utility>

#include "backend.hpp"
#include "backends/common/runtime/on_device.hpp"
#include "journal.hpp"
#include "settings.hpp"

namespace lockstep::detail::record {
namespace {

struct Recorder {
  std::mutex mutex;  // Held throughout a launch, so that nothing else changes memory meanwhile.
  Settings settings;
  AddressSpace memory;
  ValueBudget budget;
  std::map<const void*, Signature> signatures;
  std::map<int, std::uint64_t> launch_counts;
  std::string device_name;
  bool has_met_graph = false;
};

Recorder* recorder = nullptr;

// The runtime's calls of itself, and the recorder's, reach the wrappers too.
thread_local bool is_inside = false;
// The return addresses of each <<<>>> that waits for its launch. An argument may launch a kernel itself.
thread_local std::vector<Trace>* configured = nullptr;

// Before the program's own globals, and before a run that would be lost.
__attribute__((constructor(101))) void start_early() { start(); }

struct Inside {
  std::lock_guard<std::mutex> lock{recorder->mutex};
  Unrecorded unrecorded;
};

Trace trace_from(const void* caller) {
  const Trace trace = trace_of_caller();
  const auto first = std::find(trace.begin(), trace.end(), caller);
  return first != trace.end() ? Trace(first, trace.end()) : Trace{caller};
}

void require(cudaError_t error) {
  if (error != cudaSuccess) throw cudaError_t{error};
}

int current_device() {
  int device = 0;
  return cudaGetDevice(&device) == cudaSuccess ? device : 0;
}

const Signature* signature_of(const void* kernel) {
  if (const auto known = recorder->signatures.find(kernel); known != recorder->signatures.end()) return &known->second;
  const std::optional<KernelDescription> found = describe_kernel(kernel);
  if (!found) return nullptr;
  return &(recorder->signatures[kernel] = read_signature(found->declaration, found->types, found->parameter_sizes));
}

class Event {
 public:
  Event() { require(cudaEventCreate(&event_)); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() { cudaEventDestroy(event_); }
  operator cudaEvent_t() const { return event_; }

 private:
  cudaEvent_t event_ = nullptr;
};

void learn_device_name() {
  if (!recorder->device_name.empty()) return;
  cudaDeviceProp properties{};
  require(cudaGetDeviceProperties(&properties, current_device()));
  recorder->device_name = properties.name;
}

// Whether the values after this launch of the device's are wanted.
bool count_launch(int device) { return ++recorder->launch_counts[device] >= recorder->settings.values_from; }

// A recording that cannot go on says why, and the program does go on.
template <class Body>
void or_abandon(Body body) {
  try {
    body();
  } catch (const std::bad_alloc&) {
    abandon_journal("the host has too little memory for a copy of an allocation");
  } catch (const std::exception& error) {
    abandon_journal(error.what());
  }
}

// A failure of the device becomes the launch's error.
template <class Body>
void noting_error(tool::RecordedLaunch& recorded, Body body) {
  try {
    body();
  } catch (const cudaError_t& error) {
    recorded.error = cudaGetErrorName(error);
    recorded.allocations.clear();
  }
}

// Makes the call, unless the device has failed before it. A failure stays for the program to find.
void observe(const Launch& request, const Signature& signature, const std::function<bool()>& call, ValueBudget& budget,
             tool::RecordedLaunch& recorded) {
  require(cudaDeviceSynchronize());
  learn_device_name();
  Snapshot snapshot(recorder->memory, signature, request.arguments);
  // That loads the kernel, which a first launch's time would include.
  cudaFuncAttributes attributes{};
  require(cudaFuncGetAttributes(&attributes, request.kernel));
  const Event before, after;
  require(cudaEventRecord(before, request.stream));
  if (!call()) return;
  require(cudaEventRecord(after, request.stream));
  require(cudaDeviceSynchronize());
  float milliseconds = 0;
  require(cudaEventElapsedTime(&milliseconds, before, after));
  recorded.seconds = std::max(0.0, milliseconds / 1e3);
  snapshot.complete(recorded, budget);
}

}  // namespace

bool passes_through() { return is_inside || recorder == nullptr || !journal_is_open(); }

Unrecorded::Unrecorded() { is_inside = true; }

Unrecorded::~Unrecorded() { is_inside = false; }

void start() {
  if (!is_requested() || recorder != nullptr) return;
  try {
    const Settings settings = read_settings();
    open_journal(settings.path);
    recorder = new Recorder;
    recorder->settings = settings;
    recorder->budget = ValueBudget(settings.value_bytes);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "lockstep: %s\n", error.what());
    ::_exit(2);
  }
}

Status allocate(const void* caller, const Call& call, const std::function<Allocation()>& made, Fill fill,
                cudaStream_t stream) {
  if (passes_through()) return call();
  const Inside inside;
  const Status status = call();
  if (status != 0 || (stream != nullptr && is_capturing(stream))) return status;
  Allocation allocation = made();
  if (allocation.start == nullptr || allocation.bytes() == 0) return status;
  if (fill == Fill::zeros && allocation.is_on_host) {
    std::memset(allocation.start, 0, allocation.extent());
  } else if (fill == Fill::zeros) {
    cudaMemsetAsync(allocation.start, 0, allocation.extent(), stream);
    cudaStreamSynchronize(stream);
  }
  allocation.device = current_device();
  allocation.made_at = trace_from(caller);
  recorder->memory.add(allocation);
  return status;
}

Status release(const void* start, const Call& call) {
  if (passes_through()) return call();
  const Inside inside;
  const Status status = call();
  if (status == 0) recorder->memory.remove(start);
  return status;
}

Status reset_device(const Call& call) {
  if (passes_through()) return call();
  const Inside inside;
  recorder->memory.remove_all_of(current_device());
  return call();
}

Status configure(const void* caller, const Call& call) {
  const Status status = call();
  if (status != 0 || passes_through()) return status;
  if (configured == nullptr) configured = new std::vector<Trace>;
  configured->push_back(trace_from(caller));
  return status;
}

Status launch(const Launch& request, const Call& call) {
  if (passes_through()) return call();
  const Inside inside;
  const Trace trace = configured != nullptr ? configured->back() : trace_from(request.caller);
  if (configured != nullptr && (configured->pop_back(), configured->empty())) delete std::exchange(configured, nullptr);

  std::optional<Status> status;
  or_abandon([&] {
    const Signature* signature = is_capturing(request.stream) ? nullptr : signature_of(request.kernel);
    // The library splits its work differently on each backend, and gives the same bits.
    if (signature == nullptr || signature->name.rfind("lockstep::", 0) == 0) return;
    if (request.arguments == nullptr && !signature->parameters.empty()) return;
    tool::RecordedLaunch recorded;
    recorded.kernel = signature->name;
    recorded.place = place_of(trace);
    recorded.device = current_device();
    recorded.grid = {request.grid.x, request.grid.y, request.grid.z};
    recorded.block = {request.block.x, request.block.y, request.block.z};
    ValueBudget none;
    const bool keeps = count_launch(current_device());
    noting_error(recorded, [&] {
      const auto succeeds = [&] { return *(status = call()) == 0; };
      observe(request, *signature, succeeds, keeps ? recorder->budget : none, recorded);
      if (status && *status != 0) recorded.error = tool::refused_launch + (" with error " + std::to_string(*status));
    });
    append_launch(recorded, recorder->device_name);
  });
  return status ? *status : call();
}

struct PendingCall {
  tool::RecordedLaunch recorded;
  cudaStream_t stream = nullptr;
  std::optional<Snapshot> snapshot;
  std::chrono::steady_clock::time_point began;
};

Status launch_graph(const Call& call) {
  if (passes_through()) return call();
  if (const Inside inside; !std::exchange(recorder->has_met_graph, true)) {
    std::fputs("lockstep: launches and allocations in graphs are not recorded.\n", stderr);
  }
  const Unrecorded unrecorded;
  return call();
}

std::shared_ptr<PendingCall> begin_call(const LibraryWork& work) {
  const Inside inside;
  if (work.stream != nullptr && is_capturing(work.stream)) return nullptr;
  const runtime::OnDevice on_device(work.device >= 0 ? work.device : current_device());
  auto call = std::make_shared<PendingCall>();
  call->stream = work.stream;
  tool::RecordedLaunch& recorded = call->recorded;
  or_abandon([&] {
    recorded.kernel = work.name;
    recorded.place = place_of(trace_from(work.caller));
    recorded.device = current_device();
    recorded.grid = recorded.block = {1, 1, 1};
    noting_error(recorded, [&] {
      require(cudaDeviceSynchronize());
      if (work.stream != nullptr) require(cudaStreamSynchronize(work.stream));
      learn_device_name();
      call->snapshot.emplace(recorder->memory, work.pointers);
    });
  });
  call->began = std::chrono::steady_clock::now();
  return call;
}

void finish_call(PendingCall& call) {
  tool::RecordedLaunch& recorded = call.recorded;
  const runtime::OnDevice on_device(static_cast<int>(recorded.device));
  const cudaError_t error = call.stream != nullptr ? cudaStreamSynchronize(call.stream) : cudaDeviceSynchronize();
  recorded.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - call.began).count();
  if (passes_through()) return;
  const Inside inside;
  or_abandon([&] {
    ValueBudget none;
    const bool keeps = count_launch(static_cast<int>(recorded.device));
    noting_error(recorded, [&] {
      require(error);
      if (call.snapshot) call.snapshot->complete(recorded, keeps ? recorder->budget : none);
    });
    append_launch(recorded, recorder->device_name);
  });
}

}  // namespace lockstep::detail::record
