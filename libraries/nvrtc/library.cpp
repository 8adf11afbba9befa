// NVRTC's versions, messages and settings.
#include <algorithm>

#include "api.hpp"
#include "backends/common/runtime/locked.hpp"
#include "compiler/requests.hpp"

namespace lockstep::detail::nvrtc {

struct HeaderHeap {
  size_t bytes = size_t{256} << 20;
};

nvrtcResult status_of(cudaError_t error) {
  return error == cudaErrorMemoryAllocation ? NVRTC_ERROR_OUT_OF_MEMORY : NVRTC_ERROR_INTERNAL_ERROR;
}

const char* error_string(nvrtcResult result) {
  static constexpr const char* names[] = {
#define LOCKSTEP_RESULT(name) #name,
#include <lockstep/nvrtc/results.def>
#undef LOCKSTEP_RESULT
  };
  const auto number = static_cast<unsigned>(result);
  return number < std::size(names) ? names[number] : "NVRTC_ERROR unknown";
}

void get_version(int* major, int* minor) {
  output(major) = CUDART_VERSION / 1000;
  output(minor) = CUDART_VERSION % 1000 / 10;
}

void count_architectures(int* count) { output(count) = std::size(requests::capabilities); }

void list_architectures(int* architectures) {
  std::copy(std::begin(requests::capabilities), std::end(requests::capabilities), &output(architectures));
}

void get_heap_size(size_t* bytes) { output(bytes) = runtime::Locked<HeaderHeap>()->bytes; }

void set_heap_size(size_t bytes) {
  constexpr size_t page = 4096;
  runtime::Locked<HeaderHeap>()->bytes = bytes + -bytes % page;
}

}  // namespace lockstep::detail::nvrtc
