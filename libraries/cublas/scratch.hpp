// Device memory for the work that a call puts on its stream.
#pragma once

#include "backend.hpp"

namespace lockstep::detail::cublas {

// It is freed in the stream's order, after the work that was queued while it existed.
class Scratch {
 public:
  explicit Scratch(cudaStream_t stream) : stream_(stream) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    if (first_ != nullptr) static_cast<void>(cudaFreeAsync(first_, stream_));
  }

  // Call it once.
  void* allocate(size_t bytes) {
    check(cudaMallocAsync(&first_, bytes > 0 ? bytes : 1, stream_));
    return first_;
  }

 private:
  cudaStream_t stream_;
  void* first_ = nullptr;
};

}  // namespace lockstep::detail::cublas
