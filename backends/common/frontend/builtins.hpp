// The built-in variables, and the functions that stop a kernel.
#pragma once

#include <vector_types.h>

// A worker runs one thread of one block at a time, so these are its own.
#define LOCKSTEP_PER_WORKER __thread __attribute__((tls_model("initial-exec")))

// The name by which the compiler's passes know a function of the runtime.
#define LOCKSTEP_NAMED(name) __asm__("lockstep_" #name)

#ifdef __LOCKSTEP_AMDGPU__
#define LOCKSTEP_SCOPE(name) lockstep::detail::note_scope(lockstep::detail::Scope::name);
#else
#define LOCKSTEP_SCOPE(name)
#endif

extern LOCKSTEP_PER_WORKER uint3 threadIdx;
extern LOCKSTEP_PER_WORKER uint3 blockIdx;
extern LOCKSTEP_PER_WORKER dim3 blockDim;
extern LOCKSTEP_PER_WORKER dim3 gridDim;
#ifdef __LOCKSTEP_WAVEFRONT_SOURCE__
constexpr int warpSize = __LOCKSTEP_AMD_LANES__;
#else
constexpr int warpSize = 32;
#endif

namespace lockstep {
namespace detail {

// On a GPU: the scope of the atomic operations and the fences in the calling function. As in compiler/ptx/target.hpp.
enum class Scope { block, device, system };
void note_scope(Scope scope) LOCKSTEP_NAMED(scope);

[[noreturn]] void trap() LOCKSTEP_NAMED(trap);

}  // namespace detail
}  // namespace lockstep

[[noreturn]] inline void __trap() { lockstep::detail::trap(); }
[[noreturn]] inline void __brkpt() { lockstep::detail::trap(); }
// A CPU has no counters for it to raise.
inline void __prof_trigger(int /*counter*/) {}
