// A module is a shared library, which registers its kernels and variables as any .cu file does.
#include "../../common/runtime/modules.hpp"

#include <dlfcn.h>

#include "../../common/runtime/compiler.hpp"
#include "../../common/runtime/temporary_file.hpp"
#include "api.hpp"
#include "launch.hpp"
#include "observer.hpp"
#include "rehearsal.hpp"
#include "unloading.hpp"

namespace lockstep::detail::runtime {

requests::Texts flags_of_program(requests::Request) {
  requests::Texts flags;
  if (observer != nullptr) flags.emplace_back("--check");
  if (const Gpu* gpu = rehearsed_gpu()) flags.push_back(std::string("--as=") + gpu->key);
  return flags;
}

struct Module::Loaded {
  std::unique_ptr<void, int (*)(void*)> library{nullptr, dlclose};
};

Module::Module(std::string_view image, std::string& log) : loaded_(std::make_unique<Loaded>()) {
  const requests::Texts compiled = compile_images(requests::Request::load, {std::string(image)}, log);
  // The loader maps a file only once, so each module has a copy.
  const TemporaryFile copy(compiled.at(1));
  std::string path = copy.path();
  // The checker looks for source lines in the file until the process ends.
  if (observer != nullptr)
    path = "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  loaded_->library.reset(dlopen(path.c_str(), RTLD_NOW));
  if (loaded_->library == nullptr) {
    log += std::string("error: cannot load the module: ") + dlerror() + '\n';
    throw Failure{cudaErrorSharedObjectInitFailed};
  }
  const void* const* address = static_cast<void**>(dlsym(loaded_->library.get(), requests::symbol_addresses));
  for (const requests::Symbol& symbol : requests::unpack_symbols(compiled[0]))
    (symbol.space.empty() ? kernels_ : variables_)[symbol.name] = *address++;
}

// dlclose would wait too, but with the loader's lock, which a host function ahead of the launches may need.
Module::~Module() {
  for (const auto& [name, stub] : kernels_) {
    if (const Kernel* kernel = find_kernel(stub)) finish_launches_of(*kernel);
  }
}

}  // namespace lockstep::detail::runtime
