// cudaLibraryLoadData and its kin. A kernel's handle is the address by which the runtime knows it.
#include <algorithm>
#include <filesystem>
#include <utility>

#include "../graphs/executable.hpp"
#include "calls.hpp"
#include "jit_options.hpp"
#include "locked.hpp"
#include "modules.hpp"
#include "temporary_file.hpp"

namespace lockstep::detail::runtime {

struct LoadedLibraries {
  std::map<cudaLibrary_t, std::shared_ptr<Module>> by_handle;
  // Unloaded ones whose kernels an instantiated graph may still launch, as it may in CUDA.
  std::vector<std::shared_ptr<Module>> in_graphs;
  uintptr_t last_handle = 4096;
};

namespace {

void load_library(cudaLibrary_t& library, std::string_view image, const JitOptions& jit,
                  const cudaLibraryOption* options, unsigned count) {
  require(count == 0 || options != nullptr);
  for (unsigned i = 0; i < count; ++i) require(is_at_most(options[i], cudaLibraryBinaryIsPreserved));
  std::shared_ptr<Module> module;
  jit.run([&](std::string& log) { module = std::make_shared<Module>(image, log); });
  Locked<LoadedLibraries> libraries;
  library = reinterpret_cast<cudaLibrary_t>(libraries->last_handle += 16);  // NOLINT(performance-no-int-to-ptr)
  libraries->by_handle[library] = std::move(module);
}

std::shared_ptr<Module> find_library(cudaLibrary_t library) {
  Locked<LoadedLibraries> libraries;
  const auto found = libraries->by_handle.find(library);
  require(found != libraries->by_handle.end(), cudaErrorInvalidResourceHandle);
  return found->second;
}

const void* find_named(const std::map<std::string, const void*>& symbols, const char* name) {
  require(name != nullptr);
  const auto found = symbols.find(name);
  require(found != symbols.end(), cudaErrorSymbolNotFound);
  return found->second;
}

void succeed(cudaError_t error) { require(error == cudaSuccess, error); }

void find_variable(void** pointer, size_t* bytes, cudaLibrary_t library, const char* name, bool must_be_managed) {
  require(pointer != nullptr || bytes != nullptr);
  const void* const symbol = find_named(find_library(library)->variables(), name);
  void* address = nullptr;
  succeed(cudaGetSymbolAddress(&address, symbol));
  cudaPointerAttributes attributes{};
  succeed(cudaPointerGetAttributes(&attributes, address));
  require(!must_be_managed || attributes.type == cudaMemoryTypeManaged, cudaErrorSymbolNotFound);
  if (pointer != nullptr) *pointer = address;
  if (bytes != nullptr) succeed(cudaGetSymbolSize(bytes, symbol));
}

cudaKernel_t as_handle(const void* kernel) { return static_cast<cudaKernel_t>(const_cast<void*>(kernel)); }

}  // namespace
}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;

cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* image, cudaJitOption* jit_options,
                                void** jit_values, unsigned jit_count, cudaLibraryOption* options, void**,
                                unsigned count) {
  return call(
      [&] { load_library(output(library), image_at(image), {jit_options, jit_values, jit_count}, options, count); });
}

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t* library, const char* file, cudaJitOption* jit_options,
                                    void** jit_values, unsigned jit_count, cudaLibraryOption* options, void**,
                                    unsigned count) {
  return call([&] {
    require(file != nullptr);
    require(access(file, R_OK) == 0 && !std::filesystem::is_directory(file), cudaErrorFileNotFound);
    load_library(output(library), contents_of(file), {jit_options, jit_values, jit_count}, options, count);
  });
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
  return query([&] {
    // A module waits for its launches as it goes, so these must outlive the locks.
    std::vector<std::shared_ptr<Module>> unloaded{find_library(library)};
    const std::lock_guard lock(lockstep::detail::graphs::graph_mutex());
    const std::set<const void*> needed = lockstep::detail::graphs::kernels_of_executables();
    const auto is_needed = [&](const auto& kernel) { return needed.count(kernel.second) != 0; };
    Locked<LoadedLibraries> libraries;
    libraries->by_handle.erase(library);
    for (const auto& module : std::exchange(libraries->in_graphs, {})) unloaded.push_back(module);
    for (const auto& module : unloaded) {
      if (std::any_of(module->kernels().begin(), module->kernels().end(), is_needed))
        libraries->in_graphs.push_back(module);
    }
  });
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library, const char* name) {
  return call([&] { output(kernel) = as_handle(find_named(find_library(library)->kernels(), name)); });
}

cudaError_t cudaLibraryGetKernelCount(unsigned* count, cudaLibrary_t library) {
  return call([&] { output(count) = static_cast<unsigned>(find_library(library)->kernels().size()); });
}

cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t* kernels, unsigned room, cudaLibrary_t library) {
  return call([&] {
    require(kernels != nullptr);
    const std::shared_ptr<Module> module = find_library(library);
    unsigned count = 0;
    for (const auto& [name, kernel] : module->kernels()) {
      if (count < room) kernels[count++] = as_handle(kernel);
    }
  });
}

cudaError_t cudaLibraryGetGlobal(void** pointer, size_t* bytes, cudaLibrary_t library, const char* name) {
  return call([&] { find_variable(pointer, bytes, library, name, false); });
}

cudaError_t cudaLibraryGetManaged(void** pointer, size_t* bytes, cudaLibrary_t library, const char* name) {
  return call([&] { find_variable(pointer, bytes, library, name, true); });
}

// No device here has unifiedFunctionPointers. CUDA gives this error for a library without such functions.
cudaError_t cudaLibraryGetUnifiedFunction(void** function, cudaLibrary_t library, const char* name) {
  return call([&] {
    require(function != nullptr && name != nullptr);
    find_library(library);
    throw Failure{cudaErrorInvalidValue};
  });
}

cudaError_t cudaGetKernel(cudaKernel_t* kernel, const void* function) {
  return call([&] {
    cudaFuncAttributes attributes{};
    require(cudaFuncGetAttributes(&attributes, function) == cudaSuccess, cudaErrorInvalidDeviceFunction);
    output(kernel) = as_handle(function);
  });
}

cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attribute, int value, int device) {
  return call([&] {
    int before = 0;
    succeed(cudaGetDevice(&before));
    succeed(cudaSetDevice(device));
    const cudaError_t error = cudaFuncSetAttribute(static_cast<const void*>(kernel), attribute, value);
    succeed(cudaSetDevice(before));
    succeed(error);
  });
}
