// What the tests of HIP's runtime on the emulator share.
#pragma once

#include <doctest/doctest.h>
#include <hip/hip_runtime.h>

#include <vector>

#define MUST(call) REQUIRE(static_cast<int>(call) == static_cast<int>(hipSuccess))

// Zeroed memory of the current device.
class DeviceWords {
 public:
  explicit DeviceWords(size_t count) : count_(count) {
    MUST(hipMalloc(&words_, count * sizeof(int)));
    MUST(hipMemset(words_, 0, count * sizeof(int)));
    MUST(hipDeviceSynchronize());
  }
  DeviceWords(const DeviceWords&) = delete;
  DeviceWords& operator=(const DeviceWords&) = delete;
  ~DeviceWords() { static_cast<void>(hipFree(words_)); }

  int* get() const { return words_; }

  std::vector<int> read() const {
    std::vector<int> copy(count_);
    MUST(hipMemcpy(copy.data(), words_, count_ * sizeof(int), hipMemcpyDeviceToHost));
    return copy;
  }

 private:
  size_t count_;
  int* words_ = nullptr;
};
