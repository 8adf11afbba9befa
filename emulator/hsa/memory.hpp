// The memory that kernels may reach: what the runtime has allocated, and what the program has pinned.
#pragma once

#include <memory>

#include "agents.hpp"

namespace lockstep::emulator {

// Zeroed memory that counts against its owner, or null if the owner has too little. It costs nothing until it is
// touched.
void* allocate(Agent& owner, uint64_t bytes, bool is_fine_grained, GpuSet users);

Agent& owner_of_pool(uint64_t handle);

// Whether `allocate` had returned the pointer.
bool release(void* pointer);

struct Release {
  void operator()(void* pointer) const { release(pointer); }
};
template <class T>
using Owned = std::unique_ptr<T, Release>;

// What a kernel on the GPU finds at the address, managed and mapped memory included.
Allocation find_allocation(const Agent& gpu, uint64_t address);

inline void* without_alias(const void* pointer) { return pointer_to(address_of(pointer) & ~alias_bit); }

// Gives the range's address for GPUs, which ROCm 5.2 needs to differ from the host's. Kernels may use either.
// Pinned ranges may overlap.
uint64_t pin(uint64_t address, uint64_t bytes, bool is_fine_grained);

}  // namespace lockstep::emulator
