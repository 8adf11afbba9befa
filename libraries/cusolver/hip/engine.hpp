// hipSOLVER's handle, and calls of its functions for an element type that is known only at run time. No call is given a
// workspace, so hipSOLVER keeps one of its own with the handle.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <vector>

#include "backends/common/api/relaxed_capture.hpp"
#include "libraries/common/rocm_capture.hpp"
#include "libraries/cusolver/problems.hpp"

// It must follow CUDA's headers.
#include <hipsolver/hipsolver.h>

namespace lockstep::detail::cusolver {

inline void check_solver(hipsolverStatus_t status) {
  switch (status) {
    case HIPSOLVER_STATUS_SUCCESS: return;
    case HIPSOLVER_STATUS_NOT_INITIALIZED: refuse(CUSOLVER_STATUS_NOT_INITIALIZED);
    case HIPSOLVER_STATUS_ALLOC_FAILED: refuse(CUSOLVER_STATUS_ALLOC_FAILED);
    case HIPSOLVER_STATUS_INVALID_VALUE: refuse(CUSOLVER_STATUS_INVALID_VALUE);
    case HIPSOLVER_STATUS_MAPPING_ERROR: refuse(CUSOLVER_STATUS_MAPPING_ERROR);
    case HIPSOLVER_STATUS_EXECUTION_FAILED: refuse(CUSOLVER_STATUS_EXECUTION_FAILED);
    case HIPSOLVER_STATUS_NOT_SUPPORTED: refuse(CUSOLVER_STATUS_NOT_SUPPORTED);
    case HIPSOLVER_STATUS_ARCH_MISMATCH: refuse(CUSOLVER_STATUS_ARCH_MISMATCH);
    default: refuse(CUSOLVER_STATUS_INTERNAL_ERROR);
  }
}

// Integers on the device, which the program does not see.
class Integers {
 public:
  Integers() = default;
  Integers(const Integers&) = delete;
  Integers& operator=(const Integers&) = delete;
  ~Integers() {
    for (int* array : arrays_) static_cast<void>(cudaFree(array));
  }

  // A graph may use an earlier array, so all are kept. One may be asked for during a capture.
  int* at_least(size_t count) {
    if (count <= count_ && !arrays_.empty()) return arrays_.back();
    const size_t grown = std::max(count, 2 * count_);
    int* array = nullptr;
    const RelaxedCapture relaxed;
    check(cudaMalloc(&array, grown * sizeof(int)));
    count_ = grown;
    return arrays_.emplace_back(array);
  }

 private:
  std::vector<int*> arrays_;
  size_t count_ = 0;
};

struct Engine {
  Engine() { check_solver(hipsolverDnCreate(&solver)); }
  ~Engine() { hipsolverDnDestroy(solver); }

  hipsolverHandle_t solver = nullptr;
  cudaStream_t stream = nullptr;
  Integers pivots, infos;
};

// The handle's own, on the handle's stream.
inline hipsolverHandle_t solver_of(cusolverDnHandle_t handle) {
  Engine& engine = *handle->engine;
  libraries::require_capturable(handle->stream);
  if (engine.stream != handle->stream) check_solver(hipsolverDnSetStream(engine.solver, handle->stream));
  engine.stream = handle->stream;
  return engine.solver;
}

// hipSOLVER always writes a number for each problem.
inline int* info_for(cusolverDnHandle_t handle, int* info, int count = 1) {
  return info != nullptr ? info : handle->engine->infos.at_least(count);
}

// Becomes whichever pointer a function takes.
struct Array {
  Array(const Matrix& matrix) : first(matrix.first) {}
  Array(void* first) : first(first) {}

  template <class T>
  operator T*() const {
    return static_cast<T*>(first);
  }

  void* first;
};

template <class S, class D, class C, class Z, class... Arguments>
void call_among(S s, D d, C c, Z z, cusolverDnHandle_t handle, cudaDataType type, Arguments... arguments) {
  const hipsolverHandle_t solver = solver_of(handle);
  if (is_complex(type))
    check_solver(is_single(type) ? c(solver, arguments...) : z(solver, arguments...));
  else
    check_solver(is_single(type) ? s(solver, arguments...) : d(solver, arguments...));
}

#define LOCKSTEP_CALL_SOLVER(real, complex, ...) \
  call_among(hipsolverDnS##real, hipsolverDnD##real, hipsolverDnC##complex, hipsolverDnZ##complex, __VA_ARGS__)

inline hipsolverFillMode_t translate(cublasFillMode_t fill) {
  return fill == CUBLAS_FILL_MODE_LOWER ? HIPSOLVER_FILL_MODE_LOWER : HIPSOLVER_FILL_MODE_UPPER;
}

}  // namespace lockstep::detail::cusolver
