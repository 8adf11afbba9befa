// Checks a call's arguments, and makes the backends' operands of them.
#pragma once

#include <algorithm>
#include <cstring>

#include "descriptors.hpp"

namespace lockstep::detail::cusparse {

// The last argument of a call, or of its twin that asks for the buffer's size. Both run the same checks.
//
// The backends keep their own scratch memory, so a buffer is never used. Its size is still above zero, since some
// calls tell their stages apart by whether they have a buffer.
class Workspace {
 public:
  static constexpr size_t size = 16;

  Workspace(void*) {}
  Workspace(size_t* bytes) : is_query_(true) { given(bytes) = size; }

  bool is_query() const { return is_query_; }

 private:
  bool is_query_ = false;
};

// An array of a call that names its type by a letter.
struct Values {
  Values(const float* array) : Values(array, CUDA_R_32F) {}
  Values(const double* array) : Values(array, CUDA_R_64F) {}
  Values(const cuComplex* array) : Values(array, CUDA_C_32F) {}
  Values(const cuDoubleComplex* array) : Values(array, CUDA_C_64F) {}
  Values(const void* array, cudaDataType element) : first(const_cast<void*>(array)), type(element) {}

  void* first;
  cudaDataType type;
};

// The calls that are older than the generic API have another status for a null handle.
inline const backend::Context& legacy(cusparseHandle_t handle) {
  require(handle != nullptr, CUSPARSE_STATUS_NOT_INITIALIZED);
  return *handle;
}

inline bool is_standard(cudaDataType type) { return type == arithmetic_type(type); }
inline bool is_floating(cudaDataType type) { return size_of(type) != 0 && type != CUDA_R_8I && type != CUDA_R_32I; }

inline Scalar scalar(const backend::Context& context, const void* value, cudaDataType type) {
  require_valid(value != nullptr);
  Scalar result{type, context.has_device_scalars ? value : nullptr, {}};
  if (!context.has_device_scalars) std::memcpy(result.bytes, value, size_of(type));
  return result;
}

inline void check_operation(cusparseOperation_t op, cudaDataType type) {
  require_valid(is_between(op, 0, is_complex(type) ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE : 1));
}

inline bool has_wide_indices(cusparseIndexType_t type) {
  require_supported(type != CUSPARSE_INDEX_16U);
  return type == CUSPARSE_INDEX_64I;
}

inline Dense operand(cusparseConstDnVecDescr_t vector) { return {given(vector).values, vector->type, vector->size}; }

inline SparseVector operand(cusparseConstSpVecDescr_t x) {
  return {given(x).nnz, x->indices, x->values, x->type, x->base, has_wide_indices(x->index_type)};
}

// `member` counts in a batch.
inline Dense operand(cusparseConstDnMatDescr_t a, cusparseOperation_t op = CUSPARSE_OPERATION_NON_TRANSPOSE,
                     int member = 0) {
  const int64_t skipped = given(a).batch_count > 1 ? member * a->batch_stride : 0;
  Dense result{advance(a->values, skipped, size_of(a->type)), a->type, a->rows, a->columns, 1, a->ld};
  if (a->order == CUSPARSE_ORDER_ROW) std::swap(result.row_step, result.column_step);
  result.is_conjugate = op == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE && is_complex(a->type);
  return op == CUSPARSE_OPERATION_NON_TRANSPOSE ? result : result.transposed();
}

inline Sparse operand(cusparseConstSpMatDescr_t a, cusparseOperation_t op = CUSPARSE_OPERATION_NON_TRANSPOSE,
                      int member = 0) {
  Sparse result{given(a).rows, a->columns, a->nnz, nullptr, nullptr, nullptr, a->type, a->base};
  result.is_wide = has_wide_indices(a->index_type);
  result.offsets = advance(a->offsets, member * a->offset_stride, result.index_size());
  result.indices = advance(a->indices, member * a->entry_stride, result.index_size());
  result.values = advance(a->values, member * a->entry_stride, size_of(a->type));
  if (a->format == CUSPARSE_FORMAT_CSC) std::swap(result.rows, result.columns);
  result.is_coordinates = a->format == CUSPARSE_FORMAT_COO;
  result.is_transposed = (a->format == CUSPARSE_FORMAT_CSC) != (op != CUSPARSE_OPERATION_NON_TRANSPOSE);
  result.is_conjugate = op == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE && is_complex(a->type);
  return result;
}

// The matrix of a legacy call.
inline Sparse compressed(int rows, int columns, int nnz, const int* offsets, const int* indices, Values values,
                         cusparseIndexBase_t base) {
  require_valid(rows >= 0 && columns >= 0 && nnz >= 0 && is_between(base, 0, 1));
  return {rows, columns, nnz, const_cast<int*>(offsets), const_cast<int*>(indices), values.first, values.type, base};
}

inline const Values no_values(nullptr, CUDA_R_32F);

inline cusparseIndexBase_t base_of_general(cusparseMatDescr_t description) {
  require(given(description).matrix_type == CUSPARSE_MATRIX_TYPE_GENERAL, CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED);
  return description->base;
}

}  // namespace lockstep::detail::cusparse
