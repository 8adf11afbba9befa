// Calls a function of hipBLAS with a handle's settings, and translates its arguments and its status.
#pragma once

#include "libraries/cublas/backend.hpp"

// In ROCm 6 this selects the types that ROCm 7 has.
#include <hipblas/hipblas-version.h>
#if hipblasVersionMajor == 2
#define HIPBLAS_V2
#endif
#include <hipblas/hipblas.h>

#include <mutex>

#if hipblasVersionMajor < 2
// It warns of the forms of trmm and of 8-bit products that later releases replace.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#endif

#define LOCKSTEP_FAMILY(name) family_of(hipblasS##name, hipblasD##name, hipblasC##name, hipblasZ##name)
#define LOCKSTEP_MIXED_FAMILY(real, complex) \
  family_of(hipblasS##real, hipblasD##real, hipblasC##complex, hipblasZ##complex)

namespace lockstep::detail::cublas {

struct Beneath {
  // Threads may share a handle of cuBLASLt, each with its own stream.
  std::mutex mutex;
  hipblasHandle_t handle = nullptr;
};

void check_hipblas(hipblasStatus_t status);
void apply_settings(const Context& context);

#if hipblasVersionMajor < 2
using ElementType = hipblasDatatype_t;
#else
using ElementType = hipDataType;
#endif

ElementType translated(cudaDataType type);
hipblasOperation_t translated(Operation operation);
inline hipblasFillMode_t translated(Fill fill) {
  return fill == CUBLAS_FILL_MODE_UPPER ? HIPBLAS_FILL_MODE_UPPER : HIPBLAS_FILL_MODE_LOWER;
}
inline hipblasDiagType_t translated(Diagonal diagonal) {
  return diagonal == CUBLAS_DIAG_UNIT ? HIPBLAS_DIAG_UNIT : HIPBLAS_DIAG_NON_UNIT;
}
inline hipblasSideMode_t translated(Side side) {
  return side == CUBLAS_SIDE_LEFT ? HIPBLAS_SIDE_LEFT : HIPBLAS_SIDE_RIGHT;
}

// The type that gemm computes in, given as that of its scalars.
struct Precision {
  cudaDataType scalar;
};

#if hipblasVersionMajor < 2
inline ElementType translated(Precision precision) { return translated(precision.scalar); }
#else
hipblasComputeType_t translated(Precision precision);
#endif

template <class Parameter, class Argument>
Parameter as_parameter(const Argument& argument) {
  if constexpr (std::is_base_of_v<Array, Argument>)
    return static_cast<Parameter>(argument.first);
  else if constexpr (std::is_integral_v<Argument> || std::is_pointer_v<Argument> ||
                     std::is_same_v<Argument, hipblasGemmAlgo_t>)
    return argument;
  else
    return translated(argument);
}

template <class... Parameters, class... Arguments>
void call(const Context& context, hipblasStatus_t (*function)(hipblasHandle_t, Parameters...),
          const Arguments&... arguments) {
  const std::lock_guard lock(context.beneath->mutex);
  apply_settings(context);
  check_hipblas(function(context.beneath->handle, as_parameter<Parameters>(arguments)...));
}

// The functions for the four standard types.
template <class S, class D, class C, class Z>
struct Family {
  S s;
  D d;
  C c;
  Z z;
};

template <class... Functions>
Family<Functions...> family_of(Functions... functions) {
  return {functions...};
}

template <class... Functions, class... Arguments>
void call(const Context& context, cudaDataType type, const Family<Functions...>& family,
          const Arguments&... arguments) {
  if (type == CUDA_R_32F) return call(context, family.s, arguments...);
  if (type == CUDA_R_64F) return call(context, family.d, arguments...);
  if (type == CUDA_C_32F) return call(context, family.c, arguments...);
  call(context, family.z, arguments...);
}

}  // namespace lockstep::detail::cublas
