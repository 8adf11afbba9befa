// Kernels that a program loads while it runs: from PTX, or from what NVRTC, -ptx, -cubin or -fatbin wrote.
#pragma once

#include <cuda_runtime.h>

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::detail::runtime {

// These throw a Failure with CUDA's code. Those with a log append the compiler's messages to it.

// CUDA's calls are given an image's address alone.
std::string_view image_at(const void* image);

// One image with the code of all, in which each finds the functions and variables of the others. An image may also be
// an object file or an archive that was built with -dc.
std::string link_images(const std::vector<std::string>& images, std::string& log);

// While it lives, the runtime API takes its kernels and variables as it takes the program's own. Two modules of one
// image share no variable.
class Module {
 public:
  Module(std::string_view image, std::string& log);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module();

  // By mangled name, what cudaLaunchKernel and cudaGetSymbolAddress take.
  const std::map<std::string, const void*>& kernels() const { return kernels_; }
  const std::map<std::string, const void*>& variables() const { return variables_; }

 private:
  struct Loaded;

  std::unique_ptr<Loaded> loaded_;
  std::map<std::string, const void*> kernels_, variables_;
};

}  // namespace lockstep::detail::runtime
