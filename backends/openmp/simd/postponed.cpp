#include "postponed.hpp"

#include <dlfcn.h>

#include <atomic>
#include <cstdio>
#include <memory>

#include "../../common/runtime/calls.hpp"
#include "../../common/runtime/compiler.hpp"
#include "../../common/runtime/temporary_file.hpp"
#include "compiler/variants.hpp"

namespace lockstep::detail::simd {

// What one request has brought. If it failed, there is no library, and the kernel has no variants.
struct LoadedCode {
  std::unique_ptr<void, int (*)(void*)> library{nullptr, dlclose};
  CompiledKernel kernel{};
  LoadedCode* next = nullptr;
};

namespace {

bool serves(const CompiledKernel& kernel, Extent block) {
  const Variant* best = best_for_block(kernel.variants, kernel.variant_count, kernel.traits, block);
  return best == nullptr || best->run != nullptr;
}

// Gives what went wrong, if anything did.
std::string load(const PostponedKernel& postponed, Extent block, LoadedCode& loaded) {
  std::string log;
  try {
    const std::string shape = std::to_string(block.x) + ',' + std::to_string(block.y) + ',' + std::to_string(block.z);
    const runtime::Reply reply = runtime::ask_compiler(
        requests::Request::vectorise,
        {std::string(postponed.code, postponed.code_bytes), shape, postponed.contracts ? "true" : "false"}, log);
    if (reply.outcome != requests::Outcome::done) return log + "The compiler failed.\n";
    const runtime::TemporaryFile copy(reply.outputs.at(0));
    loaded.library.reset(dlopen(copy.path().c_str(), RTLD_NOW));
  } catch (const runtime::Failure&) {
    return log;
  } catch (const std::system_error& error) {
    return std::string(error.what()) + '\n';
  }
  if (loaded.library == nullptr) return std::string(dlerror()) + '\n';
  auto& resumed = *static_cast<ResumedKernel*>(dlsym(loaded.library.get(), resumed_kernel_symbol));
  resumed.imports = postponed.imports;
  loaded.kernel = *resumed.kernel;
  return "";
}

void report_once(const Kernel& kernel, const std::string& cause) {
  static std::atomic<bool> has_reported{false};
  if (has_reported.exchange(true)) return;
  std::fprintf(stderr,
               "lockstep: kernel '%s' could not be vectorised at its first launch, so it runs on fibers, which are "
               "slower and keep no warp in lock step. Others may too. Build with --vectorise-at=build to need no "
               "compiler at run time.\n%s",
               kernel.name, cause.c_str());
}

}  // namespace

// Two threads may compile the same code at once. A lock would deadlock with the loader's, since a library's
// constructor may launch a kernel.
const CompiledKernel* code_for_block(const Kernel& kernel, dim3 block) {
  if (kernel.compiled == nullptr || kernel.compiled->postponed == nullptr) return kernel.compiled;
  const Extent extent{block.x, block.y, block.z};
  if (extent.size() == 1) return nullptr;
  PostponedKernel& postponed = *kernel.compiled->postponed;
  bool has_failed = false;
  for (LoadedCode* known = postponed.loaded; known != nullptr; known = known->next) {
    if (known->library != nullptr && serves(known->kernel, extent)) return &known->kernel;
    has_failed |= known->library == nullptr;
  }
  if (has_failed) return nullptr;
  auto loaded = std::make_unique<LoadedCode>();
  if (const std::string cause = load(postponed, extent, *loaded); !cause.empty()) report_once(kernel, cause);
  while (!postponed.loaded.compare_exchange_weak(loaded->next, loaded.get())) continue;
  return &loaded.release()->kernel;
}

void unload_code(const Kernel& kernel) {
  if (kernel.compiled == nullptr || kernel.compiled->postponed == nullptr) return;
  std::unique_ptr<LoadedCode> loaded(kernel.compiled->postponed->loaded.exchange(nullptr));
  while (loaded != nullptr) loaded.reset(loaded->next);
}

}  // namespace lockstep::detail::simd
