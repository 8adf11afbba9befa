// lockstep-cc compiles this for the kernels' instruction set, once for each .cu file. The passes then bring in the
// file's two sides, and fill in what is only declared here.
#include "../../../../common/frontend/check.hpp"
#include "../../../device/file.hpp"
#include "../../../device/launch.hpp"

extern "C" {

extern const lockstep::detail::CompiledFile lockstep_file;
void lockstep_thread(const void* arguments);
cudaError_t cudaLaunchKernel(const void*, dim3, dim3, void**, size_t, cudaStream_t);

// The model of Kernel::run_threads. Each kernel gets a copy that calls its own thread.
void lockstep_run_threads(const void* __restrict__ arguments) noexcept {
  const unsigned width = blockDim.x, height = blockDim.y, depth = blockDim.z;
  for (uint3 thread = threadIdx; thread.z < depth; ++thread.z, thread.y = 0) {
    for (; thread.y < height; ++thread.y, thread.x = 0) {
      threadIdx = thread;
      for (; thread.x < width; ++thread.x) {
        threadIdx.x = thread.x;
        LOCKSTEP_IF_CHECKED(lockstep::detail::checker::begin_thread();)
        lockstep_thread(arguments);
        LOCKSTEP_IF_CHECKED(lockstep::detail::checker::end_thread();)
        if (lockstep::detail::thread_was_parked) return;
      }
    }
  }
}

// Each stub calls this.
__attribute__((nodebug)) void lockstep_launch(const void* stub, void** arguments) {
  lockstep::detail::LaunchConfiguration::launch(stub, arguments, cudaLaunchKernel);
}
}

#define LOCKSTEP_QUOTED(text) #text
#define LOCKSTEP_FEATURE(macro, ...) LOCKSTEP_QUOTED(macro) " "
static void lockstep_check_instruction_set() {
  lockstep::detail::require_instruction_set(""
#include "../../cpu_features.def"
  );
}

// Earlier than a constructor may ask to be.
__attribute__((used, section(".init_array.00090"))) static void (*lockstep_check)() = lockstep_check_instruction_set;

// The constructors and destructors of the program's own objects may launch kernels.
__attribute__((constructor(101))) static void lockstep_load() { lockstep::detail::register_file(lockstep_file); }
__attribute__((destructor(101))) static void lockstep_unload() { lockstep::detail::unregister_file(lockstep_file); }
