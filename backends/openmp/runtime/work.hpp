// Host code that takes a kernel's place in a stream, as the calls of cuBLAS and its kin do.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <functional>

namespace lockstep::detail::runtime {

// `count` runs of `bytes`, which begin `pitch` apart.
struct Rows {
  const void* first;
  size_t bytes;
  size_t count = 1;
  size_t pitch = 0;
};

// What running work can ask of the runtime. Its functions throw if the device fails, which ends the work.
class Work {
 public:
  // The most threads that `share` uses.
  virtual unsigned threads() const = 0;

  // Calls `part` for ranges that cover 0 to `units`, on all free threads and this one, and waits. A part cannot share.
  virtual void share(uint64_t units, const std::function<void(uint64_t first, uint64_t end)>& part) = 0;

  // Work names each argument's device memory before it uses it, from any thread. A null or a host pointer fails the
  // device, as on a GPU. --check also reports bytes that are out of bounds, freed or, for `reads`, never written.
  virtual void reads(const char* argument, const Rows& rows) = 0;
  virtual void writes(const char* argument, const Rows& rows) = 0;
  void updates(const char* argument, const Rows& rows) {
    reads(argument, rows);
    writes(argument, rows);
  }

  // Only then is it worth a loop to name the exact bytes, such as a triangle's.
  virtual bool is_checked() const = 0;

  // Ends the work as a kernel ends that leaves its memory. `reason` completes "cublasSgemm was given ...".
  [[noreturn]] virtual void fail(const char* argument, const char* reason) = 0;

 protected:
  ~Work() = default;
};

cudaError_t queue_work(cudaStream_t stream, const char* name, std::function<void(Work&)> body);

}  // namespace lockstep::detail::runtime
