// A .cu file's kernels and variables come and go with its program or library.
#include "../device/file.hpp"
#include "api.hpp"
#include "launch.hpp"
#include "symbols.hpp"

namespace lockstep::detail {

void register_file(const CompiledFile& file) {
  for (size_t i = 0; i < file.variable_count; ++i) runtime::add_symbol(file.variables[i]);
  for (size_t i = 0; i < file.kernel_count; ++i) runtime::add_kernel(file.kernels[i]);
}

void unregister_file(const CompiledFile& file) {
  if (runtime::is_forked_child()) return;
  for (size_t i = 0; i < file.kernel_count; ++i) runtime::remove_kernel(file.kernels[i]);
  for (size_t i = 0; i < file.variable_count; ++i) runtime::remove_symbol(file.variables[i]);
}

}  // namespace lockstep::detail
