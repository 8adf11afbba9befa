// What the tests of child launches share.
#pragma once

#include <cstdio>
#include <vector>

// Zeroed device memory.
template <class T>
class Cells {
 public:
  explicit Cells(size_t count) : count_(count) {
    cudaMalloc(&cells_, count * sizeof(T));
    cudaMemset(cells_, 0, count * sizeof(T));
    cudaStreamSynchronize(nullptr);
  }
  Cells(const Cells&) = delete;
  Cells& operator=(const Cells&) = delete;
  ~Cells() { cudaFree(cells_); }

  operator T*() const { return cells_; }

  std::vector<T> read() const {
    std::vector<T> values(count_);
    const cudaError_t status = cudaMemcpy(values.data(), cells_, count_ * sizeof(T), cudaMemcpyDeviceToHost);
    if (status != cudaSuccess) std::printf("%s\n", cudaGetErrorName(status));
    return values;
  }

  void show(const char* title) const {
    std::printf("%s:", title);
    for (const T value : read()) std::printf(" %lld", static_cast<long long>(value));
    std::printf("\n");
  }

 private:
  T* cells_ = nullptr;
  size_t count_;
};
