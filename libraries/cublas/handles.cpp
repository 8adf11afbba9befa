// Handles and their settings, statuses, and copies between the host and the device.
#include <map>
#include <memory>
#include <utility>

#include "api.hpp"
#include "backends/common/runtime/locked.hpp"
#include "checks.hpp"

namespace lockstep::detail::cublas {
namespace {

struct StatusText {
  cublasStatus_t status;
  const char* name;
  const char* meaning;
};

StatusText text_of(cublasStatus_t status) {
  static constexpr StatusText texts[] = {
      {CUBLAS_STATUS_SUCCESS, "CUBLAS_STATUS_SUCCESS", "success"},
      {CUBLAS_STATUS_NOT_INITIALIZED, "CUBLAS_STATUS_NOT_INITIALIZED", "the handle has not been created"},
      {CUBLAS_STATUS_ALLOC_FAILED, "CUBLAS_STATUS_ALLOC_FAILED", "memory could not be allocated"},
      {CUBLAS_STATUS_INVALID_VALUE, "CUBLAS_STATUS_INVALID_VALUE", "an argument is out of range"},
      {CUBLAS_STATUS_ARCH_MISMATCH, "CUBLAS_STATUS_ARCH_MISMATCH", "the device lacks a feature that the call needs"},
      {CUBLAS_STATUS_MAPPING_ERROR, "CUBLAS_STATUS_MAPPING_ERROR", "device memory could not be reached"},
      {CUBLAS_STATUS_EXECUTION_FAILED, "CUBLAS_STATUS_EXECUTION_FAILED", "the device could not run the call"},
      {CUBLAS_STATUS_INTERNAL_ERROR, "CUBLAS_STATUS_INTERNAL_ERROR", "the library failed"},
      {CUBLAS_STATUS_NOT_SUPPORTED, "CUBLAS_STATUS_NOT_SUPPORTED", "these arguments are not supported"},
      {CUBLAS_STATUS_LICENSE_ERROR, "CUBLAS_STATUS_LICENSE_ERROR", "a licence is missing"}};
  for (const StatusText& text : texts)
    if (text.status == status) return text;
  return {status, "<unknown>", "<unknown>"};
}

template <class T>
void answer(T* place, T value) {
  require_valid(place != nullptr);
  *place = value;
}

}  // namespace

cublasStatus_t status_of(cudaError_t error) {
  return error == cudaErrorMemoryAllocation ? CUBLAS_STATUS_ALLOC_FAILED : CUBLAS_STATUS_EXECUTION_FAILED;
}

const char* status_name(cublasStatus_t status) { return text_of(status).name; }
const char* status_string(cublasStatus_t status) { return text_of(status).meaning; }

void create(cublasHandle_t* handle) {
  require_valid(handle != nullptr);
  int device = 0;
  require(cudaGetDevice(&device) == cudaSuccess, CUBLAS_STATUS_NOT_INITIALIZED);
  auto context = std::make_unique<cublasContext>();
  context->beneath = backend::open();
  *handle = context.release();
}

void destroy(cublasHandle_t handle) {
  const cublasContext& context = checked(handle);
  wait_before_destroying();
  backend::close(context.beneath);
  delete handle;
}

void set_stream(cublasHandle_t handle, cudaStream_t stream) { checked(handle).stream = stream; }

void set_pointer_mode(cublasHandle_t handle, cublasPointerMode_t mode) {
  cublasContext& context = checked(handle);
  require_up_to(mode, CUBLAS_POINTER_MODE_DEVICE);
  context.pointer_mode = mode;
}

// Each mode only permits a shortcut, and none is taken.
void set_math_mode(cublasHandle_t handle, cublasMath_t mode) {
  cublasContext& context = checked(handle);
  require_up_to(mode, 2 * CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION - 1);
  context.math_mode = mode;
}

void set_atomics_mode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
  cublasContext& context = checked(handle);
  require_up_to(mode, CUBLAS_ATOMICS_ALLOWED);
  context.atomics_mode = mode;
}

// The libraries beneath bring their own.
void set_workspace(cublasHandle_t handle, void*, size_t) { checked(handle); }

void get_stream(const Context& context, cudaStream_t* stream) { answer(stream, context.stream); }
void get_pointer_mode(const Context& context, cublasPointerMode_t* mode) { answer(mode, context.pointer_mode); }
void get_math_mode(const Context& context, cublasMath_t* mode) { answer(mode, context.math_mode); }
void get_atomics_mode(const Context& context, cublasAtomicsMode_t* mode) { answer(mode, context.atomics_mode); }
void get_version(cublasHandle_t, int* version) { answer(version, CUBLAS_VERSION); }

void get_property(libraryPropertyType property, int* value) {
  require_up_to(property, PATCH_LEVEL);
  constexpr int parts[] = {CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH};
  answer(value, parts[property]);
}

void transfer_matrix(int rows, int columns, int element_size, const void* a, int lda, void* b, int ldb,
                     std::optional<cudaStream_t> stream) {
  require_valid(rows >= 0 && columns >= 0 && element_size > 0 && lda > 0 && ldb > 0);
  if (rows == 0 || columns == 0) return;
  const size_t size = element_size, width = rows * size;
  cudaError_t error = cudaSuccess;
  if (columns == 1 || (lda == rows && ldb == rows)) {
    error = stream ? cudaMemcpyAsync(b, a, width * columns, cudaMemcpyDefault, *stream)
                   : cudaMemcpy(b, a, width * columns, cudaMemcpyDefault);
  } else {
    error = stream ? cudaMemcpy2DAsync(b, ldb * size, a, lda * size, width, columns, cudaMemcpyDefault, *stream)
                   : cudaMemcpy2D(b, ldb * size, a, lda * size, width, columns, cudaMemcpyDefault);
  }
  require(error == cudaSuccess, CUBLAS_STATUS_MAPPING_ERROR);
}

void transfer_vector(int n, int element_size, const void* x, int incx, void* y, int incy,
                     std::optional<cudaStream_t> stream) {
  transfer_matrix(1, n, element_size, x, incx, y, incy, stream);
}

}  // namespace lockstep::detail::cublas

// The state of cublas.h. Its functions are in this file because every program that links the library has this object.
namespace lockstep::detail::cublas {

struct Legacy {
  // A handle of ROCm's serves only the device that it was made on.
  cublasHandle_t& handle() {
    int device = 0;
    static_cast<void>(cudaGetDevice(&device));
    return handles[device];
  }

  std::map<int, cublasHandle_t> handles;
  cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
};

extern "C" cublasHandle_t lockstep_cublas_handle() {
  runtime::Locked<Legacy> legacy;
  cublasHandle_t& handle = legacy->handle();
  if (handle == nullptr) cublasCreate(&handle);
  return handle;
}

extern "C" cublasStatus_t lockstep_cublas_drop_handle() {
  cublasHandle_t handle = std::exchange(runtime::Locked<Legacy>()->handle(), nullptr);
  return handle != nullptr ? cublasDestroy(handle) : CUBLAS_STATUS_SUCCESS;
}

extern "C" cublasStatus_t lockstep_cublas_keep(cublasStatus_t status) {
  return std::exchange(runtime::Locked<Legacy>()->status, status);
}

}  // namespace lockstep::detail::cublas
