// When children run. Each appends a digit to a number, and one that should come first is made slow by its descendants.
#include <algorithm>
#include <thread>

#include "support.hpp"

using Number = long long;

__global__ void append(Number* number, int digit, int depth = 0) {
  if (depth == 0) {
    *number = *number * 10 + digit;
  } else if (depth % 2 == 0) {
    append<<<1, 1, 0, cudaStreamFireAndForget>>>(number, digit, depth - 1);
  } else {
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(number, digit, depth - 1);
  }
}

__global__ void in_block_streams(Number* numbers) {
  for (unsigned turn = 0; turn < 3; ++turn) {
    if (threadIdx.x == (2 - turn) * 40) append<<<1, 1>>>(numbers + blockIdx.x, 1 + turn, 4 - 2 * turn);
    __syncthreads();
  }
}

__global__ void in_thread_streams(Number* numbers) {
  Number* const own = numbers + blockIdx.x * blockDim.x + threadIdx.x;
  append<<<1, 1, 0, cudaStreamPerThread>>>(own, 1 + threadIdx.x, 3);
  append<<<1, 1, 0, cudaStreamPerThread>>>(own, 1 + blockIdx.x);
}

__global__ void in_named_streams(Number* number) {
  __shared__ cudaStream_t first, second;
  __shared__ cudaEvent_t event;
  if (threadIdx.x == 0) {
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    cudaStreamWaitEvent(first, event);
    append<<<1, 1, 0, first>>>(number, 1, 5);
    append<<<1, 1, 0, first>>>(number, 2, 3);
    cudaEventRecord(event, first);
  }
  __syncthreads();
  if (threadIdx.x != 33) return;
  cudaStreamWaitEvent(second, event);
  // A stream that has only waited passes that on.
  cudaEventRecord(event, second);
  cudaStreamWaitEvent(nullptr, event);
  append<<<1, 1>>>(number, 3, 2);
  cudaEventRecord(event);
  cudaStreamWaitEvent(first, event);
  append<<<1, 1, 0, first>>>(number, 4);
  cudaEventDestroy(event);
  cudaStreamDestroy(first);
  cudaStreamDestroy(second);
}

__global__ void with_tails(Number* number, int digit) {
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(number, digit + 1, 3);
  if (digit == 1) with_tails<<<1, 1, 0, cudaStreamTailLaunch>>>(number, 3);
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(number, digit == 1 ? 6 : 5);
  append<<<1, 1, 0, cudaStreamFireAndForget>>>(number, digit, 6);
}

__global__ void add_up(const int* cells, int count, Number* sum) {
  for (int i = 0; i < count; ++i) *sum += cells[i];
}

__global__ void triple(int* cells) { cells[blockIdx.x * blockDim.x + threadIdx.x] *= 3; }

// The tail sees what every block, and every block's child, has written.
__global__ void with_early_tail(int* cells, Number* sum) {
  if (blockIdx.x == 0 && threadIdx.x == 0)
    add_up<<<1, 1, 0, cudaStreamTailLaunch>>>(cells, gridDim.x * blockDim.x, sum);
  cells[blockIdx.x * blockDim.x + threadIdx.x] = blockIdx.x + threadIdx.x;
  __syncthreads();
  if (threadIdx.x == 5) triple<<<2, blockDim.x / 2>>>(cells + blockIdx.x * blockDim.x);
}

__global__ void wait_for_host(const volatile int* flag, Number* number) {
  while (*flag == 0) {
  }
  *number = 1;
}

__global__ void with_waiting_child(const volatile int* flag, Number* number) { wait_for_host<<<1, 1>>>(flag, number); }

