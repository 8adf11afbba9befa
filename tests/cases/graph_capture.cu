// Stream capture: what becomes a node, what ends a capture, and what is refused meanwhile.
#include <functional>
#include <thread>

#include "graph_report.hpp"

static int *cells, *pinned;
static cudaStream_t first, second, unrelated;
static cudaEvent_t forked, joined, earlier;

static int status_of(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  return cudaStreamIsCapturing(stream, &status) == cudaSuccess ? status : -1;
}

static void fork() {
  cudaEventRecord(forked, first);
  cudaStreamWaitEvent(second, forked);
}

static void join() {
  cudaEventRecord(joined, second);
  cudaStreamWaitEvent(first, joined);
}

// Shows a call's result during a capture of one kernel, and what becomes of the capture.
static void during(const char* what, cudaStreamCaptureMode mode, const std::function<cudaError_t()>& call) {
  cudaStreamBeginCapture(first, mode);
  append<<<1, 1, 0, first>>>(cells, 1);
  const cudaError_t result = call();
  const int status = status_of(first);
  cudaGraph_t graph = nullptr;
  const cudaError_t end = cudaStreamEndCapture(first, &graph);
  std::printf("%s, mode %d: %s, status %d, end %s", what, mode, cudaGetErrorName(result), status,
              cudaGetErrorName(end));
  print_shape(graph);
  if (graph != nullptr) cudaGraphDestroy(graph);
  cudaGetLastError();
}
#define DURING(mode, ...) during(#__VA_ARGS__, mode, [&] { return (__VA_ARGS__); })

static cudaError_t elsewhere(const std::function<cudaError_t()>& call) {
  cudaError_t result = cudaSuccess;
  std::thread([&] { result = call(); }).join();
  return result;
}

static cudaError_t allocate_in(cudaStreamCaptureMode mode) {
  void* memory = nullptr;
  cudaThreadExchangeStreamCaptureMode(&mode);
  const cudaError_t result = cudaMalloc(&memory, 4);
  cudaThreadExchangeStreamCaptureMode(&mode);
  return result;
}

static cudaError_t launch(cudaStream_t stream, size_t shared_bytes = 0) {
  append<<<1, 1, shared_bytes, stream>>>(cells, 2);
  return cudaGetLastError();
}

static void CUDART_CB callback(cudaStream_t, cudaError_t, void*) {}

