// The arguments of a call as the backends get them: checked, copied, and with transpositions folded in.
#pragma once

#include <cuComplex.h>
#include <library_types.h>

#include <cstddef>
#include <cstdint>

namespace lockstep::detail::cusparse {

// Zero for a type that no call takes.
constexpr size_t size_of(cudaDataType type) {
  switch (type) {
    case CUDA_R_8I: return 1;
    case CUDA_R_16F:
    case CUDA_R_16BF: return 2;
    case CUDA_R_32F:
    case CUDA_R_32I:
    case CUDA_C_16F:
    case CUDA_C_16BF: return 4;
    case CUDA_R_64F:
    case CUDA_C_32F: return 8;
    case CUDA_C_64F: return 16;
    default: return 0;
  }
}

constexpr bool is_complex(cudaDataType type) {
  return type == CUDA_C_32F || type == CUDA_C_64F || type == CUDA_C_16F || type == CUDA_C_16BF;
}

// The one of S, D, C and Z in which the backends compute for `type`. Sums of 8-bit products are exact in a double.
constexpr cudaDataType arithmetic_type(cudaDataType type) {
  if (type == CUDA_R_64F || type == CUDA_C_64F) return type;
  if (type == CUDA_R_32I) return CUDA_R_64F;
  return is_complex(type) ? CUDA_C_32F : CUDA_R_32F;
}

inline void* advance(const void* first, int64_t count, size_t size) {
  return static_cast<char*>(const_cast<void*>(first)) + count * size;
}

// A factor such as alpha.
struct Scalar {
  cudaDataType type;
  const void* on_device;  // Null in host pointer mode, where `bytes` holds it.
  alignas(16) unsigned char bytes[16];
};

// A matrix, or a vector as one column. One of the steps is 1.
struct Dense {
  void* first;
  cudaDataType type;
  int64_t rows;
  int64_t columns = 1;
  int64_t row_step = 1;
  int64_t column_step = rows;
  bool is_conjugate = false;

  Dense transposed() const { return {first, type, columns, rows, column_step, row_step, is_conjugate}; }
  bool is_empty() const { return rows == 0 || columns == 0; }
  bool is_row_major() const { return row_step > column_step || (row_step == column_step && columns > 1); }
};

// A matrix in CSR or COO. One in CSC is the transpose of one in CSR.
struct Sparse {
  int64_t rows;  // As it is stored, whatever is_transposed says.
  int64_t columns;
  int64_t nnz;
  void* offsets;  // In COO, each entry's row.
  void* indices;
  void* values;
  cudaDataType type;
  int base;
  bool is_wide = false;  // Its offsets and indices have 64 bits.
  bool is_coordinates = false;
  bool is_transposed = false;
  bool is_conjugate = false;

  Dense entries() const { return {values, type, nnz, 1, 1, nnz, is_conjugate}; }
  size_t index_size() const { return is_wide ? 8 : 4; }
  int64_t offset_count() const { return is_coordinates ? nnz : rows + 1; }
};

struct SparseVector {
  int64_t nnz;
  void* indices;
  void* values;
  cudaDataType type;
  int base;
  bool is_wide;

  Dense entries() const { return {values, type, nnz}; }
};

// Systems with three or five diagonals, which are in order from the lowest. Each has `size` elements.
struct Banded {
  enum class Layout {
    one_matrix,   // The right-hand sides begin `stride` apart.
    strided,      // The diagonals of the systems do too.
    interleaved,  // The systems' first elements are neighbours.
  };

  Layout layout;
  cudaDataType type;
  int size;
  int count;
  int stride;
  bool pivots;
  void* x;
  int diagonal_count;
  void* diagonals[5];
};

// Pivots whose magnitude is below `tolerance` become `value`.
struct Boost {
  bool is_enabled = false;
  Scalar tolerance{};
  Scalar value{};
};

}  // namespace lockstep::detail::cusparse
