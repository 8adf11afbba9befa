// The driver's streams and events, with a kernel of the program's own.
#include "fixture.hpp"

__global__ void sample(cudaTextureObject_t texture, float* result) { *result = tex1Dfetch<float>(texture, 0); }

TEST_CASE_FIXTURE(InContext, "the driver launches the program's kernel, which reads the driver's texture") {
  ok(cuMemsetD8(values, 255, 1));
  CUDA_RESOURCE_DESC resource{};
  resource.resType = CU_RESOURCE_TYPE_LINEAR;
  resource.res.linear = {values, CU_AD_FORMAT_UNSIGNED_INT8, 1, 16};
  const CUDA_TEXTURE_DESC as_fractions{};
  CUtexObject texture = 0;
  ok(cuTexObjectCreate(&texture, &resource, &as_fractions, nullptr));
  CUfunction function = nullptr;
  REQUIRE(cudaGetFuncBySymbol(&function, reinterpret_cast<const void*>(sample)) == cudaSuccess);
  CUdeviceptr result = values + 64;
  void* arguments[] = {&texture, &result};
  ok(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr));
  CHECK(cudaStreamSynchronize(stream) == cudaSuccess);
  CHECK(read<float>(result, 1)[0] == 1);
}

TEST_CASE_FIXTURE(InContext, "a stream tells how it was made") {
  int least = 0, greatest = 0, priority = 1;
  unsigned flags = 0;
  CUstream made = nullptr;
  ok(cuCtxGetStreamPriorityRange(&least, &greatest));
  ok(cuStreamCreateWithPriority(&made, CU_STREAM_NON_BLOCKING, greatest));
  ok(cuStreamGetFlags(made, &flags));
  ok(cuStreamGetPriority(made, &priority));
  CHECK((flags == CU_STREAM_NON_BLOCKING && priority == greatest));
  CUcontext owner = nullptr, of_default = nullptr;
  CUgreenCtx green = nullptr;
  CUdevice device = -1;
  ok(cuStreamGetCtx(made, &owner));
  ok(cuStreamGetCtx_v2(CU_STREAM_LEGACY, &of_default, &green));
  ok(cuStreamGetDevice(made, &device));
  CHECK((owner == context && of_default == context && device == 0));
  CUstreamAttrValue value{}, kept{};
  value.syncPolicy = CU_SYNC_POLICY_YIELD;
  ok(cuStreamSetAttribute(made, CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY, &value));
  ok(cuStreamGetAttribute(made, CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY, &kept));
  CHECK(kept.syncPolicy == value.syncPolicy);
  ok(cuStreamDestroy(made));
  CHECK(cuStreamDestroy(nullptr) == CUDA_ERROR_INVALID_HANDLE);
}

TEST_CASE_FIXTURE(InContext, "events order the host functions of two streams") {
  CUstream other = nullptr;
  CUevent start = nullptr, end = nullptr;
  ok(cuStreamCreate(&other, CU_STREAM_NON_BLOCKING));
  ok(cuEventCreate(&start, CU_EVENT_DEFAULT));
  ok(cuEventCreate(&end, CU_EVENT_BLOCKING_SYNC));
  Numbers order;
  ok(cuEventRecord(start, stream));
  ok(cuLaunchHostFunc(stream, [](void* list) { static_cast<Numbers*>(list)->push_back(1); }, &order));
  ok(cuEventRecordWithFlags(end, stream, CU_EVENT_RECORD_DEFAULT));
  ok(cuStreamWaitEvent(other, end, CU_EVENT_WAIT_DEFAULT));
  ok(cuStreamAddCallback(
      other, [](CUstream, CUresult status, void* list) { static_cast<Numbers*>(list)->push_back(2 + status); }, &order,
      0));
  ok(cuStreamSynchronize(other));
  CHECK(order == Numbers{1, 2});
  float milliseconds = -1;
  ok(cuEventSynchronize(end));
  ok(cuEventQuery(start));
  ok(cuStreamQuery(other));
  ok(cuEventElapsedTime(&milliseconds, start, end));
  CHECK(milliseconds >= 0);
  for (CUevent event : {start, end}) ok(cuEventDestroy(event));
}

TEST_CASE_FIXTURE(InContext, "a stream waits for the values that another writes") {
  if (attribute(CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS) == 0) {
    CHECK(cuStreamWaitValue32(stream, values, 1, CU_STREAM_WAIT_VALUE_GEQ) == CUDA_ERROR_NOT_SUPPORTED);
    return;
  }
  CUstream writer = nullptr;
  ok(cuStreamCreate(&writer, CU_STREAM_NON_BLOCKING));
  ok(cuCtxSynchronize());
  CHECK(cuStreamWriteValue32(writer, values + 1, 1, 0) == CUDA_ERROR_INVALID_VALUE);
  ok(cuStreamWaitValue32(stream, values, 5, CU_STREAM_WAIT_VALUE_GEQ));
  ok(cuStreamWaitValue64(stream, values + 8, cuuint64_t{1} << 33, CU_STREAM_WAIT_VALUE_AND));
  ok(cuStreamWriteValue32(stream, values + 4, 1, 0));
  ok(cuStreamWriteValue32(writer, values, 6, 0));
  ok(cuStreamSynchronize(writer));
  CHECK(cuStreamQuery(stream) == CUDA_ERROR_NOT_READY);
  ok(cuStreamWriteValue64(writer, values + 8, cuuint64_t{3} << 32, 0));
  CHECK(read(values, 4) == Numbers{6, 1, 0, 3});
}