static void calls_on_the_stream() {
  const cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  cudaGraph_t graph = nullptr;
  float milliseconds = 0;
  int pageable = 0;
  DURING(mode, cudaStreamSynchronize(first));
  DURING(mode, cudaStreamQuery(first));
  DURING(mode, cudaStreamAddCallback(first, callback, nullptr, 0));
  DURING(mode, cudaStreamBeginCapture(first, mode));
  DURING(mode, cudaDeviceSynchronize());
  DURING(mode, launch(first, 2000000));
  DURING(mode, launch(nullptr));
  DURING(mode, cudaStreamSynchronize(nullptr));
  DURING(mode, cudaMemcpy(pinned, cells, 4, cudaMemcpyDeviceToHost));
  DURING(mode, cudaMemset(cells, 0, 4));
  DURING(mode, cudaEventRecord(earlier, nullptr));
  DURING(mode, static_cast<cudaError_t>(status_of(nullptr) == -1 ? cudaGetLastError() : cudaSuccess));
  DURING(mode, (cudaStreamQuery(first), launch(first)));
  DURING(mode, (cudaStreamQuery(first), cudaEventRecord(forked, first)));
  DURING(mode, (cudaStreamQuery(first), cudaStreamSynchronize(first)));
  DURING(mode, cudaMemcpyAsync(&pageable, cells, 4, cudaMemcpyDeviceToHost, first));
  DURING(mode, cudaMemcpyAsync(pinned, cells, 0, cudaMemcpyDeviceToHost, first));
  DURING(mode, cudaMemcpyAsync(nullptr, cells, 4, cudaMemcpyDeviceToHost, first));
  DURING(mode, cudaMemsetAsync(cells, 0, 0, first));
  DURING(mode, cudaMemset2DAsync(cells, 16, 0, 8, 2, first));
  DURING(mode, cudaFreeAsync(cells, first));
  DURING(mode, cudaFreeAsync(nullptr, first));
  DURING(mode, (fork(), cudaEventQuery(forked)));
  DURING(mode, (fork(), cudaEventSynchronize(forked)));
  DURING(mode, (fork(), cudaEventElapsedTime(&milliseconds, earlier, forked)));
  DURING(mode, (fork(), cudaSuccess));
  DURING(mode, (fork(), launch(second)));
  DURING(mode, (fork(), launch(second), launch(first), join(), cudaSuccess));
  DURING(mode, (fork(), launch(second), launch(first), join(), launch(first)));
  DURING(mode, (fork(), launch(second), join(), launch(first)));
  DURING(mode, (fork(), cudaStreamEndCapture(second, &graph)));
  DURING(mode, (fork(), cudaStreamSynchronize(second)));
  DURING(mode, (fork(), cudaStreamWaitEvent(nullptr, forked)));
  SHOW(cudaEventQuery(forked));
  SHOW(cudaEventSynchronize(forked));
  SHOW(cudaStreamWaitEvent(second, forked));
  DURING(mode, cudaStreamWaitEvent(first, forked));
  DURING(mode, cudaStreamWaitEvent(first, earlier));
  DURING(mode, cudaStreamWaitEvent(first, earlier, cudaEventWaitExternal));
  DURING(mode, cudaEventRecordWithFlags(earlier, first, cudaEventRecordExternal));
  SHOW(cudaStreamWaitEvent(first, earlier, cudaEventWaitExternal));
  cudaEvent_t unused = nullptr;
  cudaEventCreate(&unused);
  DURING(mode, cudaStreamWaitEvent(first, unused));
  cudaStreamBeginCapture(second, mode);
  DURING(mode, (cudaEventRecord(joined, second), cudaStreamWaitEvent(first, joined)));
  SHOW(cudaStreamEndCapture(second, &graph));
  cudaGraphCreate(&graph, 0);
  add_append(graph, {}, cells, 1);
  const cudaGraphExec_t program = instantiate(graph);
  DURING(mode, cudaGraphLaunch(program, first));
  DURING(mode, cudaGraphLaunch(program, unrelated));
}

static void modes() {
  for (const cudaStreamCaptureMode mode :
       {cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal, cudaStreamCaptureModeRelaxed}) {
    void *memory = nullptr, *spare = nullptr;
    cudaGraph_t graph = nullptr;
    cudaMalloc(&spare, 4);
    cudaDeviceSynchronize();
    DURING(mode, allocate_in(cudaStreamCaptureModeGlobal));
    DURING(mode, allocate_in(cudaStreamCaptureModeThreadLocal));
    DURING(mode, allocate_in(cudaStreamCaptureModeRelaxed));
    DURING(mode, elsewhere([] { return allocate_in(cudaStreamCaptureModeGlobal); }));
    DURING(mode, elsewhere([] { return allocate_in(cudaStreamCaptureModeThreadLocal); }));
    DURING(mode, elsewhere([] { return cudaDeviceSynchronize(); }));
    DURING(mode, cudaFree(spare));
    DURING(mode, cudaFree(nullptr));
    DURING(mode, cudaMallocHost(&memory, 4));
    DURING(mode, cudaMallocAsync(&memory, 4, unrelated));
    DURING(mode, cudaStreamSynchronize(unrelated));
    DURING(mode, cudaStreamQuery(unrelated));
    DURING(mode, cudaEventQuery(earlier));
    DURING(mode, cudaEventSynchronize(earlier));
    DURING(mode, launch(unrelated));
    DURING(mode, elsewhere([&] { return cudaStreamEndCapture(first, &graph); }));
  }
}

