// Modules and libraries. Both are libraries of the runtime's, and a module also belongs to a context.
#include <map>

#include "api.hpp"
#include "backends/common/runtime/locked.hpp"

namespace lockstep::detail::cuda {

struct Modules {
  std::map<CUlibrary, bool> is_module;
};

namespace {

CUlibrary library_of(CUmodule module) { return reinterpret_cast<CUlibrary>(module); }

cudaJitOption* as_runtime_options(CUjit_option* options) { return reinterpret_cast<cudaJitOption*>(options); }

// Unloads it, whichever it is.
cudaError_t unload(CUlibrary library) {
  runtime::Locked<Modules>()->is_module.erase(library);
  return cudaLibraryUnload(library);
}

CUmodule give_to_context(CUlibrary library) {
  runtime::Locked<Modules>()->is_module[library] = true;
  own(Owned::module, key_of(library), [=] { unload(library); });
  return reinterpret_cast<CUmodule>(library);
}

std::vector<CUkernel> kernels_of(CUlibrary library) {
  unsigned count = 0;
  std::vector<CUkernel> kernels;
  if (cudaLibraryGetKernelCount(&count, library) == cudaSuccess) kernels.resize(count);
  if (count != 0) check(cudaLibraryEnumerateKernels(kernels.data(), count, library));
  return kernels;
}

CUlibrary library_with(const void* kernel) {
  require_function(kernel);
  const std::map<CUlibrary, bool> all = runtime::Locked<Modules>()->is_module;
  for (const auto& [library, is_module] : all) {
    for (CUkernel other : kernels_of(library)) {
      if (other == kernel) return library;
    }
  }
  fail(CUDA_ERROR_NOT_FOUND);
}

}  // namespace

void load_module(CUmodule* module, const void* image, unsigned count, CUjit_option* options, void** values) {
  require(module != nullptr);
  CUlibrary library = nullptr;
  check(cudaLibraryLoadData(&library, image, as_runtime_options(options), values, count, nullptr, nullptr, 0));
  *module = give_to_context(library);
}

void load_module_file(CUmodule* module, const char* path) {
  require(module != nullptr);
  CUlibrary library = nullptr;
  check(cudaLibraryLoadFromFile(&library, path, nullptr, nullptr, 0, nullptr, nullptr, 0));
  *module = give_to_context(library);
}

void unload_module(CUmodule module) {
  {
    runtime::Locked<Modules> modules;
    const auto entry = modules->is_module.find(library_of(module));
    require(entry != modules->is_module.end(), CUDA_ERROR_INVALID_HANDLE);
    require(entry->second, CUDA_ERROR_NOT_PERMITTED);
  }
  disown(Owned::module, key_of(module));
  check(unload(library_of(module)));
}

void get_module_function(CUfunction* function, CUmodule module, const char* name) {
  check(cudaLibraryGetKernel(reinterpret_cast<CUkernel*>(function), library_of(module), name));
}

void count_functions(unsigned* count, CUmodule module) { check(cudaLibraryGetKernelCount(count, library_of(module))); }

void list_functions(CUfunction* functions, unsigned count, CUmodule module) {
  check(cudaLibraryEnumerateKernels(reinterpret_cast<CUkernel*>(functions), count, library_of(module)));
}

void get_module_variable(void** pointer, size_t* bytes, CUmodule module, const char* name) {
  check(cudaLibraryGetGlobal(pointer, bytes, library_of(module), name));
}

void get_loading_mode(CUmoduleLoadingMode* mode) { output(mode) = CU_MODULE_EAGER_LOADING; }

void get_function_module(CUmodule* module, CUfunction function) {
  output(module) = reinterpret_cast<CUmodule>(library_with(function));
}

void load_library(CUlibrary* library, const void* image, CUjit_option* options, void** values, unsigned count,
                  CUlibraryOption* library_options, void** library_values, unsigned library_count) {
  check(cudaLibraryLoadData(library, image, as_runtime_options(options), values, count,
                            reinterpret_cast<cudaLibraryOption*>(library_options), library_values, library_count));
  runtime::Locked<Modules>()->is_module[*library] = false;
}

void load_library_file(CUlibrary* library, const char* path, CUjit_option* options, void** values, unsigned count,
                       CUlibraryOption* library_options, void** library_values, unsigned library_count) {
  check(cudaLibraryLoadFromFile(library, path, as_runtime_options(options), values, count,
                                reinterpret_cast<cudaLibraryOption*>(library_options), library_values, library_count));
  runtime::Locked<Modules>()->is_module[*library] = false;
}

void unload_library(CUlibrary library) { check(unload(library)); }

void get_library_module(CUmodule* module, CUlibrary library) {
  unsigned count = 0;
  check(cudaLibraryGetKernelCount(&count, library));
  output(module) = reinterpret_cast<CUmodule>(library);
}

void get_kernel_library(CUlibrary* library, CUkernel kernel) { output(library) = library_with(kernel); }

}  // namespace lockstep::detail::cuda
