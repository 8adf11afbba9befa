// The driver's devices and contexts, and how it shares them with the runtime.
#include <cstring>
#include <string>
#include <thread>

#include "fixture.hpp"

// Functions that NVIDIA's header declares only in some releases.
extern "C" {
CUresult cuCtxCreate_v2(CUcontext*, unsigned, CUdevice);
CUresult cuCtxCreate_v3(CUcontext*, CUexecAffinityParam*, int, unsigned, CUdevice);
CUresult cuProfilerStart();
CUresult cuProfilerStop();
}

namespace {

CUcontext current() {
  CUcontext context = nullptr;
  ok(cuCtxGetCurrent(&context));
  return context;
}

// A new thread has no context.
template <class Body>
void on_new_thread(Body body) {
  ok(cuInit(0));
  std::thread(body).join();
}

}  // namespace

TEST_CASE("the driver describes the runtime's devices") {
  CHECK(cuInit(1) == CUDA_ERROR_INVALID_VALUE);
  ok(cuInit(0));
  cudaDeviceProp expected{};
  REQUIRE(cudaGetDeviceProperties(&expected, 0) == cudaSuccess);
  int count = 0, major = 0, minor = 0, number = -1;
  CUdevice device = -1;
  ok(cuDeviceGetCount(&count));
  CHECK(cuDeviceGet(&device, count) == CUDA_ERROR_INVALID_DEVICE);
  ok(cuDeviceGet(&device, 0));
  char text[256];
  ok(cuDeviceGetName(text, 5, device));
  CHECK(text == std::string(expected.name, 4));
  size_t bytes = 0;
  ok(cuDeviceTotalMem(&bytes, device));
  CHECK(bytes == expected.totalGlobalMem);
  CUuuid uuid{};
  ok(cuDeviceGetUuid(&uuid, device));
  CHECK(std::memcmp(&uuid, &expected.uuid, sizeof uuid) == 0);
  ok(cuDeviceComputeCapability(&major, &minor, device));
  CHECK(10 * major + minor == 10 * expected.major + expected.minor);
  CUdevprop old{};
  ok(cuDeviceGetProperties(&old, device));
  CHECK(old.SIMDWidth == expected.warpSize);
  CHECK(old.maxGridSize[1] == expected.maxGridSize[1]);
  for (int which = 1; which < CU_DEVICE_ATTRIBUTE_MAX; ++which) attribute(static_cast<CUdevice_attribute>(which));
  CHECK(attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT) == expected.multiProcessorCount);
  CHECK(cuDeviceGetAttribute(&number, CU_DEVICE_ATTRIBUTE_MAX, device) == CUDA_ERROR_INVALID_VALUE);
  ok(cuDeviceGetPCIBusId(text, sizeof text, device));
  ok(cuDeviceGetByPCIBusId(&number, text));
  CHECK(number == device);
  if (count == 1) {
    CHECK(cuDeviceCanAccessPeer(&number, 0, 1) == CUDA_ERROR_INVALID_DEVICE);
    CHECK(cuDeviceGetP2PAttribute(&number, CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED, 0, 1) ==
          CUDA_ERROR_INVALID_DEVICE);
  }
}

TEST_CASE("errors have names, and leave the runtime's last error alone") {
  const InContext in_context;
  const char* text = nullptr;
  ok(cuGetErrorName(CUDA_ERROR_INVALID_PTX, &text));
  CHECK(text == std::string("CUDA_ERROR_INVALID_PTX"));
  ok(cuGetErrorString(CUDA_ERROR_OUT_OF_MEMORY, &text));
  CHECK(text == std::string("out of memory"));
  CHECK(cuGetErrorName(static_cast<CUresult>(9), &text) == CUDA_ERROR_INVALID_VALUE);
  CHECK(text == nullptr);
  cudaGetLastError();
  CHECK(cuMemFree(in_context.values + 4) == CUDA_ERROR_INVALID_VALUE);
  CHECK(cudaGetLastError() == cudaSuccess);
  CHECK(cudaSetDevice(-1) == cudaErrorInvalidDevice);
  CHECK(cuMemFree(in_context.values + 4) == CUDA_ERROR_INVALID_VALUE);
  CHECK(cudaGetLastError() == cudaErrorInvalidDevice);
}

TEST_CASE("each thread has a stack of contexts") {
  on_new_thread([] {
    CUcontext lower = nullptr, upper = nullptr, popped = nullptr;
    CUdeviceptr memory = 0;
    CHECK(current() == nullptr);
    CHECK(cuMemAlloc(&memory, 4) == CUDA_ERROR_INVALID_CONTEXT);
    CHECK(cuStreamSynchronize(nullptr) == CUDA_ERROR_INVALID_CONTEXT);
    CHECK(cuCtxPopCurrent(&popped) == CUDA_ERROR_INVALID_CONTEXT);
    CHECK(cuCtxCreate_v2(&lower, 0xffff, 0) == CUDA_ERROR_INVALID_VALUE);
    ok(cuCtxCreate_v2(&lower, CU_CTX_SCHED_YIELD, 0));
    ok(cuMemAlloc(&memory, 4));
    ok(cuCtxCreate_v3(&upper, nullptr, 0, 0, 0));
    on_new_thread([] { CHECK(current() == nullptr); });
    ok(cuPointerGetAttribute(&popped, CU_POINTER_ATTRIBUTE_CONTEXT, memory));
    CHECK(popped == lower);
    CHECK(cuCtxEnablePeerAccess(lower, 0) == CUDA_ERROR_PEER_ACCESS_UNSUPPORTED);
    CHECK(cuCtxDisablePeerAccess(lower) != CUDA_SUCCESS);
    unsigned long long ids[2] = {};
    ok(cuCtxGetId(lower, &ids[0]));
    ok(cuCtxGetId(nullptr, &ids[1]));
    CHECK(ids[0] != ids[1]);

    ok(cuCtxPopCurrent(&popped));
    CHECK(popped == upper);
    unsigned flags = 0;
    ok(cuCtxGetFlags(&flags));
    CHECK(flags == CU_CTX_SCHED_YIELD);
    ok(cuCtxPushCurrent(upper));
    ok(cuCtxDestroy(lower));
    CHECK(cuMemFree(memory) == CUDA_ERROR_INVALID_VALUE);
    ok(cuCtxDestroy(upper));
    CHECK(current() == lower);
    CHECK(cuMemAlloc(&memory, 4) == CUDA_ERROR_CONTEXT_IS_DESTROYED);
    ok(cuCtxSetCurrent(nullptr));
    CHECK(current() == nullptr);
  });
}