// The default stream does not wait for a stream that does not block, so it stays usable.
static void beside_the_default_stream() {
  std::swap(first, unrelated);
  DURING(cudaStreamCaptureModeGlobal, launch(nullptr));
  DURING(cudaStreamCaptureModeGlobal, cudaMemcpy(pinned, cells, 4, cudaMemcpyDeviceToHost));
  DURING(cudaStreamCaptureModeGlobal, cudaMemset(cells, 0, 4));
  DURING(cudaStreamCaptureModeRelaxed, cudaDeviceSynchronize());
  std::swap(first, unrelated);
}

static void beginning_and_ending() {
  cudaGraph_t graph = nullptr;
  SHOW(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamBeginCapture(first, static_cast<cudaStreamCaptureMode>(3)));
  SHOW(cudaStreamEndCapture(first, &graph));
  SHOW(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  launch(cudaStreamPerThread);
  SHOW(elsewhere([] { return status_of(cudaStreamPerThread) == 0 ? cudaSuccess : cudaErrorUnknown; }));
  SHOW(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  print_shape(graph);
}

// A library adds its own node to a capture, and a capture goes on in a graph that exists.
static void by_hand_and_captured() {
  cudaGraph_t graph = nullptr, ended = nullptr;
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  unsigned long long id = 0, other_id = 0;
  const cudaGraphNode_t* last = nullptr;
  size_t count = 0;
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  append<<<1, 1, 0, first>>>(cells, 1);
  SHOW(cudaStreamGetCaptureInfo(first, &status, &id, &graph, &last, nullptr, &count));
  VALUE(count);
  cudaGraphNode_t added = add_append(graph, {last[0]}, cells, 2);
  SHOW(cudaStreamUpdateCaptureDependencies(first, &added, nullptr, 1, cudaStreamSetCaptureDependencies));
  append<<<1, 1, 0, first>>>(cells, 3);
  SHOW(cudaGraphDestroy(graph));
  cudaStreamGetCaptureInfo(first, &status, &id, &graph, &last, nullptr, &count);
  added = last[0];
  SHOW(cudaStreamEndCapture(first, &ended));
  VALUE(ended == graph);
  SHOW(cudaStreamBeginCaptureToGraph(second, graph, &added, nullptr, 1, cudaStreamCaptureModeGlobal));
  cudaStreamGetCaptureInfo(second, &status, &other_id);
  VALUE(id != other_id);
  append<<<1, 1, 0, second>>>(cells, 4);
  SHOW(cudaStreamEndCapture(second, nullptr));
  print_shape(graph);
  VALUE(run(instantiate(graph), cells, first));
}

// Pageable memory is read and written when the graph runs, and a timed event stays usable.
static void replays() {
  static int pageable = 0;
  cudaGraph_t graph = nullptr;
  float milliseconds = 0;
  cudaEventRecord(earlier, first);
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  cudaMemcpyAsync(cells, &pageable, 4, cudaMemcpyHostToDevice, first);
  append<<<1, 1, 0, first>>>(cells, 5);
  cudaMemcpyAsync(&pageable, cells, 4, cudaMemcpyDeviceToHost, first);
  cudaEventRecordWithFlags(joined, first, cudaEventRecordExternal);
  SHOW(cudaStreamEndCapture(first, &graph));
  print_shape(graph);
  const cudaGraphExec_t program = instantiate(graph);
  pageable = 1;
  // Launches of one graph take turns, whatever their streams.
  for (const cudaStream_t stream : {first, unrelated, second}) cudaGraphLaunch(program, stream);
  SHOW(cudaEventSynchronize(joined));
  VALUE(pageable);
  SHOW(cudaEventElapsedTime(&milliseconds, earlier, joined));
}

int main() {
  cudaMalloc(&cells, 64);
  cudaMemset(cells, 0, 64);
  cudaMallocHost(&pinned, 64);
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaStreamCreateWithFlags(&unrelated, cudaStreamNonBlocking);
  for (cudaEvent_t* event : {&forked, &joined, &earlier}) cudaEventCreate(event);
  launch(first);
  cudaEventRecord(earlier, first);
  cudaDeviceSynchronize();
  calls_on_the_stream();
  modes();
  beside_the_default_stream();
  beginning_and_ending();
  SHOW(cudaDeviceSynchronize());
  by_hand_and_captured();
  replays();
}
