// NVML's own state, versions and messages.
#include "api.hpp"
#include "backends/common/runtime/locked.hpp"

namespace lockstep::detail::nvml {

using libraries::check;
using libraries::require;

// Each initialisation lasts until a shutdown of its own.
struct Initializations {
  size_t count = 0;
};

namespace {

std::string version_text(int version) {
  return std::to_string(NVML_CUDA_DRIVER_VERSION_MAJOR(version)) + "." +
         std::to_string(NVML_CUDA_DRIVER_VERSION_MINOR(version));
}

}  // namespace

nvmlReturn_t status_of(cudaError_t error) {
  return error == cudaErrorMemoryAllocation ? NVML_ERROR_MEMORY : NVML_ERROR_UNKNOWN;
}

// The flags spare NVIDIA's library from opening devices, which here only a question about them does.
void initialize(unsigned) { ++runtime::Locked<Initializations>()->count; }

void shut_down() {
  runtime::Locked<Initializations> initializations;
  require(initializations->count > 0, NVML_ERROR_UNINITIALIZED);
  --initializations->count;
}

void require_initialized() { require(runtime::Locked<Initializations>()->count > 0, NVML_ERROR_UNINITIALIZED); }

// It knows the results that these functions give.
const char* error_string(nvmlReturn_t result) {
  switch (result) {
    case NVML_SUCCESS: return "Success";
    case NVML_ERROR_UNINITIALIZED: return "Uninitialized";
    case NVML_ERROR_INVALID_ARGUMENT: return "Invalid Argument";
    case NVML_ERROR_NOT_SUPPORTED: return "Not Supported";
    case NVML_ERROR_NOT_FOUND: return "Not Found";
    case NVML_ERROR_INSUFFICIENT_SIZE: return "Insufficient Size";
    case NVML_ERROR_FUNCTION_NOT_FOUND: return "Function Not Found";
    case NVML_ERROR_MEMORY: return "Insufficient Memory";
    default: return "Unknown Error";
  }
}

void copy_text(const std::string& value, char* text, unsigned length) {
  output(text);
  require(value.size() < length, NVML_ERROR_INSUFFICIENT_SIZE);
  text[value.copy(text, length)] = '\0';
}

void get_library_version(char* text, unsigned length) { copy_text(version_text(CUDART_VERSION), text, length); }

void get_driver_version(char* text, unsigned length) {
  int version = 0;
  get_cuda_version(&version);
  copy_text(version_text(version), text, length);
}

void get_cuda_version(int* version) {
  require_initialized();
  check(cudaDriverGetVersion(&output(version)));
}

}  // namespace lockstep::detail::nvml
