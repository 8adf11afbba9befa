// Streams that run at the same time, and several host threads on one runtime.
#include <doctest/doctest.h>

#include <atomic>
#include <thread>
#include <vector>

#include <lockstep/core.hpp>

using lockstep::Buffer;
using lockstep::Stream;

namespace {

// A word that the host and kernels both see.
struct Flag {
  Flag() {
    REQUIRE(cudaMallocHost(&word, sizeof *word) == cudaSuccess);
    *word = 0;
  }
  ~Flag() { cudaFreeHost(word); }
  void raise() const { __atomic_store_n(word, 1, __ATOMIC_SEQ_CST); }
  void await() const {
    while (__atomic_load_n(word, __ATOMIC_SEQ_CST) == 0) std::this_thread::yield();
  }
  int* word = nullptr;
};

__global__ void raise_flag(int* flag) { atomicExch(flag, 1); }

__global__ void await_flag(int* flag) {
  while (atomicAdd(flag, 0) == 0) __nanosleep(100);
}

// The order of the steps shows in the result.
__global__ void append_digit(unsigned* values, unsigned digit) {
  values[blockIdx.x * blockDim.x + threadIdx.x] = values[blockIdx.x * blockDim.x + threadIdx.x] * 7 + digit;
}

}  // namespace

TEST_CASE("a kernel runs with no further call, also after the runtime has gone to sleep") {
  for (const int pause : {0, 1, 30}) {
    std::this_thread::sleep_for(std::chrono::milliseconds(pause));
    const Flag done;
    raise_flag<<<1, 1>>>(done.word);
    done.await();
    CHECK(cudaDeviceSynchronize() == cudaSuccess);
  }
}

TEST_CASE("a launch returns before its kernel ends") {
  const Flag go;
  const Stream stream;
  await_flag<<<1, 1, 0, stream>>>(go.word);
  CHECK(cudaStreamQuery(stream) == cudaErrorNotReady);
  go.raise();
  CHECK(cudaStreamSynchronize(stream) == cudaSuccess);
  CHECK(cudaStreamQuery(stream) == cudaSuccess);
}

TEST_CASE("a small upload is made at once in an idle stream, and waits its turn in a busy one") {
  const Flag source, gate;
  int *target = nullptr, found = -1;
  REQUIRE(cudaMalloc(&target, sizeof(int)) == cudaSuccess);
  int overtaken = 0;
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  for (int round = 0; round < 50; ++round) {
    *source.word = round;
    cudaMemcpyAsync(target, source.word, sizeof(int), cudaMemcpyHostToDevice);
    *source.word = -1;
    cudaMemcpy(&found, target, sizeof(int), cudaMemcpyDeviceToHost);
    overtaken += found != round;
  }
  CHECK(overtaken == 0);

  await_flag<<<1, 1>>>(gate.word);
  cudaMemcpyAsync(target, source.word, sizeof(int), cudaMemcpyHostToDevice);
  *source.word = 77;
  gate.raise();
  CHECK(cudaMemcpy(&found, target, sizeof(int), cudaMemcpyDeviceToHost) == cudaSuccess);
  CHECK(found == 77);
  cudaFree(target);
}

TEST_CASE("a kernel that fills every worker can be released from another stream") {
  const Flag by_kernel, by_copy;
  const Stream waiting, releasing;
  await_flag<<<256, 1, 0, waiting>>>(by_kernel.word);
  raise_flag<<<1, 1, 0, releasing>>>(by_kernel.word);
  CHECK(cudaDeviceSynchronize() == cudaSuccess);

  const Buffer<int> one(std::vector<int>{1});
  await_flag<<<256, 1, 0, waiting>>>(by_copy.word);
  CHECK(cudaMemcpyAsync(by_copy.word, one.data(), sizeof(int), cudaMemcpyDefault, releasing) == cudaSuccess);
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
}

TEST_CASE("host threads keep the order of their own streams, events and host functions") {
  constexpr unsigned steps = 300, size = 96;
  std::atomic<int> right{0};
  std::vector<std::thread> threads;
  threads.reserve(8);
  for (int id = 0; id < 8; ++id) {
    threads.emplace_back([&right, id] {
      const Stream streams[2];
      lockstep::Event handed_over;
      Buffer<unsigned> values(std::vector<unsigned>(size, id));
      unsigned expected = id, calls = 0;
      for (unsigned step = 0; step < steps; ++step) {
        // Every third step goes through the default stream, which orders itself with the others.
        const cudaStream_t stream = step % 3 == 2 ? cudaStream_t{} : streams[step % 3];
        if (step % 3 == 1) cudaStreamWaitEvent(stream, handed_over);
        append_digit<<<3, size / 3, 0, stream>>>(values.data(), step);
        cudaLaunchHostFunc(stream, [](void* count) { ++*static_cast<unsigned*>(count); }, &calls);
        handed_over.record(stream);
        expected = expected * 7 + step;
      }
      right += values.to_vector() == std::vector<unsigned>(size, expected) && calls == steps;
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(right == 8);
}

TEST_CASE("each host thread has its own last error") {
  raise_flag<<<0, 1>>>(nullptr);
  cudaError_t elsewhere = cudaErrorUnknown;
  std::thread([&] { elsewhere = cudaGetLastError(); }).join();
  CHECK(elsewhere == cudaSuccess);
  CHECK(cudaGetLastError() != cudaSuccess);
  CHECK(cudaGetLastError() == cudaSuccess);
}
