// Changes the current device for a while.
#pragma once

#include <cuda_runtime.h>

namespace lockstep::detail::runtime {

// A failure becomes the last error, and the calls that follow fail too.
class OnDevice {
 public:
  explicit OnDevice(int device) : changes_(cudaGetDevice(&before_) == cudaSuccess && device != before_) {
    if (changes_) static_cast<void>(cudaSetDevice(device));
  }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() {
    if (changes_) static_cast<void>(cudaSetDevice(before_));
  }

 private:
  int before_ = 0;
  const bool changes_;
};

}  // namespace lockstep::detail::runtime
