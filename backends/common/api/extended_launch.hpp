// cudaLaunchKernelEx, over the plain launches, which the recorder sees. The includer declares the rest of the runtime
// API.
#pragma once

namespace lockstep {
namespace detail {

// What a launch's attributes ask for. The others allow or advise.
struct LaunchDemands {
  bool is_cooperative;
  struct Trigger {
    cudaEvent_t event;  // Null for none.
    int flags;
  } triggers[2];
};

// Fails for an attribute that is invalid, or that cannot be followed.
cudaError_t read_launch_attributes(const cudaLaunchConfig_t* launch, LaunchDemands& demands);

}  // namespace detail
}  // namespace lockstep

// What the null stream means is each file's own choice.
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaLaunchKernelExC cudaLaunchKernelExC_ptsz
#define cudaLaunchKernelEx cudaLaunchKernelEx_ptsz
#endif

inline cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* launch, const void* kernel, void** arguments) {
  lockstep::detail::LaunchDemands demands{};
  cudaError_t status = lockstep::detail::read_launch_attributes(launch, demands);
  if (status != cudaSuccess) return status;
  const cudaLaunchConfig_t& shape = *launch;
  if (demands.is_cooperative) {
    status = cudaLaunchCooperativeKernel(kernel, shape.gridDim, shape.blockDim, arguments, shape.dynamicSmemBytes,
                                         shape.stream);
  } else {
    status = cudaLaunchKernel(kernel, shape.gridDim, shape.blockDim, arguments, shape.dynamicSmemBytes, shape.stream);
  }
  // CUDA may trigger these while the kernel runs, and must by its end.
  for (const auto& trigger : demands.triggers) {
    if (status != cudaSuccess || trigger.event == nullptr) continue;
    status = cudaEventRecordWithFlags(trigger.event, shape.stream, static_cast<unsigned>(trigger.flags));
  }
  return status;
}

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* launch, void (*kernel)(Parameters...),
                               Arguments&&... arguments) {
  const auto launch_with = [&](Parameters... converted) {
    void* addresses[] = {lockstep::detail::untyped(__builtin_addressof(converted))..., nullptr};
    return cudaLaunchKernelExC(launch, reinterpret_cast<const void*>(kernel), addresses);
  };
  return launch_with(static_cast<Arguments&&>(arguments)...);
}
