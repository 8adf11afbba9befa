// Launches under CUDA's limits, and the calls that take a kernel.
#include <algorithm>
#include <map>

#include "../../common/runtime/settings.hpp"
#include "children.hpp"
#include "rocm.hpp"

namespace lockstep::detail::runtime {

// What cudaFuncSetAttribute has set. ROCm keeps neither.
struct KernelSettings {
  int dynamic_shared_bytes = -1;
  int carveout = cudaSharedmemCarveoutDefault;
};

struct Kernels {
  std::map<int, std::map<const void*, KernelSettings>> by_device;
};

void reset_kernel_attributes(int device) {
  Locked<Kernels>()->by_device.erase(device);
  children::note_changed_kernel_attributes();
}

namespace {

cudaFuncAttributes attributes_of(const void* kernel) {
  require(kernel != nullptr, cudaErrorInvalidDeviceFunction);
  cudaFuncAttributes attributes{};
  check(hipFuncGetAttributes(&attributes, kernel));
  const KernelSettings settings = Locked<Kernels>()->by_device[device_in_use()][kernel];
  const size_t left = default_shared_bytes - std::min(attributes.sharedSizeBytes, default_shared_bytes);
  attributes.maxDynamicSharedSizeBytes =
      settings.dynamic_shared_bytes >= 0 ? settings.dynamic_shared_bytes : static_cast<int>(left);
  attributes.preferredShmemCarveout = settings.carveout;
  const cudaDeviceProp& device = properties_of(device_in_use());
  attributes.ptxVersion = attributes.binaryVersion = 10 * device.major + device.minor;
  return attributes;
}

// ROCm accepts some shapes that CUDA refuses. The hardware counts an axis's threads in 32 bits.
void require_shape(dim3 grid, dim3 block) {
  const auto within = [](dim3 size, unsigned x, unsigned y, unsigned z) {
    return size.x >= 1 && size.x <= x && size.y >= 1 && size.y <= y && size.z >= 1 && size.z <= z;
  };
  require(within(grid, INT32_MAX, 65535, 65535) && within(block, 1024, 1024, 64) &&
              block.x * block.y * block.z <= 1024 && uint64_t{grid.x} * block.x <= UINT32_MAX,
          cudaErrorInvalidConfiguration);
}

void require_limits(const void* kernel, dim3 grid, dim3 block, size_t shared_bytes) {
  require_shape(grid, block);
  const cudaFuncAttributes attributes = attributes_of(kernel);
  require(block.x * block.y * block.z <= static_cast<unsigned>(attributes.maxThreadsPerBlock));
  require(shared_bytes <= static_cast<size_t>(attributes.maxDynamicSharedSizeBytes));
}

void submit_launch(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                   cudaStream_t stream, bool is_cooperative) {
  prepare_variables(device_in_use());
  const bool is_parent = static_cast<bool>(children::find_parent(kernel));
  const auto plain = is_parent ? lockstep_launch_parent : hipLaunchKernel;
  auto* cooperative = lockstep_launch_cooperative_parent;
  if (!is_parent) cooperative = hipLaunchCooperativeKernel;
  const auto launch_by = [&](auto* function, auto bytes) {
    return function(kernel, {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, arguments, bytes, stream);
  };
  is_cooperative ? submit(launch_by, cooperative, static_cast<unsigned>(shared_bytes))
                 : submit(launch_by, plain, shared_bytes);
}

void launch(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes, cudaStream_t stream,
            bool is_cooperative) {
  if (is_captured(stream)) return capture_launch(stream, kernel, grid, block, arguments, shared_bytes, is_cooperative);
  require_limits(kernel, grid, block, shared_bytes);
  submit_launch(kernel, grid, block, arguments, shared_bytes, stream, is_cooperative);
  if (launches_block()) wait_for_stream(stream);
}

}  // namespace

void require_launchable(const Launch& launch) {
  require_limits(launch.kernel, launch.grid, launch.block, launch.shared_bytes);
}

// Every kernel was compiled whole by the build.
void load_kernel(const void*, dim3) {}

void queue_launch(const Launch& launch, cudaStream_t stream) {
  submit_launch(launch.kernel, launch.grid, launch.block, launch.arguments.addresses(), launch.shared_bytes, stream,
                launch.is_cooperative);
}

}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;
namespace children = lockstep::detail::children;

cudaError_t lockstep::detail::hip::begin_launch(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
  return call([&] {
    check(__hipPushCallConfiguration({grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes, stream));
  });
}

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
    output(attributes) = attributes_of(kernel);
    // Programs divide by it, and a kernel that does nothing has none.
    attributes->numRegs = std::max(attributes->numRegs, 1);
  });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return call([&] {
    const int device = device_in_use();
    const size_t left = properties_of(device).sharedMemPerBlockOptin - attributes_of(kernel).sharedSizeBytes;
    Locked<Kernels> kernels;
    KernelSettings& settings = kernels->by_device[device][kernel];
    children::note_changed_kernel_attributes();
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
      require(value >= 0 && static_cast<size_t>(value) <= left);
      settings.dynamic_shared_bytes = value;
    } else {
      require(attribute == cudaFuncAttributePreferredSharedMemoryCarveout);
      require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared);
      settings.carveout = value;
    }
  });
}

// These two are preferences, which an AMD GPU's fixed caches and banks cannot follow.
cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache preference) {
  return call([&] {
    attributes_of(kernel);
    require(is_at_most(preference, cudaFuncCachePreferEqual));
  });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig bank_size) {
  return call([&] {
    attributes_of(kernel);
    require(is_at_most(bank_size, cudaSharedMemBankSizeEightByte));
  });
}

// ROCm counts blocks that it would refuse to launch.
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int block_size,
                                                                   size_t shared_bytes, unsigned flags) {
  return call([&] {
    require(block_size > 0 && flags <= cudaOccupancyDisableCachingOverride);
    const cudaFuncAttributes attributes = attributes_of(kernel);
    output(blocks) = 0;
    if (block_size > attributes.maxThreadsPerBlock) return;
    if (shared_bytes > static_cast<size_t>(attributes.maxDynamicSharedSizeBytes)) return;
    const cudaDeviceProp& device = properties_of(device_in_use());
    // ROCm 5.2 divides by the number of registers, which is zero for a kernel that does nothing.
    const size_t all_shared_bytes = std::max<size_t>(attributes.sharedSizeBytes + shared_bytes, 1);
    *blocks = static_cast<int>(device.sharedMemPerMultiprocessor / all_shared_bytes);
    if (attributes.numRegs != 0)
      check(hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, block_size, shared_bytes));
    *blocks = std::min({*blocks, device.maxBlocksPerMultiProcessor, device.maxThreadsPerMultiProcessor / block_size});
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int block_size,
                                                          size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, block_size, shared_bytes,
                                                                cudaOccupancyDefault);
}
