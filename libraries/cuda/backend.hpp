// What the driver API needs of a backend, beyond the runtime API.
#pragma once

#include "calls.hpp"

namespace lockstep::detail::cuda {

// Whether the rows that the table marks @omp work.
bool has_omp_rows();

struct Extent {
  const void* begin;
  size_t bytes;
  uint64_t serial;  // It tells allocations apart that had one address in turn.
  CUmemoryPool pool = nullptr;
  bool is_mapping = false;
  CUmemAccess_flags access = CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
  uint64_t handle_types = 0;
};

// Of the allocation or the mapping that the pointer lies in.
std::optional<Extent> extent_at(const void* pointer);

unsigned count_resets(CUdevice device);

}  // namespace lockstep::detail::cuda
