// Holds streams until something outside them has happened, as NCCL's calls wait for other ranks.
#pragma once

#include <cuda_runtime.h>

#include <memory>

namespace lockstep::detail::runtime {

struct Point;

// A stream that waits at a gate occupies no thread.
class Gate {
 public:
  Gate();

  // The stream's later work waits until the gate is open, even if the device has failed.
  cudaError_t hold(cudaStream_t stream) const;

  // Once, from any thread that is not destroying a stream's task.
  void open() const;

 private:
  std::shared_ptr<const Point> point_;
};

cudaError_t device_of_stream(cudaStream_t stream, int* device);

}  // namespace lockstep::detail::runtime
