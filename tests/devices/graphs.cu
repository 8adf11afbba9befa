// Graphs that span devices, and what a failure or a reset leaves of them.
#include "devices.hpp"

namespace {

__global__ void append(int* number, int digit) { *number = 10 * *number + digit; }

__global__ void fail() { __trap(); }

cudaGraphExec_t end_capture(cudaStream_t stream) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t program = nullptr;
  succeed(cudaStreamEndCapture(stream, &graph));
  succeed(cudaGraphInstantiate(&program, graph));
  succeed(cudaGraphDestroy(graph));
  return program;
}

}  // namespace

TEST_CASE_FIXTURE(FreshDevices, "a graph's nodes run on their own devices, whichever launches it") {
  cudaStream_t streams[2] = {};
  cudaEvent_t events[2] = {};
  int* numbers[2] = {};
  for (const int device : {1, 0}) {
    succeed(cudaSetDevice(device));
    succeed(cudaStreamCreate(&streams[device]));
    succeed(cudaEventCreate(&events[device]));
    succeed(cudaMalloc(&numbers[device], sizeof(int)));
  }
  succeed(cudaMemset(numbers[0], 0, sizeof(int)));
  succeed(cudaDeviceSynchronize());
  succeed(cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal));
  for (const int device : {0, 1}) {
    succeed(cudaSetDevice(device));
    append<<<1, 1, 0, streams[device]>>>(numbers[device], device + 1);
    succeed(cudaMemcpyAsync(numbers[1 - device], numbers[device], sizeof(int), cudaMemcpyDefault, streams[device]));
    succeed(cudaEventRecord(events[device], streams[device]));
    succeed(cudaStreamWaitEvent(streams[1 - device], events[device]));
  }
  const cudaGraphExec_t program = end_capture(streams[0]);
  for (const int device : {0, 1, 2}) {
    succeed(cudaSetDevice(device));
    succeed(cudaGraphLaunch(program, nullptr));
  }
  succeed(cudaDeviceSynchronize());
  int result = 0;
  succeed(cudaMemcpy(&result, numbers[0], sizeof result, cudaMemcpyDeviceToHost));
  CHECK(result == 121212);
}

TEST_CASE_FIXTURE(FreshDevices, "a failure ends a graph, and a reset ends its executables, captures and memory") {
  int* seen = nullptr;
  succeed(cudaSetDevice(1));
  succeed(cudaMallocHost(&seen, sizeof *seen));
  *seen = 0;
  for (const int expected : {1, 11}) {
    cudaStream_t stream = nullptr, open = nullptr;
    void* memory = nullptr;
    succeed(cudaSetDevice(0));
    succeed(cudaStreamCreate(&stream));
    succeed(cudaStreamCreateWithFlags(&open, cudaStreamNonBlocking));
    succeed(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    succeed(cudaMallocAsync(&memory, 1000, stream));
    append<<<1, 1, 0, stream>>>(seen, 1);
    fail<<<1, 1, 0, stream>>>();
    append<<<1, 1, 0, stream>>>(seen, 2);
    const cudaGraphExec_t program = end_capture(stream);
    succeed(cudaStreamBeginCapture(open, cudaStreamCaptureModeRelaxed));
    cudaGraphLaunch(program, stream);
    CHECK(cudaStreamSynchronize(stream) == cudaErrorLaunchFailure);
    CHECK(*seen == expected);
    succeed(cudaDeviceReset());
    CHECK(cudaGraphLaunch(program, nullptr) == cudaErrorInvalidValue);
    CHECK(cudaGetLastError() == cudaErrorInvalidValue);
    succeed(cudaDeviceSynchronize());
  }
}
