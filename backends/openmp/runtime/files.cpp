// A .cu file's kernels and variables come and go with its program or library.
#include <dlfcn.h>

#include "../device/file.hpp"
#include "api.hpp"
#include "children.hpp"
#include "launch.hpp"
#include "lifetime.hpp"
#include "symbols.hpp"

namespace lockstep::detail {
namespace {

// A program may link NVIDIA's runtime beside a library of Lockstep's making, and no link then sees both.
void refuse_nvidia_runtime() {
  Dl_info serving{}, nvidia{};
  if (dladdr(dlsym(RTLD_DEFAULT, "cudaMalloc"), &serving) == 0) return;
  if (dladdr(dlsym(RTLD_DEFAULT, "cudaVDPAUGetDevice"), &nvidia) == 0) return void(dlerror());
  if (serving.dli_fbase != nvidia.dli_fbase) return;
  give_up(std::string("NVIDIA's runtime, in ") + nvidia.dli_fname +
          ", takes the calls of code that lockstep-cc compiled. Link the program with Lockstep's libcudart");
}

}  // namespace

void register_file(const CompiledFile& file) {
  [[maybe_unused]] static const bool is_checked = (refuse_nvidia_runtime(), true);
  if (file.has_device_runtime) runtime::note_device_runtime();
  for (size_t i = 0; i < file.variable_count; ++i) runtime::add_symbol(file.variables[i]);
  for (size_t i = 0; i < file.kernel_count; ++i) runtime::add_kernel(file.kernels[i]);
}

void unregister_file(const CompiledFile& file) {
  if (runtime::is_forked_child()) return;
  for (size_t i = 0; i < file.kernel_count; ++i) runtime::remove_kernel(file.kernels[i]);
  for (size_t i = 0; i < file.variable_count; ++i) runtime::remove_symbol(file.variables[i]);
}

// Replaces each name by that function's address in the library. See compiler/cpu/lower/openmp.cpp.
extern "C" void lockstep_find_functions(const char* library, void** slots, size_t count) {
  void* const handle = dlopen(library, RTLD_LAZY);
  if (handle == nullptr) give_up(std::string("the OpenMP code of a .cu file needs ") + dlerror());
  for (size_t i = 0; i < count; ++i) slots[i] = dlsym(handle, static_cast<const char*>(slots[i]));
}

}  // namespace lockstep::detail
