// The arguments of a call. They carry their element type, so that one function serves every precision.
#pragma once

#include <cublas_v2.h>

#include <type_traits>

#include "elements.hpp"

namespace lockstep::detail::cublas {

using Operation = cublasOperation_t;
using Fill = cublasFillMode_t;
using Diagonal = cublasDiagType_t;
using Side = cublasSideMode_t;

template <class T>
constexpr cudaDataType type_of() {
  if constexpr (std::is_same_v<T, float>) return CUDA_R_32F;
  if constexpr (std::is_same_v<T, double>) return CUDA_R_64F;
  if constexpr (std::is_same_v<T, cuComplex>) return CUDA_C_32F;
  if constexpr (std::is_same_v<T, cuDoubleComplex>) return CUDA_C_64F;
  if constexpr (std::is_same_v<T, __half>) return CUDA_R_16F;
  return sizeof(T) == 8 ? CUDA_R_64I : CUDA_R_32I;
}

// A pointer argument. In a batch it is a list of pointers in device memory, or its members lie `stride` elements apart.
struct Array {
  Array() = default;
  Array(const void* address, cudaDataType element, int64_t step = 0)
      : first(const_cast<void*>(address)), type(element), stride(step) {}
  template <class T>
  Array(const T* address) : Array(address, type_of<T>()) {}
  template <class T>
  Array(T* const* list) : Array(list_of(list, type_of<std::remove_const_t<T>>())) {}

  static Array list_of(const void* list, cudaDataType element) {
    Array array(list, element);
    array.is_list = true;
    return array;
  }

  __host__ __device__ void* at(int64_t i) const { return static_cast<char*>(first) + i * size_of(type); }
  __host__ __device__ void* member(int64_t i) const { return is_list ? static_cast<void**>(first)[i] : at(i * stride); }

  void* first = nullptr;
  cudaDataType type = CUDA_R_32F;
  int64_t stride = 0;
  bool is_list = false;
};

// With a negative increment, the last element has the lowest address.
struct Vector : Array {
  Vector(const Array& array, int length, int step) : Array(array), size(length), increment(step) {}

  void* element(int64_t i) const { return at((increment < 0 ? i + 1 - size : i) * increment); }

  int size;
  int increment;
};

enum class Storage { full, banded, packed };
enum class Shape { general, symmetric, hermitian, triangular };

// Stored by columns. Unless its shape is general, only the triangle that `fill` names is stored.
struct Matrix : Array {
  Matrix(const Array& array, int m, int n, int leading)
      : Array(array), rows(m), columns(n), ld(leading), below(m), above(n) {}

  __host__ __device__ int64_t first_row(int64_t column) const { return column > above ? column - above : 0; }
  __host__ __device__ int64_t end_row(int64_t column) const {
    return column + below < rows ? column + below + 1 : rows;
  }

  __host__ __device__ int64_t index(int64_t row, int64_t column) const {
    if (storage == Storage::full) return row + column * ld;
    if (storage == Storage::banded) return above + row - column + column * ld;
    return row + column * (fill == CUBLAS_FILL_MODE_UPPER ? column + 1 : 2 * int64_t{rows} - column - 1) / 2;
  }

  __host__ __device__ void* element(int64_t row, int64_t column) const { return at(index(row, column)); }
  bool is_empty() const { return rows == 0 || columns == 0; }

  int rows;
  int columns;
  int ld;
  int below;  // How many diagonals are stored on each side of the main one.
  int above;
  Storage storage = Storage::full;
  Shape shape = Shape::general;
  Fill fill = CUBLAS_FILL_MODE_FULL;
  Diagonal diagonal = CUBLAS_DIAG_NON_UNIT;
};

// A matrix as it enters a product or a sum: as it is, transposed, or conjugated too.
struct Factor : Matrix {
  Factor(const Matrix& matrix, Operation applied) : Matrix(matrix), operation(applied) {}

  __host__ __device__ bool is_transposed() const { return operation != CUBLAS_OP_N; }
  __host__ __device__ int height() const { return is_transposed() ? columns : rows; }
  __host__ __device__ int width() const { return is_transposed() ? rows : columns; }
  __host__ __device__ void* applied(int64_t i, int64_t j) const {
    return is_transposed() ? element(j, i) : element(i, j);
  }

  Operation operation;
};

}  // namespace lockstep::detail::cublas
