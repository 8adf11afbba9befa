// Asking about kernels, and launching them. A function and a kernel are both the address that cudaLaunchKernel takes.
#include <algorithm>
#include <map>

#include "api.hpp"
#include "backends/common/runtime/locked.hpp"

namespace lockstep::detail::cuda {

constexpr size_t most_staged_bytes = 4096;

// A launch that the calls of before CUDA 4 put together.
struct StagedLaunch {
  dim3 block;
  unsigned shared_bytes = 0;
  size_t argument_bytes = 0;
  std::vector<char> arguments = std::vector<char>(most_staged_bytes);
};

struct StagedLaunches {
  std::map<CUfunction, StagedLaunch> by_function;
};

namespace {

cudaFuncAttributes attributes_of(const void* function) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, function));
  return attributes;
}

int attribute_of(const cudaFuncAttributes& all, CUfunction_attribute attribute) {
  require(is_at_most(attribute, CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE));
  switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return all.maxThreadsPerBlock;
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return static_cast<int>(all.sharedSizeBytes);
    case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES: return static_cast<int>(all.constSizeBytes);
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: return static_cast<int>(all.localSizeBytes);
    case CU_FUNC_ATTRIBUTE_NUM_REGS: return all.numRegs;
    case CU_FUNC_ATTRIBUTE_PTX_VERSION: return all.ptxVersion;
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION: return all.binaryVersion;
    case CU_FUNC_ATTRIBUTE_CACHE_MODE_CA: return all.cacheModeCA;
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: return all.maxDynamicSharedSizeBytes;
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: return all.preferredShmemCarveout;
    default: return 0;  // The rest concern clusters, which no kernel has.
  }
}

// The lock lasts to the end of the caller's statement.
StagedLaunch& staged(runtime::Locked<StagedLaunches>&& launches, CUfunction function) {
  require_function(function);
  return launches->by_function[function];
}

}  // namespace

void require_function(const void* function) { attributes_of(function); }

void get_loading_state(CUfunctionLoadingState* state, CUfunction function) {
  require_function(function);
  output(state) = CU_FUNCTION_LOADING_STATE_LOADED;
}

void get_function_attribute(int* value, CUfunction_attribute attribute, const void* function) {
  output(value) = attribute_of(attributes_of(function), attribute);
}

void set_function_attribute(const void* function, CUfunction_attribute attribute, int value) {
  static_assert(int{CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT} ==
                int{cudaFuncAttributePreferredSharedMemoryCarveout});
  check(cudaFuncSetAttribute(function, with_same_bits<cudaFuncAttribute>(attribute), value));
}

void get_kernel_function(CUfunction* function, CUkernel kernel) {
  require_function(kernel);
  output(function) = reinterpret_cast<CUfunction>(kernel);
}

void get_kernel_attribute(int* value, CUfunction_attribute attribute, CUkernel kernel, CUdevice device) {
  const OnDevice on_device(checked_device(device));
  get_function_attribute(value, attribute, kernel);
}

void set_kernel_attribute(CUfunction_attribute attribute, int value, CUkernel kernel, CUdevice device) {
  const OnDevice on_device(checked_device(device));
  set_function_attribute(kernel, attribute, value);
}

void set_kernel_cache(CUkernel kernel, CUfunc_cache preference, CUdevice device) {
  const OnDevice on_device(checked_device(device));
  check(cudaFuncSetCacheConfig(to_runtime(kernel), to_runtime(preference)));
}

void choose_block_size(int* grid_size, int* block_size, const void* function, CUoccupancyB2DSize shared_bytes_for,
                       size_t shared_bytes, int limit, unsigned flags) {
  const auto bytes_for = [&](int size) { return shared_bytes_for != nullptr ? shared_bytes_for(size) : shared_bytes; };
  check(cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(grid_size, block_size, function, bytes_for, limit,
                                                                flags));
}

Arguments::Arguments(const void* function, void** listed, void** extra) : listed_(listed) {
  const char* buffer = nullptr;
  size_t buffer_bytes = 0;
  for (; extra != nullptr && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    require(listed == nullptr &&
            (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER || extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE));
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) buffer = static_cast<const char*>(extra[1]);
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE) buffer_bytes = input(static_cast<const size_t*>(extra[1]));
  }
  if (listed != nullptr) return;

  require_function(function);
  std::vector<size_t> offsets;
  size_t end = 0;
  for (size_t offset = 0, bytes = 0; cudaFuncGetParamInfo(function, offsets.size(), &offset, &bytes) == cudaSuccess;) {
    offsets.push_back(offset);
    end = offset + bytes;
  }
  if (offsets.empty()) return;
  require(buffer != nullptr);
  // As in CUDA, the buffer may be too short, and not too long.
  require(buffer_bytes <= end, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
  values_.assign(buffer, buffer + buffer_bytes);
  values_.resize(end);
  for (const size_t offset : offsets) found_.push_back(values_.data() + offset);
}

void launch(const void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,
            unsigned block_z, unsigned shared_bytes, cudaStream_t stream, void** arguments, void** extra) {
  check(cudaLaunchKernel(function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z},
                         Arguments(function, arguments, extra).addresses(), shared_bytes, stream));
}

void launch_cooperative(const void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared_bytes, cudaStream_t stream,
                        void** arguments) {
  check(cudaLaunchCooperativeKernel(function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z},
                                    Arguments(function, arguments, nullptr).addresses(), shared_bytes, stream));
}

void launch_configured(const CUlaunchConfig* launch, const void* function, void** arguments, void** extra) {
  const CUlaunchConfig& given = input(launch);
  require(given.attrs != nullptr || given.numAttrs == 0);
  std::vector<cudaLaunchAttribute> attributes(given.numAttrs);
  std::transform(given.attrs, given.attrs + given.numAttrs, attributes.begin(),
                 with_same_bits<cudaLaunchAttribute, CUlaunchAttribute>);
  const cudaLaunchConfig_t shape{{given.gridDimX, given.gridDimY, given.gridDimZ},
                                 {given.blockDimX, given.blockDimY, given.blockDimZ},
                                 given.sharedMemBytes,
                                 stream_of(given.hStream),
                                 attributes.data(),
                                 given.numAttrs};
  check(cudaLaunchKernelExC(&shape, function, Arguments(function, arguments, extra).addresses()));
}

void stage_block(CUfunction function, int x, int y, int z) {
  require(x > 0 && y > 0 && z > 0);
  staged({}, function).block = dim3(x, y, z);
}

void stage_shared_bytes(CUfunction function, unsigned bytes) { staged({}, function).shared_bytes = bytes; }

void stage_argument_bytes(CUfunction function, unsigned bytes) {
  require(bytes <= most_staged_bytes);
  staged({}, function).argument_bytes = bytes;
}

void stage_argument(CUfunction function, int offset, const void* value, unsigned bytes) {
  require(value != nullptr && offset >= 0 && offset + size_t{bytes} <= most_staged_bytes);
  std::memcpy(staged({}, function).arguments.data() + offset, value, bytes);
}

void launch_staged(CUfunction function, int width, int height, MaybeStream stream) {
  StagedLaunch given = staged({}, function);
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, given.arguments.data(), CU_LAUNCH_PARAM_BUFFER_SIZE,
                   &given.argument_bytes, CU_LAUNCH_PARAM_END};
  launch(function, width, height, 1, given.block.x, given.block.y, given.block.z, given.shared_bytes,
         stream ? *stream : stream_of(nullptr), nullptr, extra);
}

}  // namespace lockstep::detail::cuda
