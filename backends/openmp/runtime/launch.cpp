// The API for launching kernels and for their attributes.
#include "launch.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <unordered_map>

#include "../../common/graphs/backend.hpp"
#include "../../common/runtime/settings.hpp"
#include "../simd/postponed.hpp"
#include "api.hpp"
#include "children.hpp"
#include "cooperative.hpp"
#include "host_pointers.hpp"
#include "lifetime.hpp"
#include "observer.hpp"
#include "rehearsal.hpp"
#include "residency.hpp"
#include "streams.hpp"
#include "unloading.hpp"

namespace lockstep::detail::runtime {
namespace {

struct KernelState {
  const Kernel* kernel = nullptr;
  std::optional<size_t> dynamic_shared_limit;
  int shared_carveout = cudaSharedmemCarveoutDefault;

  size_t shared_left(size_t total) const { return total - std::min(total, kernel->static_shared_bytes); }
  size_t max_dynamic_shared() const { return dynamic_shared_limit.value_or(shared_left(shared_limit())); }
  unsigned max_threads() const {
    return kernel->thread_limit != 0 ? std::min(kernel->thread_limit, max_block_threads) : max_block_threads;
  }
};

struct Kernels {
  std::mutex mutex;
  std::unordered_map<const void*, std::vector<KernelState>> by_stub;  // Then by device, as far as any has asked.
  std::unordered_multimap<const void*, const Kernel*> spares;
};

template <class Use>
auto with_kernel(const void* stub, Use use) {
  require(stub != nullptr, cudaErrorInvalidDeviceFunction);
  Kernels& kernels = immortal<Kernels>();
  const std::lock_guard lock(kernels.mutex);
  const auto entry = kernels.by_stub.find(stub);
  require(entry != kernels.by_stub.end(), cudaErrorInvalidResourceHandle);
  std::vector<KernelState>& states = entry->second;
  const auto device = static_cast<size_t>(current_device);
  if (device >= states.size()) states.resize(device + 1, {states.front().kernel, std::nullopt});
  return use(states[device]);
}

std::atomic<unsigned> wavefront_lanes{warpSize};

class KernelTask final : public Task {
 public:
  KernelTask(const Kernel& kernel, dim3 blocks, dim3 threads, void** arguments, size_t shared_bytes, bool cooperative)
      : Task(Kind::kernel, cooperative ? 1 : uint64_t{blocks.x} * blocks.y * blocks.z),
        cooperative_(cooperative),
        launch_(kernel, blocks, threads, arguments, shared_bytes) {
    queued_bytes += kernel.argument_bytes;
    if (observer != nullptr) watch_ = observer->watch(grid_);
    grid_.watch = watch_.get();
    if (!cooperative && may_need_residency(grid_)) residency_.emplace(grid_, *this);
  }

  cudaError_t run(uint64_t first, uint64_t end, const Runner& runner) override {
    if (cooperative_) return run_cooperatively(grid_, *runner.engine, runner.stop);
    if (residency_) return residency_->run(first, end, *runner.engine, runner.stop);
    return runner.engine->run(grid_, first, end, runner.stop);
  }

  bool launches(const Kernel& kernel) const override { return grid_.kernel == &kernel; }
  Grid* grid() override { return &grid_; }

