// Makes operands of a call's arguments, and refuses those that are out of range.
#pragma once

#include <algorithm>

#include "backend.hpp"

namespace lockstep::detail::cublas {

inline void require_valid(bool condition) { require(condition, CUBLAS_STATUS_INVALID_VALUE); }
inline void require_supported(bool condition) { require(condition, CUBLAS_STATUS_NOT_SUPPORTED); }

// A program may pass any integer for an enumeration.
inline void require_up_to(unsigned value, unsigned last) { require_valid(value <= last); }

inline Array present(const Array& scalar) {
  require_valid(scalar.first != nullptr);
  return scalar;
}

// For a scalar in host memory.
inline bool equals(const Array& scalar, double value) {
  const auto part = [&](int i) { return load(scalar.first, real_of(scalar.type), i); };
  return part(0) == value && (!is_complex(scalar.type) || part(1) == 0);
}

inline Vector vector(const Array& x, int size, int increment) {
  require_valid(increment != 0);
  return {x, size, increment};
}

inline Matrix general(const Array& a, int rows, int columns, int ld) {
  require_valid(rows >= 0 && columns >= 0 && ld >= std::max(rows, 1));
  return {a, rows, columns, ld};
}

inline Matrix banded(const Array& a, int rows, int columns, int below, int above, int ld) {
  require_valid(rows >= 0 && columns >= 0 && below >= 0 && above >= 0 && ld > int64_t{below} + above);
  Matrix matrix(a, rows, columns, ld);
  matrix.storage = Storage::banded;
  matrix.below = below;
  matrix.above = above;
  return matrix;
}

inline Matrix triangle(Matrix matrix, Shape shape, Fill fill, Diagonal diagonal = CUBLAS_DIAG_NON_UNIT) {
  require_up_to(fill, CUBLAS_FILL_MODE_UPPER);
  require_up_to(diagonal, CUBLAS_DIAG_UNIT);
  (fill == CUBLAS_FILL_MODE_UPPER ? matrix.below : matrix.above) = 0;
  matrix.shape = shape;
  matrix.fill = fill;
  matrix.diagonal = diagonal;
  return matrix;
}

inline Matrix packed(const Array& a, int n) {
  Matrix matrix = general(a, n, n, std::max(n, 1));
  matrix.storage = Storage::packed;
  return matrix;
}

inline Factor applied(Operation operation, const Matrix& a) {
  require_up_to(operation, CUBLAS_OP_C);
  return {a, operation == CUBLAS_OP_C && !is_complex(a.type) ? CUBLAS_OP_T : operation};
}

// The sizes are those that it has after the operation.
inline Factor factor(Operation operation, const Array& a, int height, int width, int ld) {
  return applied(operation, operation == CUBLAS_OP_N ? general(a, height, width, ld) : general(a, width, height, ld));
}

inline Array strided(const Array& a, int64_t stride) { return {a.first, a.type, stride}; }

// The type of the scalars with which `compute` makes a matrix of type `c`.
cudaDataType scalar_type(cublasComputeType_t compute, cudaDataType c);
// Whether gemm takes these types.
bool is_product(cudaDataType scalar, cudaDataType a, cudaDataType b, cudaDataType c);

}  // namespace lockstep::detail::cublas
