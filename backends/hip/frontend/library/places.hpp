// Where a thread is in its launch, and where a pointer leads.
#pragma once

#include "basics.hpp"

template <class T>
static T field_of(const LOCKSTEP_IN_CONSTANTS void* record, unsigned offset) {
  return *cast<const LOCKSTEP_IN_CONSTANTS T*>(cast<const LOCKSTEP_IN_CONSTANTS char*>(record) + offset);
}

#define LOCKSTEP_BY_AXIS(query) (axis == 0 ? query##_x() : axis == 1 ? query##_y() : query##_z())

extern "C" {

unsigned lockstep_thread_index(unsigned axis) { return LOCKSTEP_BY_AXIS(__builtin_amdgcn_workitem_id); }
unsigned lockstep_block_index(unsigned axis) { return LOCKSTEP_BY_AXIS(__builtin_amdgcn_workgroup_id); }

// From version 5 on, a code object gets these among its hidden arguments. Before, it reads the launch's packet.
#if __LOCKSTEP_CODE_OBJECT__ >= 5
unsigned lockstep_block_size(unsigned axis) {
  return field_of<uint16_t>(__builtin_amdgcn_implicitarg_ptr(), 12 + 2 * axis);
}
unsigned lockstep_grid_size(unsigned axis) { return field_of<uint32_t>(__builtin_amdgcn_implicitarg_ptr(), 4 * axis); }
#else
unsigned lockstep_block_size(unsigned axis) {
  return field_of<uint16_t>(__builtin_amdgcn_dispatch_ptr(), 4 + 2 * axis);
}
unsigned lockstep_grid_size(unsigned axis) {
  return field_of<uint32_t>(__builtin_amdgcn_dispatch_ptr(), 12 + 4 * axis) / lockstep_block_size(axis);
}
#endif

// The queue has the highest number of a compute unit.
unsigned lockstep_multiprocessor_count() { return field_of<uint32_t>(__builtin_amdgcn_queue_ptr(), 72) + 1; }

unsigned lockstep_static_shared_bytes() { return __builtin_amdgcn_groupstaticsize(); }
unsigned lockstep_dynamic_shared_bytes() {
  return field_of<uint32_t>(__builtin_amdgcn_dispatch_ptr(), 28) - lockstep_static_shared_bytes();
}

// The passes define it.
bool lockstep_is_constant(const void* pointer);

// As a MemorySpace.
int lockstep_space_of(const void* pointer) {
  const auto* flat = cast<const __attribute__((address_space(0))) void*>(pointer);
  if (__builtin_amdgcn_is_shared(flat)) return 1;
  return __builtin_amdgcn_is_private(flat) ? 3 : lockstep_is_constant(pointer) ? 2 : 0;
}

size_t lockstep_shared_offset(const void* pointer) {
  return cast<uint32_t>(cast<const LOCKSTEP_IN_LDS void*>(pointer));
}
void* lockstep_shared_address(size_t offset) {
  return cast<void*>(cast<LOCKSTEP_IN_LDS void*>(static_cast<uint32_t>(offset)));
}

void lockstep_empty_private_cache() { __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent"); }

long lockstep_clock() { return static_cast<long>(__builtin_readcyclecounter()); }
}

long long clock64() { return lockstep_clock(); }

static unsigned thread_number() {
  return lockstep_thread_index(0) +
         lockstep_block_size(0) * (lockstep_thread_index(1) + lockstep_block_size(1) * lockstep_thread_index(2));
}

#undef LOCKSTEP_BY_AXIS