TEST_CASE("the runtime uses the primary context") {
  on_new_thread([] {
    CUcontext primary = nullptr;
    ok(cuDevicePrimaryCtxRetain(&primary, 0));
    CHECK(current() == nullptr);
    CHECK(cuCtxDestroy(primary) == CUDA_ERROR_INVALID_CONTEXT);
    void* memory = nullptr;
    CHECK(cudaMalloc(&memory, 4) == cudaSuccess);
    CHECK(current() == primary);
    ok(cuDevicePrimaryCtxRelease(0));
    CHECK(cudaMemset(memory, 0, 4) == cudaSuccess);

    unsigned flags = 0;
    int is_active = 0;
    ok(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_BLOCKING_SYNC));
    ok(cuDevicePrimaryCtxGetState(0, &flags, &is_active));
    CHECK((flags & CU_CTX_SCHED_MASK) == CU_CTX_SCHED_BLOCKING_SYNC);
    CHECK(is_active == 1);
    ok(cuDevicePrimaryCtxReset(0));
    ok(cuDevicePrimaryCtxGetState(0, &flags, &is_active));
    CHECK(is_active == 0);
    CHECK(cuMemFree(reinterpret_cast<CUdeviceptr>(memory)) != CUDA_SUCCESS);
  });
}

TEST_CASE_FIXTURE(InContext, "a context keeps its settings") {
  CUdevice device = -1, named = -1;
  ok(cuCtxGetDevice(&device));
  ok(cuCtxGetDevice_v2(&named, context));
  CHECK((device | named) == 0);
  unsigned number = 0;
  ok(cuCtxGetApiVersion(context, &number));
  CHECK(number == 3020);
  ok(cuCtxSetFlags(CU_CTX_SCHED_SPIN));
  ok(cuCtxGetFlags(&number));
  CHECK(number == CU_CTX_SCHED_SPIN);
  size_t bytes = 0;
  ok(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 2048));
  ok(cuCtxGetLimit(&bytes, CU_LIMIT_STACK_SIZE));
  CHECK(bytes == 2048);
  CUfunc_cache preference{};
  ok(cuCtxSetCacheConfig(CU_FUNC_CACHE_PREFER_L1));
  ok(cuCtxGetCacheConfig(&preference));
  CHECK(preference == CU_FUNC_CACHE_PREFER_L1);
  CUsharedconfig banks{};
  ok(cuCtxSetSharedMemConfig(CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE));
  ok(cuCtxGetSharedMemConfig(&banks));
  CHECK(banks == CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE);
  ok(cuCtxResetPersistingL2Cache());
  ok(cuProfilerStart());
  ok(cuProfilerStop());
  CUcontext attached = nullptr;
  ok(cuCtxAttach(&attached, 0));
  ok(cuCtxDetach(attached));
  CHECK(attached == context);
  ok(cuCtxSynchronize_v2(context));
}

TEST_CASE_FIXTURE(InContext, "a function is found by name, version and kind of stream") {
  void* function = nullptr;
  CUdriverProcAddressQueryResult found{};
  int version = 0;
  ok(cuDriverGetVersion(&version));
  CHECK(cuGetProcAddress("cuInit", &function, version + 1000, 0, &found) == CUDA_ERROR_INVALID_VALUE);
  ok(cuGetProcAddress("cuMemAlloc_v2", &function, 12000, 0, &found));
  CHECK(found == CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
  ok(cuGetProcAddress("cuLaunchKernelEx", &function, 11000, 0, &found));
  CHECK(found == CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT);
  CHECK(function == nullptr);
  ok(cuGetProcAddress("cuCtxCreate", &function, 11000, 0, nullptr));
  CHECK(function == reinterpret_cast<void*>(cuCtxCreate_v2));
  ok(cuGetProcAddress("cuCtxCreate", &function, 12000, 0, nullptr));
  CHECK(function == reinterpret_cast<void*>(cuCtxCreate_v3));

  unsigned long long legacy = 0, own = 0, id = 0;
  ok(cuStreamGetId(nullptr, &legacy));
  ok(cuStreamGetId(CU_STREAM_PER_THREAD, &own));
  ok(cuGetProcAddress("cuStreamGetId", &function, 12000, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, nullptr));
  const auto get_id = reinterpret_cast<decltype(&cuStreamGetId)>(function);
  ok(get_id(nullptr, &id));
  CHECK(id == own);
  ok(get_id(CU_STREAM_LEGACY, &id));
  CHECK(id == legacy);

  cudaDriverEntryPointQueryResult result{};
  REQUIRE(cudaGetDriverEntryPointByVersion("cuMemsetD32", &function, 12000, cudaEnableDefault, &result) == cudaSuccess);
  ok(reinterpret_cast<decltype(&cuMemsetD32)>(function)(values, 7, 1));
  CHECK(read(values, 2) == Numbers{7, 0});
}
