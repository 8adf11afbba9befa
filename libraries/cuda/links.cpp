// cuLinkCreate and its kin, which make one image of several.
#include <unistd.h>

#include <filesystem>

#include "api.hpp"
#include "backends/common/runtime/handles.hpp"
#include "backends/common/runtime/immortal.hpp"
#include "backends/common/runtime/jit_options.hpp"
#include "backends/common/runtime/modules.hpp"
#include "backends/common/runtime/temporary_file.hpp"

namespace lockstep::detail::cuda {

struct Link {
  runtime::JitOptions options;
  std::vector<std::string> inputs{};
  std::string image{};
};

namespace {

auto& links() { return immortal<runtime::Handles<CUlinkState, Link>>(); }

runtime::JitOptions read_options(unsigned count, CUjit_option* options, void** values) {
  return {reinterpret_cast<cudaJitOption*>(options), values, count};
}

void add(CUlinkState link, CUjitInputType type, std::string bytes) {
  require(is_at_most(type, CU_JIT_INPUT_NVVM));
  require(type != CU_JIT_INPUT_NVVM, CUDA_ERROR_NOT_SUPPORTED);
  links().find(link)->inputs.push_back(std::move(bytes));
}

}  // namespace

void create_link(unsigned count, CUjit_option* options, void** values, CUlinkState* link) {
  require(link != nullptr);
  *link = links().add(std::make_shared<Link>(Link{read_options(count, options, values)}));
}

// An input's own options only tune NVIDIA's compiler.
void add_to_link(CUlinkState link, CUjitInputType type, const void* data, size_t bytes, const char* /*name*/,
                 unsigned count, CUjit_option* options, void** values) {
  require(data != nullptr && bytes != 0);
  read_options(count, options, values);
  const char* const text = static_cast<const char*>(data);
  add(link, type, {text, type == CU_JIT_INPUT_PTX ? strnlen(text, bytes) : bytes});
}

void add_file_to_link(CUlinkState link, CUjitInputType type, const char* path, unsigned count, CUjit_option* options,
                      void** values) {
  require(path != nullptr);
  require(access(path, R_OK) == 0 && !std::filesystem::is_directory(path), CUDA_ERROR_FILE_NOT_FOUND);
  read_options(count, options, values);
  add(link, type, runtime::contents_of(path));
}

void complete_link(CUlinkState link, void** image, size_t* bytes) {
  const std::shared_ptr<Link> found = links().find(link);
  found->options.run([&](std::string& log) { found->image = runtime::link_images(found->inputs, log); });
  output(image) = found->image.data();
  if (bytes != nullptr) *bytes = found->image.size();
}

void destroy_link(CUlinkState link) { links().remove(link); }

}  // namespace lockstep::detail::cuda
