// cudaLaunchKernelEx, over the plain launches, which the recorder sees. The includer declares the rest of the runtime
// API.
#pragma once

enum cudaLaunchAttributeID : int {
  cudaLaunchAttributeIgnore,
  cudaLaunchAttributeAccessPolicyWindow,
  cudaLaunchAttributeCooperative,
  cudaLaunchAttributeClusterDimension = 4,
  cudaLaunchAttributeProgrammaticStreamSerialization = 6,
  cudaLaunchAttributePriority = 8,
  cudaLaunchAttributePreferredSharedMemoryCarveout = 14
};

union cudaLaunchAttributeValue {
  char pad[64];
  cudaAccessPolicyWindow accessPolicyWindow;
  int cooperative;
  uint3 clusterDim;
  int programmaticStreamSerializationAllowed;
  int priority;
  unsigned sharedMemCarveout;
};

struct cudaLaunchAttribute {
  cudaLaunchAttributeID id;
  cudaLaunchAttributeValue val;
};

struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  cudaStream_t stream;
  cudaLaunchAttribute* attrs;
  unsigned numAttrs;
};

// What the null stream means is each file's own choice.
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaLaunchKernelExC cudaLaunchKernelExC_ptsz
#define cudaLaunchKernelEx cudaLaunchKernelEx_ptsz
#endif

inline cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* launch, const void* kernel, void** arguments) {
  using lockstep::detail::refuse_call;
  if (launch == nullptr || (launch->attrs == nullptr && launch->numAttrs != 0)) {
    return refuse_call(cudaErrorInvalidValue);
  }
  bool is_cooperative = false;
  for (unsigned i = 0; i < launch->numAttrs; ++i) {
    const cudaLaunchAttributeValue& value = launch->attrs[i].val;
    switch (launch->attrs[i].id) {
      case cudaLaunchAttributeCooperative: is_cooperative = value.cooperative != 0; break;
      case cudaLaunchAttributeClusterDimension:
        if (value.clusterDim.x == 1 && value.clusterDim.y == 1 && value.clusterDim.z == 1) break;
        return refuse_call(cudaErrorInvalidClusterSize);
      // These allow or advise, and ask for nothing.
      case cudaLaunchAttributeIgnore:
      case cudaLaunchAttributeAccessPolicyWindow:
      case cudaLaunchAttributeProgrammaticStreamSerialization:
      case cudaLaunchAttributePriority:
      case cudaLaunchAttributePreferredSharedMemoryCarveout: break;
      default: return refuse_call(cudaErrorInvalidValue);
    }
  }
  const cudaLaunchConfig_t& shape = *launch;
  if (is_cooperative) {
    return cudaLaunchCooperativeKernel(kernel, shape.gridDim, shape.blockDim, arguments, shape.dynamicSmemBytes,
                                       shape.stream);
  }
  return cudaLaunchKernel(kernel, shape.gridDim, shape.blockDim, arguments, shape.dynamicSmemBytes, shape.stream);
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
