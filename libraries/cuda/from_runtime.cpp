// The functions of the runtime API that lead to the driver's.
#include "api.hpp"

using namespace lockstep::detail;

namespace {

// The plain names of cuda.h have the forms of this release, unless the function is newer.
constexpr unsigned plain_version = 12000;

unsigned long long or_per_thread(unsigned long long flags) {
  return flags != cudaEnableDefault ? flags : unsigned{cudaEnablePerThreadDefaultStream};
}

}  // namespace

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version,
                                             unsigned long long flags, cudaDriverEntryPointQueryResult* found) {
  return runtime::query([&] {
    CUdriverProcAddressQueryResult result{};
    cuda::look_up_function(name, function, static_cast<int>(version), flags, &result);
    if (found != nullptr) *found = static_cast<cudaDriverEntryPointQueryResult>(result);
  });
}

cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* found) {
  cudaDriverEntryPointQueryResult result{};
  cudaError_t status = cudaGetDriverEntryPointByVersion(name, function, plain_version, flags, &result);
  if (status == cudaSuccess && result == cudaDriverEntryPointVersionNotSufficent) {
    status = cudaGetDriverEntryPointByVersion(name, function, CUDART_VERSION, flags, &result);
  }
  if (found != nullptr) *found = result;
  return status;
}

extern "C" cudaError_t cudaGetDriverEntryPointByVersion_ptsz(const char* name, void** function, unsigned version,
                                                             unsigned long long flags,
                                                             cudaDriverEntryPointQueryResult* found) {
  return cudaGetDriverEntryPointByVersion(name, function, version, or_per_thread(flags), found);
}

extern "C" cudaError_t cudaGetDriverEntryPoint_ptsz(const char* name, void** function, unsigned long long flags,
                                                    cudaDriverEntryPointQueryResult* found) {
  return cudaGetDriverEntryPoint(name, function, or_per_thread(flags), found);
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t* function, const void* kernel) {
  return cudaGetKernel(reinterpret_cast<cudaKernel_t*>(function), kernel);
}
