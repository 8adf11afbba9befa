// What a compiled .cu file tells the runtime: its kernels, its device variables and its launches.
#pragma once

#include "../include/driver_types.h"
#include "builtins.hpp"
#include "check.hpp"

namespace lockstep {
namespace detail {

namespace simd {
struct CompiledKernel;
}

struct Kernel {
  const char* name;
  const void* stub;  // The address by which the program knows the kernel.

  // The arguments are copied bit by bit into one buffer, each to its offset.
  size_t parameter_count;
  const size_t* parameter_sizes;
  const size_t* parameter_offsets;
  // For each: it is a pointer that the kernel may dereference, or compare with one that it may. A host pointer there is
  // replaced, so this must be false if the kernel may store or print the value itself.
  const bool* follows_pointer;
  size_t argument_bytes;
  const char* parameter_types;  // Text whose last parentheses list them.

  // Runs the threads of the current block in turn, from threadIdx on. Returns after the last, or after one that was
  // parked, since another fiber has gone on with the rest.
  void (*run_threads)(const void* arguments);

  const simd::CompiledKernel* compiled;  // Null if its file was built for fibers.

  unsigned thread_limit;  // From __launch_bounds__, or zero.
  bool is_checked;        // Built with --check.
  size_t static_shared_bytes;
};

extern LOCKSTEP_PER_WORKER bool thread_was_parked;

// The loop of Kernel::run_threads.
template <class Body>
__attribute__((always_inline)) inline void for_each_thread(Body body) {
  const dim3 extent = blockDim;
  for (uint3 thread = threadIdx; thread.z < extent.z; ++thread.z, thread.y = 0) {
    for (; thread.y < extent.y; ++thread.y, thread.x = 0) {
      threadIdx = thread;
      for (; thread.x < extent.x; ++thread.x) {
        threadIdx.x = thread.x;
        LOCKSTEP_IF_CHECKED(checker::begin_thread();)
        body();
        LOCKSTEP_IF_CHECKED(checker::end_thread();)
        if (thread_was_parked) return;
      }
    }
  }
}

// Defined nowhere: the SIMD engine's plugin replaces each call. `thread` takes the packed arguments and calls `body`.
const simd::CompiledKernel* compile_kernel(void (*thread)(const void*), const void* body, unsigned thread_limit,
                                           bool explain) LOCKSTEP_NAMED(compile_kernel);

void register_kernel(const Kernel& kernel);
void unregister_kernel(const Kernel& kernel);
// Null if no kernel has this stub.
const Kernel* find_kernel(const void* stub);

// What stands between <<< and >>>. It lives while the kernel's stub is called, which takes it.
class LaunchConfiguration {
 public:
  LaunchConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = nullptr);
  LaunchConfiguration(const LaunchConfiguration&) = delete;
  LaunchConfiguration& operator=(const LaunchConfiguration&) = delete;
  ~LaunchConfiguration();

  // Queues the kernel with the newest configuration. A failure becomes the last error. The program passes
  // cudaLaunchKernel itself, since only there can the linker put the recorder in between.
  using Launcher = cudaError_t(const void*, dim3, dim3, void**, size_t, cudaStream_t);
  static void launch(const Kernel& kernel, void** arguments, Launcher* launcher);

 private:
  dim3 grid_, block_;
  size_t shared_bytes_;
  cudaStream_t stream_;
  LaunchConfiguration* outer_;  // An argument may launch a kernel itself.
};

// Registers a __device__, __constant__ or __managed__ variable for as long as it lives.
class Symbol {
 public:
  template <class T>
  Symbol(T& variable, bool managed) : address_(LOCKSTEP_ADDRESS_OF(variable)) {
    add(sizeof variable, managed);
  }
  // Stands for a variable template.
  Symbol();
  Symbol(const Symbol&) = delete;
  Symbol& operator=(const Symbol&) = delete;
  ~Symbol();

 private:
  void add(size_t bytes, bool managed);

  const volatile void* address_ = nullptr;
};

}  // namespace detail
}  // namespace lockstep
