// The symbols that older binaries ask for, which today's headers hide behind macros.
#define __CUDA_API_VERSION_INTERNAL
#define LOCKSTEP_DEFINES_DRIVER
#include <cuda.h>
#include <doctest/doctest.h>

#include <vector>

TEST_CASE("the symbols without _v2 work as those with it") {
  CUcontext context = nullptr, popped = nullptr;
  CUstream stream = nullptr;
  CUevent event = nullptr;
  CUlinkState link = nullptr;
  CUuuid uuid{};
  CUdeviceptr opened = 0;
  void* function = nullptr;
  float time = -1;
  std::vector<char> memory(8192);
  const CUresult results[] = {cuInit(0),
                              cuGetProcAddress("cuInit", &function, 11030, 0),
                              cuDeviceGetUuid(&uuid, 0),
                              cuDevicePrimaryCtxRetain(&context, 0),
                              cuDevicePrimaryCtxRelease(0),
                              cuDevicePrimaryCtxReset(0),
                              cuDevicePrimaryCtxSetFlags(0, 0),
                              cuCtxCreate_v2(&context, 0, 0),
                              cuCtxPopCurrent(&popped),
                              cuCtxPushCurrent(popped),
                              cuStreamCreate(&stream, 0),
                              cuEventCreate(&event, 0),
                              cuEventRecord(event, stream),
                              cuEventSynchronize(event),
                              cuEventElapsedTime(&time, event, event),
                              cuEventElapsedTime_v2(&time, event, event),
                              cuEventDestroy(event),
                              cuStreamDestroy(stream),
                              cuMemHostRegister(memory.data(), memory.size(), 0),
                              cuLinkCreate(0, nullptr, nullptr, &link)};
  for (const CUresult& result : results) CHECK_MESSAGE(result == CUDA_SUCCESS, "call ", &result - results);
  CHECK(function == reinterpret_cast<void*>(cuInit));
  CHECK(time == 0);
  CHECK(cuLinkAddFile(link, CU_JIT_INPUT_PTX, "absent.ptx", 0, nullptr, nullptr) == CUDA_ERROR_FILE_NOT_FOUND);
  CHECK(cuLinkAddData(link, CU_JIT_INPUT_PTX, nullptr, 0, "", 0, nullptr, nullptr) == CUDA_ERROR_INVALID_VALUE);
  CHECK(cuIpcOpenMemHandle(&opened, {}, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS) != CUDA_SUCCESS);
  CHECK(cuLinkDestroy(link) == CUDA_SUCCESS);
  CHECK(cuCtxDestroy(context) == CUDA_SUCCESS);
}

TEST_CASE("the forms of CUDA 12 that CUDA 13 replaced") {
  CUcontext context = nullptr;
  CUstream stream = nullptr;
  CUgraph graph = nullptr;
  CUgraphNode first = nullptr, second = nullptr, found[4] = {};
  const CUgraphNode* last = nullptr;
  CUstreamCaptureStatus status{};
  size_t counts[4] = {1, 1, 1, 0};
  const CUresult results[] = {cuInit(0),
                              cuCtxCreate_v2(&context, 0, 0),
                              cuStreamCreate(&stream, 0),
                              cuStreamBeginCapture_v2(stream, CU_STREAM_CAPTURE_MODE_GLOBAL),
                              cuStreamGetCaptureInfo_v2(stream, &status, nullptr, &graph, nullptr, nullptr),
                              cuGraphAddEmptyNode(&first, graph, nullptr, 0),
                              cuGraphAddEmptyNode(&second, graph, nullptr, 0),
                              cuGraphAddDependencies(graph, &first, &second, 1),
                              cuStreamUpdateCaptureDependencies(stream, &second, 1, CU_STREAM_SET_CAPTURE_DEPENDENCIES),
                              cuStreamGetCaptureInfo_v2(stream, &status, nullptr, nullptr, &last, &counts[3]),
                              cuStreamEndCapture(stream, &graph),
                              cuGraphGetEdges(graph, &found[0], &found[1], &counts[0]),
                              cuGraphNodeGetDependencies(second, &found[2], &counts[1]),
                              cuGraphNodeGetDependentNodes(first, &found[3], &counts[2]),
                              cuGraphRemoveDependencies(graph, &first, &second, 1),
                              cuGraphDestroy(graph)};
  for (const CUresult& result : results) CHECK_MESSAGE(result == CUDA_SUCCESS, "call ", &result - results);
  CHECK(counts[3] == 1);
  CHECK(std::vector(found, found + 4) == std::vector{first, second, first, second});
  CHECK(cuMemAdvise(0, 4, CU_MEM_ADVISE_SET_READ_MOSTLY, 0) != CUDA_SUCCESS);
  CHECK(cuMemPrefetchAsync(0, 4, 0, stream) != CUDA_SUCCESS);
  CHECK(cuCtxDestroy(context) == CUDA_SUCCESS);
}
