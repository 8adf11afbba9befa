// Built with --default-stream per-thread, among files that are not.
#include <atomic>
#include <future>
#include <thread>

#include "results.hpp"

static __device__ int total;

namespace {

__global__ void add(int amount) { total += amount; }

}  // namespace

TEST_CASE("each thread's default stream is its own") {
  int value = 1;
  // Launching a kernel for the first time may wait for the whole device.
  add<<<1, 1>>>(0);
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);

  std::atomic<bool> released{false};
  std::thread([&] {
    const cudaHostFn_t hold = [](void* flag) {
      const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
      while (!*static_cast<std::atomic<bool>*>(flag) && std::chrono::steady_clock::now() < deadline)
        std::this_thread::yield();
    };
    REQUIRE(cudaLaunchHostFunc(nullptr, hold, &released) == cudaSuccess);
    // On hip a thread that has a stream cannot end while a host function runs, so this one ends last.
    std::promise<void> done;
    std::thread other([&] {
      CHECK(cudaMemcpyToSymbol(total, &value, sizeof value) == cudaSuccess);
      add<<<1, 1>>>(10);
      add<<<1, 1, 0, nullptr>>>(100);
      CHECK(cudaMemcpyFromSymbol(&value, total, sizeof value) == cudaSuccess);
      CHECK(cudaStreamQuery(nullptr) == cudaSuccess);
      done.set_value();
      while (!released) std::this_thread::yield();
    });
    done.get_future().wait();
    CHECK(cudaStreamQuery(nullptr) == cudaErrorNotReady);
    released = true;
    other.join();
    CHECK(cudaStreamSynchronize(nullptr) == cudaSuccess);
  }).join();
  CHECK(value == 111);
}