 private:
  bool cooperative_;
  PackedLaunch launch_;
  Grid& grid_ = launch_.grid;
  std::unique_ptr<Watch> watch_;
  std::optional<Residency> residency_;
};

bool fits(dim3 extent, dim3 limit) {
  return extent.x - 1 < limit.x && extent.y - 1 < limit.y && extent.z - 1 < limit.z;
}

void submit(const Kernel& kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes, cudaStream_t stream,
            bool cooperative) {
  const std::shared_ptr<Stream> queue = find_stream(stream);
  require(queue->device == current_device, cudaErrorInvalidResourceHandle);
  watch_for_exit();
  auto task = std::make_unique<KernelTask>(kernel, grid, block, arguments, shared_bytes, cooperative);
  scheduler().submit(queue, with_descendants(*queue, std::move(task)));
}

void launch(const void* stub, dim3 grid, dim3 block, void** arguments, size_t shared_bytes, cudaStream_t stream,
            bool cooperative) {
  if (is_captured(stream)) return capture_launch(stream, stub, grid, block, arguments, shared_bytes, cooperative);
  submit(launchable(stub, grid, block, shared_bytes, cooperative), grid, block, arguments, shared_bytes, stream,
         cooperative);
  if (launches_block()) synchronize(*find_stream(stream));
}

}  // namespace

std::unique_ptr<Task> make_kernel_task(const Kernel& kernel, dim3 grid, dim3 block, void** arguments,
                                       size_t shared_bytes) {
  return std::make_unique<KernelTask>(kernel, grid, block, arguments, shared_bytes, false);
}

// CUDA 13 refuses every one of these with cudaErrorInvalidValue.
const Kernel& launchable(const void* stub, dim3 grid, dim3 block, size_t shared_bytes, bool cooperative) {
  const KernelState state = with_kernel(stub, [](const KernelState& found) { return found; });
  if (const Gpu* gpu = rehearsed_gpu()) {
    require_launch(*gpu, {*state.kernel, grid, block, shared_bytes, state.max_dynamic_shared(), cooperative});
  } else {
    require(fits(grid, max_grid) && fits(block, max_block) && block.x * block.y * block.z <= state.max_threads());
    require(state.kernel->static_shared_bytes <= default_shared_limit && shared_bytes <= state.max_dynamic_shared());
    require(!cooperative || uint64_t{grid.x} * grid.y * grid.z <= max_cooperative_blocks(block),
            cudaErrorCooperativeLaunchTooLarge);
  }
  return *state.kernel;
}

void queue_launch(const Launch& launch, cudaStream_t stream) {
  const Kernel* const kernel = with_kernel(launch.kernel, [](const KernelState& state) { return state.kernel; });
  submit(*kernel, launch.grid, launch.block, launch.arguments.addresses(), launch.shared_bytes, stream,
         launch.is_cooperative);
}

PackedLaunch::PackedLaunch(const Kernel& kernel, dim3 blocks, dim3 threads, void** arguments, size_t shared_bytes)
    : arguments_(kernel.argument_bytes / sizeof(Line) + 1),
      grid{&kernel,           simd::code_for_block(kernel, threads),
           arguments_.data(), blocks,
           threads,           wavefront_lanes,
           shared_bytes,      nullptr,
           current_device} {
  char* packed = reinterpret_cast<char*>(arguments_.data());
  for (size_t i = 0; i < kernel.parameter_count; ++i) {
    require(arguments != nullptr && arguments[i] != nullptr);
    std::memcpy(packed + kernel.parameter_offsets[i], arguments[i], kernel.parameter_sizes[i]);
  }
  spoil_host_pointers(kernel, packed);
}

void add_kernel(const Kernel& kernel) {
  note_new_kernel();
  Kernels& kernels = immortal<Kernels>();
  const std::lock_guard lock(kernels.mutex);
  std::vector<KernelState>& states = kernels.by_stub[kernel.stub];
  states.empty() ? void(states.push_back({&kernel, std::nullopt})) : void(kernels.spares.emplace(kernel.stub, &kernel));
}

void remove_kernel(const Kernel& kernel) {
  if (finish_launches_of(kernel)) simd::unload_code(kernel);
  Kernels& kernels = immortal<Kernels>();
  const std::lock_guard lock(kernels.mutex);
  const auto [first, end] = kernels.spares.equal_range(kernel.stub);
  const auto spare = std::find_if(first, end, [&](const auto& entry) { return entry.second == &kernel; });
  if (spare != end) {
    kernels.spares.erase(spare);
  } else if (first == end) {
    kernels.by_stub.erase(kernel.stub);
  } else {
    for (KernelState& state : kernels.by_stub[kernel.stub]) state.kernel = first->second;
    kernels.spares.erase(first);
  }
}

const Kernel* find_kernel(const void* stub) {
  Kernels& kernels = immortal<Kernels>();
  const std::lock_guard lock(kernels.mutex);
  const auto entry = kernels.by_stub.find(stub);
  return entry != kernels.by_stub.end() ? entry->second.front().kernel : nullptr;
}

void reset_kernel_attributes(int device) {
  Kernels& kernels = immortal<Kernels>();
  const std::lock_guard lock(kernels.mutex);
  for (auto& [stub, states] : kernels.by_stub) {
    if (static_cast<size_t>(device) < states.size()) states[device] = {states[device].kernel, std::nullopt};
  }
}

}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;

namespace lockstep::detail {

void set_wavefront_lanes(unsigned lanes) { wavefront_lanes = lanes; }

}  // namespace lockstep::detail

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                             cudaStream_t stream) {
  return call([&] { launch(kernel, grid, block, arguments, shared_bytes, stream, false); });
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  return call([&] { launch(kernel, grid, block, arguments, shared_bytes, stream, true); });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return call([&] {
    cudaFuncAttributes& result = output(attributes);
    with_kernel(kernel, [&](const KernelState& state) {
      result = {};
      result.sharedSizeBytes = state.kernel->static_shared_bytes;
      result.maxThreadsPerBlock = static_cast<int>(state.max_threads());
      result.maxDynamicSharedSizeBytes = static_cast<int>(state.max_dynamic_shared());
      // Programs divide a multiprocessor's registers by this. So few never limit how many threads it holds.
      result.numRegs = 32;
      result.ptxVersion = state.kernel->target;
      result.binaryVersion = rehearsed_gpu() != nullptr ? rehearsed_gpu()->capability : 80;
      result.preferredShmemCarveout = state.shared_carveout;
    });
  });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return call([&] {
    with_kernel(kernel, [&](KernelState& state) {
      if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
        if (const auto* gpu = rehearsed_gpu()) require_shared_attribute(*gpu, *state.kernel, value);
        require(value >= 0 && static_cast<size_t>(value) <= state.shared_left(lockstep::detail::max_shared_bytes));
        state.dynamic_shared_limit = value;
      } else {
        require(attribute == cudaFuncAttributePreferredSharedMemoryCarveout && value >= cudaSharedmemCarveoutDefault &&
                value <= cudaSharedmemCarveoutMaxShared);
        state.shared_carveout = value;
      }
    });
  });
}

// A preference, which a CPU's caches cannot follow.
cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache preference) {
  return call([&] {
    with_kernel(kernel, [&](const KernelState&) {
      require(preference >= cudaFuncCachePreferNone && preference <= cudaFuncCachePreferEqual);
    });
  });
}
