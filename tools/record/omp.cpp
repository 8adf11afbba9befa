// The recorder's part for the CPU.
#include "backend.hpp"
#include "backends/openmp/runtime/launch.hpp"

namespace lockstep::detail::record {

std::optional<KernelDescription> describe_kernel(const void* kernel) {
  const Kernel* found = runtime::find_kernel(kernel);
  if (found == nullptr) return std::nullopt;
  return KernelDescription{
      found->name, found->parameter_types, {found->parameter_sizes, found->parameter_sizes + found->parameter_count}};
}

}  // namespace lockstep::detail::record
