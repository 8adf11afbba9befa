// Arrays on the device, seeded values for them, and a way to see whether a call waits.
#pragma once

#include <cuda_runtime.h>
#include <doctest/doctest.h>

#include <atomic>
#include <chrono>
#include <random>
#include <thread>
#include <vector>

template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(const std::vector<T>& values) : size_(values.size()) {
    // An empty array still has an address.
    REQUIRE(cudaMalloc(&first_, (size_ + 1) * sizeof(T)) == cudaSuccess);
    REQUIRE(cudaMemcpy(first_, values.data(), size_ * sizeof(T), cudaMemcpyHostToDevice) == cudaSuccess);
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  }
  explicit DeviceArray(size_t size) : DeviceArray(std::vector<T>(size)) {}
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(first_); }

  T* data() const { return first_; }
  operator T*() const { return first_; }

  // Waits for every stream.
  std::vector<T> read() const {
    std::vector<T> values(size_);
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
    REQUIRE(cudaMemcpy(values.data(), first_, size_ * sizeof(T), cudaMemcpyDeviceToHost) == cudaSuccess);
    return values;
  }

 private:
  T* first_ = nullptr;
  size_t size_;
};

// Between -1 and 1.
inline double random_number() {
  static std::mt19937 engine(1);
  return engine() / 2147483648.0 - 1;
}

// Whether slow work on an unrelated stream has ended when `call` returns.
template <class Call>
bool waits_for_device(Call call) {
  cudaStream_t stream = nullptr;
  REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  std::atomic<bool> has_ended{false};
  const auto slow_work = [](void* flag) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    *static_cast<std::atomic<bool>*>(flag) = true;
  };
  REQUIRE(cudaLaunchHostFunc(stream, slow_work, &has_ended) == cudaSuccess);
  call();
  const bool has_waited = has_ended;
  REQUIRE(cudaStreamSynchronize(stream) == cudaSuccess);
  REQUIRE(cudaStreamDestroy(stream) == cudaSuccess);
  return has_waited;
}
