// What these programs share. Each compares CCCL's results with the C++ library's, and names those that differ.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

inline int failures = 0;

inline void expect(bool holds, const char* what) {
  if (holds) return;
  std::printf("wrong: %s\n", what);
  ++failures;
}

// Values from 0 to `limit` - 1, in no order.
template <class T = int>
std::vector<T> scattered(size_t count, unsigned limit) {
  std::vector<T> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = static_cast<T>((static_cast<unsigned>(i) * 2654435761U >> 9) % limit);
  return values;
}

// Device memory of just that size, which holds nothing unless it is given values, so that --check sees every slip.
template <class T>
class Array {
 public:
  explicit Array(size_t count) : count_(count) { expect(cudaMalloc(&data_, bytes()) == cudaSuccess, "cudaMalloc"); }
  explicit Array(const std::vector<T>& values) : Array(values.size()) {
    cudaMemcpy(data_, values.data(), bytes(), cudaMemcpyHostToDevice);
  }
  Array(const Array&) = delete;
  ~Array() { cudaFree(data_); }

  T* begin() const { return data_; }
  T* end() const { return data_ + count_; }

  bool begins_with(const std::vector<T>& expected) const {
    std::vector<T> values(expected.size());
    return cudaMemcpy(values.data(), data_, values.size() * sizeof(T), cudaMemcpyDeviceToHost) == cudaSuccess &&
           values == expected;
  }

 private:
  size_t bytes() const { return count_ * sizeof(T); }

  T* data_ = nullptr;
  size_t count_;
};

inline int verdict() {
  expect(cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess, "the last error");
  return failures == 0 ? 0 : 1;
}
