// The recorder's part for ROCm, which cannot say what a kernel's parameters are. The program's code objects can.
#include <cstring>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "backend.hpp"
#include "wrappers.hpp"

namespace lockstep::detail::record {
namespace {

// What clang hands to __hipRegisterFatBinary.
struct FatBinary {
  std::uint32_t magic, version;
  const char* bundle;
};

struct Registered {
  const char* bundle;
  const char* name;
};

struct Registry {
  std::map<void**, const char*> bundles;
  std::map<const void*, Registered> kernels;
};

// Filled as the program and its libraries are loaded, and never destroyed.
Registry& registry() {
  static Registry& registry = *new Registry;
  return registry;
}

template <class Number>
Number take(const char*& cursor) {
  Number number;
  std::memcpy(&number, cursor, sizeof number);
  cursor += sizeof number;
  return number;
}

// A bundle lists its code objects, each with an offset, a size and a name. Their kernels' parameters are the same.
std::string_view last_code_object(const char* bundle) {
  constexpr std::string_view magic = "__CLANG_OFFLOAD_BUNDLE__";
  if (std::strncmp(bundle, magic.data(), magic.size()) != 0) {
    throw std::runtime_error("the kernels are compressed; build without --offload-compress");
  }
  const char* cursor = bundle + magic.size();
  std::string_view object;
  for (auto count = take<std::uint64_t>(cursor); count > 0; --count) {
    const auto offset = take<std::uint64_t>(cursor);
    if (const auto size = take<std::uint64_t>(cursor)) object = {bundle + offset, size};
    const auto name_length = take<std::uint64_t>(cursor);
    cursor += name_length;
  }
  return object;
}

// An ELF note holds the size of its contents, the type 32, the name "AMDGPU" and then the metadata as MessagePack.
std::optional<std::vector<std::size_t>> parameter_sizes(std::string_view object, const std::string& name) {
  constexpr std::string_view type_and_name("\x20\0\0\0AMDGPU\0\0", 12);
  for (std::size_t at = 4; (at = object.find(type_and_name, at)) != std::string_view::npos;) {
    const char* cursor = &object[at - 4];
    at += type_and_name.size();
    const auto metadata = nlohmann::json::from_msgpack(object.substr(at, take<std::uint32_t>(cursor)));
    for (const auto& kernel : metadata.at("amdhsa.kernels")) {
      if (kernel.at(".name").get<std::string>() != name) continue;
      std::vector<std::size_t> sizes;
      for (const auto& argument : kernel.value(".args", nlohmann::json::array())) {
        if (argument.at(".value_kind").get<std::string>().rfind("hidden_", 0) != 0)
          sizes.push_back(argument.at(".size"));
      }
      return sizes;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<KernelDescription> describe_kernel(const void* kernel) {
  const auto found = registry().kernels.find(kernel);
  if (found == registry().kernels.end()) return std::nullopt;
  const std::string name = found->second.name;
  const auto sizes = parameter_sizes(last_code_object(found->second.bundle), name);
  if (!sizes) throw std::runtime_error("no code object describes the kernel " + name);
  return KernelDescription{name, "", *sizes};
}

bool is_capturing(cudaStream_t stream) {
  hipStreamCaptureStatus status = hipStreamCaptureStatusNone;
  return stream != nullptr && hipStreamIsCapturing(stream, &status) == hipSuccess &&
         status != hipStreamCaptureStatusNone;
}

#define LOCKSTEP_WRAP_GIVING(name, Result, ...) \
  extern "C" Result __real_##name(__VA_ARGS__); \
  extern "C" Result __wrap_##name(__VA_ARGS__)

LOCKSTEP_WRAP_GIVING(__hipRegisterFatBinary, void**, const FatBinary* binary) {
  void** module = __real___hipRegisterFatBinary(binary);
  registry().bundles[module] = binary->bundle;
  return module;
}

LOCKSTEP_WRAP_GIVING(__hipRegisterFunction, void, void** module, const void* kernel, char* function, const char* name,
                     unsigned thread_limit, void* thread, void* block, void* block_size, void* grid_size, int* lanes) {
  registry().kernels[kernel] = {registry().bundles[module], name};
  __real___hipRegisterFunction(module, kernel, function, name, thread_limit, thread, block, block_size, grid_size,
                               lanes);
}

LOCKSTEP_WRAP_ALLOCATION(hipMalloc, Side::device)
LOCKSTEP_WRAP_ALLOCATION(hipMallocHost, Side::host)
LOCKSTEP_WRAP_FLAGGED_ALLOCATION(hipExtMallocWithFlags, Side::device)
LOCKSTEP_WRAP_FLAGGED_ALLOCATION(hipMallocManaged, Side::device)
LOCKSTEP_WRAP_FLAGGED_ALLOCATION(hipHostMalloc, Side::host)
LOCKSTEP_WRAP_FLAGGED_ALLOCATION(hipHostAlloc, Side::host)
LOCKSTEP_WRAP_ORDERED_ALLOCATION(hipMallocAsync, legacy)
LOCKSTEP_WRAP_POOL_ALLOCATION(hipMallocFromPoolAsync, legacy)
LOCKSTEP_WRAP_PITCHED_ALLOCATION(hipMallocPitch)
LOCKSTEP_WRAP_BOX_ALLOCATION(hipMalloc3D)
// The mapping does these itself, where HIP source calls ROCm.
LOCKSTEP_WRAP_ORDERED_ALLOCATION(cudaMallocAsync, legacy)
LOCKSTEP_WRAP_POOL_ALLOCATION(cudaMallocFromPoolAsync, legacy)
LOCKSTEP_WRAP_RELEASE(cudaFree)
LOCKSTEP_WRAP_ORDERED_RELEASE(cudaFreeAsync)
LOCKSTEP_WRAP_RESET(cudaDeviceReset)
LOCKSTEP_WRAP_PITCHED_ALLOCATION(cudaMallocPitch)
LOCKSTEP_WRAP_BOX_ALLOCATION(cudaMalloc3D)

LOCKSTEP_WRAP_REGISTRATION(hipHostRegister)
LOCKSTEP_WRAP_SYMBOL_ADDRESS(hipGetSymbolAddress)
LOCKSTEP_WRAP_RELEASE(hipFree)
LOCKSTEP_WRAP_RELEASE(hipHostFree)
LOCKSTEP_WRAP_RELEASE(hipFreeHost)
LOCKSTEP_WRAP_RELEASE(hipHostUnregister)
LOCKSTEP_WRAP_ORDERED_RELEASE(hipFreeAsync)
LOCKSTEP_WRAP_RESET(hipDeviceReset)
LOCKSTEP_WRAP_CONFIGURATION(__hipPushCallConfiguration)
LOCKSTEP_WRAP_LAUNCH(hipLaunchKernel, std::size_t, legacy)
LOCKSTEP_WRAP_LAUNCH(hipLaunchCooperativeKernel, unsigned, legacy)

// Not every release of ROCm has these.
#pragma weak __real_hipLaunchKernel_spt
#pragma weak __real_hipLaunchCooperativeKernel_spt
LOCKSTEP_WRAP_LAUNCH(hipLaunchKernel_spt, std::size_t, per_thread)
LOCKSTEP_WRAP_LAUNCH(hipLaunchCooperativeKernel_spt, std::uint32_t, per_thread)

}  // namespace lockstep::detail::record