static void show_host_waits() {
  const Cells<Number> number(1);
  int* flag = nullptr;
  cudaHostAlloc(&flag, sizeof *flag, cudaHostAllocMapped);
  *flag = 0;
  cudaStream_t first = nullptr, second = nullptr;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEvent_t event = nullptr;
  cudaEventCreate(&event);
  with_waiting_child<<<1, 1, 0, first>>>(flag, number);
  append<<<1, 1, 0, first>>>(number, 2, 3);
  cudaEventRecord(event, first);
  cudaStreamWaitEvent(second, event);
  append<<<1, 1, 0, second>>>(number, 3);
  std::printf("while a child waits: %s", cudaGetErrorName(cudaStreamQuery(first)));
  std::printf(" %s\n", cudaGetErrorName(cudaEventQuery(event)));
  *static_cast<volatile int*>(flag) = 1;
  cudaStreamSynchronize(second);
  number.show("the host's streams and events");
  cudaEventDestroy(event);
  for (cudaStream_t stream : {first, second}) cudaStreamDestroy(stream);
  cudaFreeHost(flag);
}

// There are more streams of each priority than an AMD GPU has queues.
static void show_many_streams() {
  std::vector<cudaStream_t> streams(18);
  const Cells<Number> numbers(streams.size());
  int least = 0, greatest = 0;
  cudaDeviceGetStreamPriorityRange(&least, &greatest);
  const int priorities[] = {least + 1, 0, greatest};
  for (size_t i = 0; i < streams.size(); ++i) cudaStreamCreateWithPriority(&streams[i], i % 2, priorities[i % 3]);
  for (int digit = 1; digit <= 3; ++digit) {
    for (size_t i = 0; i < streams.size(); ++i) append<<<1, 1, 0, streams[i]>>>(numbers + i, digit, 4 - digit);
  }
  for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
  cudaDeviceSynchronize();
  const std::vector<Number> values = numbers.read();
  std::printf("streams in order: %td\n", std::count(values.begin(), values.end(), 123));
}

// Each thread waits for the whole device, and ends, while the others' families run.
static void show_threads() {
  std::vector<Number> results(6);
  std::vector<std::thread> threads;
  threads.reserve(results.size());
  for (Number& result : results) {
    threads.emplace_back([&result] {
      const Cells<Number> number(1);
      for (int digit = 1; digit <= 4; ++digit) {
        append<<<1, 1, 0, cudaStreamPerThread>>>(number, digit, 3);
        if (digit % 2 == 0) const Cells<int> freed(1);
      }
      cudaStreamSynchronize(cudaStreamPerThread);
      result = number.read().front();
    });
  }
  for (std::thread& thread : threads) thread.join();
  std::printf("threads in order: %td\n", std::count(results.begin(), results.end(), 1234));
}

static void replay(Number* number) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  append<<<1, 1, 0, cudaStreamPerThread>>>(number, 1, 4);
  append<<<1, 1, 0, cudaStreamPerThread>>>(number, 2, 1);
  cudaStreamEndCapture(cudaStreamPerThread, &graph);
  cudaGraphInstantiate(&executable, graph, 0);
  for (int i = 0; i < 2; ++i) cudaGraphLaunch(executable, cudaStreamPerThread);
  cudaStreamSynchronize(cudaStreamPerThread);
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
}

template <class Launch>
static void show(const char* title, size_t count, Launch launch) {
  const Cells<Number> numbers(count);
  launch(numbers);
  numbers.show(title);
}

int main() {
  show("a block's stream", 3, [](Number* numbers) { in_block_streams<<<3, 96>>>(numbers); });
  show("a thread's stream", 6, [](Number* numbers) { in_thread_streams<<<2, 3>>>(numbers); });
  show("named streams and events", 1, [](Number* number) { in_named_streams<<<1, 64>>>(number); });
  show("tails", 1, [](Number* number) { with_tails<<<1, 1>>>(number, 1); });
  const Cells<int> cells(40 * 64);
  show("a tail of many blocks", 1, [&](Number* sum) { with_early_tail<<<40, 64>>>(cells, sum); });
  show_host_waits();
  show_many_streams();
  show_threads();
  show("a graph", 1, replay);
}
