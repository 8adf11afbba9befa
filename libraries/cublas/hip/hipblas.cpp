#include "hipblas.hpp"

#include <memory>

#include "libraries/common/rocm_capture.hpp"

#if hipblasVersionMajor < 2
#define LOCKSTEP_ELEMENT(name) HIPBLAS_##name
#define HIPBLAS_R_16BF HIPBLAS_R_16B
#else
#define LOCKSTEP_ELEMENT(name) HIP_##name
#endif

namespace lockstep::detail::cublas {

void check_hipblas(hipblasStatus_t status) {
  switch (status) {
    case HIPBLAS_STATUS_SUCCESS: return;
    case HIPBLAS_STATUS_NOT_INITIALIZED:
    case HIPBLAS_STATUS_HANDLE_IS_NULLPTR: refuse(CUBLAS_STATUS_NOT_INITIALIZED);
    case HIPBLAS_STATUS_ALLOC_FAILED: refuse(CUBLAS_STATUS_ALLOC_FAILED);
    case HIPBLAS_STATUS_INVALID_VALUE:
    case HIPBLAS_STATUS_INVALID_ENUM: refuse(CUBLAS_STATUS_INVALID_VALUE);
    case HIPBLAS_STATUS_MAPPING_ERROR: refuse(CUBLAS_STATUS_MAPPING_ERROR);
    case HIPBLAS_STATUS_EXECUTION_FAILED: refuse(CUBLAS_STATUS_EXECUTION_FAILED);
    case HIPBLAS_STATUS_NOT_SUPPORTED: refuse(CUBLAS_STATUS_NOT_SUPPORTED);
    case HIPBLAS_STATUS_ARCH_MISMATCH: refuse(CUBLAS_STATUS_ARCH_MISMATCH);
    default: refuse(CUBLAS_STATUS_INTERNAL_ERROR);
  }
}

void apply_settings(const Context& context) {
  const hipblasHandle_t handle = context.beneath->handle;
  const bool allows_atomics = context.atomics_mode == CUBLAS_ATOMICS_ALLOWED;
  libraries::require_capturable(context.stream);
  check_hipblas(hipblasSetStream(handle, context.stream));
  check_hipblas(hipblasSetPointerMode(
      handle, context.has_device_scalars() ? HIPBLAS_POINTER_MODE_DEVICE : HIPBLAS_POINTER_MODE_HOST));
  check_hipblas(hipblasSetAtomicsMode(handle, allows_atomics ? HIPBLAS_ATOMICS_ALLOWED : HIPBLAS_ATOMICS_NOT_ALLOWED));
}

ElementType translated(cudaDataType type) {
  switch (type) {
    case CUDA_R_8I: return LOCKSTEP_ELEMENT(R_8I);
    case CUDA_R_32I: return LOCKSTEP_ELEMENT(R_32I);
    case CUDA_R_16F: return LOCKSTEP_ELEMENT(R_16F);
    case CUDA_R_16BF: return LOCKSTEP_ELEMENT(R_16BF);
    case CUDA_R_32F: return LOCKSTEP_ELEMENT(R_32F);
    case CUDA_R_64F: return LOCKSTEP_ELEMENT(R_64F);
    case CUDA_C_32F: return LOCKSTEP_ELEMENT(C_32F);
    case CUDA_C_64F: return LOCKSTEP_ELEMENT(C_64F);
    default: refuse(CUBLAS_STATUS_NOT_SUPPORTED);
  }
}

hipblasOperation_t translated(Operation operation) {
  if (operation == CUBLAS_OP_N) return HIPBLAS_OP_N;
  return operation == CUBLAS_OP_T ? HIPBLAS_OP_T : HIPBLAS_OP_C;
}

#if hipblasVersionMajor >= 2
hipblasComputeType_t translated(Precision precision) {
  switch (real_of(precision.scalar)) {
    case CUDA_R_16F: return HIPBLAS_COMPUTE_16F;
    case CUDA_R_32I: return HIPBLAS_COMPUTE_32I;
    case CUDA_R_64F: return HIPBLAS_COMPUTE_64F;
    default: return HIPBLAS_COMPUTE_32F;
  }
}
#endif

Beneath* backend::open() {
  auto beneath = std::make_unique<Beneath>();
  check_hipblas(hipblasCreate(&beneath->handle));
#if hipblasVersionMajor < 1
  // Otherwise it expects bytes in an order of its own on most GPUs.
  check_hipblas(hipblasSetInt8Datatype(beneath->handle, HIPBLAS_INT8_DATATYPE_INT8));
#endif
  return beneath.release();
}

void backend::close(Beneath* beneath) {
  const std::unique_ptr<Beneath> owned(beneath);
  check_hipblas(hipblasDestroy(beneath->handle));
}

}  // namespace lockstep::detail::cublas
