// The functions that the PTX reader calls. Those here are the ones that a CPU has in its own way.
#pragma once

#include "check.hpp"
#include "launch_facts.hpp"
#include "library.hpp"
#include "named_barriers.hpp"
#include "spaces.hpp"
#include "synchronization.hpp"

// These call CUDA's functions.
#include "../ptx/memory.hpp"
#include "../ptx/numbers.hpp"
#include "../ptx/warps.hpp"

namespace lockstep {
namespace detail {
namespace ptx {

// Both count nanoseconds.
LOCKSTEP_PTX(uint64_t, register_clock64, void) { return clock64(); }
LOCKSTEP_PTX(unsigned, register_clock, void) { return static_cast<unsigned>(clock64()); }
LOCKSTEP_PTX(unsigned, register_clock_hi, void) { return static_cast<unsigned>(clock64() >> 32); }
LOCKSTEP_PTX(uint64_t, register_globaltimer, void) { return clock64(); }
LOCKSTEP_PTX(unsigned, register_globaltimer_lo, void) { return register_clock(); }
LOCKSTEP_PTX(unsigned, register_globaltimer_hi, void) { return register_clock_hi(); }

// As if the blocks were dealt out in turn.
LOCKSTEP_PTX(unsigned, register_smid, void) {
  return (blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z)) % multiprocessor_count();
}
LOCKSTEP_PTX(unsigned, register_nsmid, void) { return multiprocessor_count(); }
LOCKSTEP_PTX(unsigned, register_dynamic_smem_size, void) { return dynamic_shared_bytes(); }
LOCKSTEP_PTX(unsigned, register_total_smem_size, void) { return static_shared_bytes() + dynamic_shared_bytes(); }

LOCKSTEP_PTX(size_t, shared_offset, const void* pointer) { return detail::shared_offset(pointer); }
LOCKSTEP_PTX(void*, shared_address, size_t offset) { return detail::shared_address(offset); }
LOCKSTEP_PTX(bool, is_in_space, const void* pointer, MemorySpace space) { return space_of(pointer) == space; }
LOCKSTEP_PTX(void, narrow_scope, const void* address __attribute__((unused))) {
  LOCKSTEP_IF_CHECKED(checker::narrow_scope(address);)
}

LOCKSTEP_PTX(void, trap, void) { __trap(); }
LOCKSTEP_PTX(void, sleep, unsigned nanoseconds) { __nanosleep(nanoseconds); }

LOCKSTEP_PTX(unsigned, synchronize_block, bool vote) {
  LOCKSTEP_IF_CHECKED(return checker::barrier_at_any_place(vote);)
  return barrier(vote);
}

__device__ inline void arrive(unsigned number, unsigned threads, bool waits, bool vote) {
  LOCKSTEP_IF_CHECKED(checker::arrive_at_named_barrier(number);)
  named_barriers::arrive(number, threads, thread_number(), waits, vote);
}

LOCKSTEP_PTX(void, arrive_at_barrier, unsigned number, unsigned threads) { arrive(number, threads, false, false); }
LOCKSTEP_PTX(unsigned, wait_at_barrier, unsigned number, unsigned threads, bool vote) {
  const unsigned own_warp = register_warpid(), before = named_barriers::openings(own_warp);
  arrive(number, threads, true, vote);
  while (named_barriers::openings(own_warp) == before) yield();
  LOCKSTEP_IF_CHECKED(checker::pass_named_barrier(number);)
  return named_barriers::votes(own_warp);
}
LOCKSTEP_PTX(unsigned, wait_with_block, unsigned number, bool vote) {
  return number == 0 ? synchronize_block(vote) : wait_at_barrier(number, blockDim.x * blockDim.y * blockDim.z, vote);
}
LOCKSTEP_PTX(void, leave_barriers, void) { named_barriers::leave(thread_number()); }

}  // namespace ptx
}  // namespace detail
}  // namespace lockstep
