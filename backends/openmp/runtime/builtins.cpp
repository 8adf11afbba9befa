// The state of the thread that a worker is running, which every engine shares, and what device code asks about it.
#include <cmath>

#include "../../common/frontend/clock.hpp"
#include "../../common/frontend/launch_facts.hpp"
#include "../../common/frontend/spaces.hpp"
#include "../../common/frontend/synchronization.hpp"
#include "../fibers/stack.hpp"
#include "lifetime.hpp"
#include "observer.hpp"
#include "rehearsal.hpp"
#include "shared_memory.hpp"
#include "symbols.hpp"
#include "team.hpp"

LOCKSTEP_PER_WORKER uint3 threadIdx;
LOCKSTEP_PER_WORKER uint3 blockIdx;
LOCKSTEP_PER_WORKER dim3 blockDim;
LOCKSTEP_PER_WORKER dim3 gridDim;

namespace lockstep::detail {

LOCKSTEP_PER_WORKER const Kernel* running_kernel = nullptr;
LOCKSTEP_PER_WORKER const Grid* running_grid = nullptr;
LOCKSTEP_PER_WORKER Span vector_frames{};
LOCKSTEP_PER_WORKER bool thread_was_parked = false;
LOCKSTEP_PER_WORKER unsigned wavefront::size = warpSize;

static bool is_shared(const void* pointer) {
  return is_in_shared_memory(pointer) || (runtime::observer != nullptr && runtime::observer->is_shared(pointer));
}

MemorySpace space_of(const void* pointer) {
  if (is_shared(pointer)) return MemorySpace::shared;
  if (fibers::is_on_running_stack(pointer) || vector_frames.holds(pointer)) return MemorySpace::local;
  return runtime::is_in_constant_symbol(pointer) ? MemorySpace::constant : MemorySpace::global;
}

unsigned multiprocessor_count() {
  const auto* gpu = runtime::rehearsed_gpu();
  return gpu != nullptr ? gpu->multiprocessors : runtime::team_size();
}

unsigned static_shared_bytes() { return running_kernel->static_shared_bytes; }

unsigned dynamic_shared_bytes() { return running_grid->dynamic_shared_bytes; }

// The passes make these calls.
extern "C" {

// The C library's clock counts microseconds, which would stretch a timed wait.
clock_t lockstep_clock() { return clock64(); }

// The sum of a float atomicAdd. In global memory, an H100 takes a subnormal for zero.
float lockstep_add_subnormals(const void* address, float old, float operand) {
  const auto flushed = [](float x) { return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.0F, x) : x; };
  return is_shared(address) ? old + operand : flushed(flushed(old) + flushed(operand));
}

[[noreturn]] void lockstep_called_on_host(const char* function) {
  give_up(std::string("host code called '") + function +
          "', which is only for the device. Declare it __host__ __device__");
}
}

}  // namespace lockstep::detail
