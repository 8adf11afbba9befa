// What the mapping onto HIP knows of memory and devices.
#include "../backend.hpp"

#include "../pages.hpp"
#include "backends/hip/library/allocations.hpp"

namespace lockstep::detail::cuda {

bool has_omp_rows() { return false; }

std::optional<Extent> extent_at(const void* pointer) {
  runtime::admit_call();
  const std::optional<runtime::Allocation> allocation = runtime::find_allocation(pointer);
  if (!allocation) return std::nullopt;
  if (allocation->is_mapped) return mapping_at(pointer);
  return Extent{allocation->begin, allocation->bytes, allocation->serial};
}

unsigned count_resets(CUdevice device) { return hip::count_resets(device); }

}  // namespace lockstep::detail::cuda
