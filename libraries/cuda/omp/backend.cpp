// What the CPU's runtime knows of memory and devices.
#include "../backend.hpp"

#include "../pages.hpp"
#include "backends/openmp/runtime/allocations.hpp"
#include "backends/openmp/runtime/api.hpp"

namespace lockstep::detail::cuda {

bool has_omp_rows() { return true; }

std::optional<Extent> extent_at(const void* pointer) {
  runtime::admit_call();
  const std::optional<runtime::Allocation> allocation = runtime::allocations().find(pointer);
  if (!allocation || allocation->is_mapped) return mapping_at(pointer);
  const auto pool = reinterpret_cast<CUmemoryPool>(allocation->home.pool);  // NOLINT(performance-no-int-to-ptr)
  return Extent{allocation->begin, allocation->bytes, allocation->serial, pool};
}

unsigned count_resets(CUdevice device) { return runtime::count_resets(device); }

}  // namespace lockstep::detail::cuda
