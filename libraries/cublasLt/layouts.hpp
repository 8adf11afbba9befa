// From a matrix's layout to the operand that gemm and the epilogue take.
#pragma once

#include <climits>

#include "descriptors.hpp"
#include "epilogue.hpp"

namespace lockstep::detail::cublasLt {

using cublas::require_supported;

// A conjugate without a transposition is no operation of BLAS's.
inline Ordered transposed(const Ordered& a) {
  require_supported(a.operation != CUBLAS_OP_C);
  return {{a, a.is_transposed() ? CUBLAS_OP_N : CUBLAS_OP_T}, a.order};
}

// In an order of tiles, the leading dimension leads from 32 columns to the next 32.
inline int64_t least_ld(uint32_t order, int64_t rows) {
  if (order <= CUBLASLT_ORDER_ROW) return rows;
  const int64_t height = order == CUBLASLT_ORDER_COL32 ? 1 : order == CUBLASLT_ORDER_COL4_4R2_8C ? 8 : 32;
  return (rows + height - 1) / height * height * 32;
}

// A matrix that is stored by rows is the transpose of one that is stored by columns.
inline Ordered operand(const void* first, const Layout& layout, cublasOperation_t operation, int count) {
  require_valid(layout.order <= CUBLASLT_ORDER_COL32_2R_4R4 && layout.batch_mode <= CUBLASLT_BATCH_MODE_POINTER_ARRAY);
  require_valid(count >= 0 && (layout.count == count || layout.count == 1));
  require_supported(layout.plane_offset == 0 && cublas::size_of(layout.type) > 0);
  require_supported(layout.order <= CUBLASLT_ORDER_ROW || !cublas::is_complex(layout.type));
  require_supported(layout.type != CUDA_R_64I && std::max(layout.rows, layout.columns) <= INT_MAX &&
                    layout.ld <= INT_MAX);
  const bool by_rows = layout.order == CUBLASLT_ORDER_ROW;
  const auto rows = static_cast<int>(by_rows ? layout.columns : layout.rows),
             columns = static_cast<int>(by_rows ? layout.rows : layout.columns);
  require_valid(layout.ld >= least_ld(layout.order, rows));
  const bool is_list = layout.batch_mode == CUBLASLT_BATCH_MODE_POINTER_ARRAY;
  const Array array =
      is_list ? Array::list_of(first, layout.type) : Array(first, layout.type, layout.count == 1 ? 0 : layout.stride);
  const Factor stored =
      cublas::applied(operation, cublas::general(array, rows, columns, std::max(static_cast<int>(layout.ld), 1)));
  return by_rows ? transposed(stored) : Ordered(stored, static_cast<cublasLtOrder_t>(layout.order));
}

inline Ordered operand(const void* first, cublasLtMatrixLayout_t descriptor, cublasOperation_t operation, int count) {
  return operand(first, contents_of<Layout>(descriptor), operation, count);
}

// With a leading dimension of zero, C is one column or row that is repeated.
inline Ordered addend(const void* first, cublasLtMatrixLayout_t descriptor, cublasOperation_t operation, int count) {
  auto layout = contents_of<Layout>(descriptor);
  if (layout.ld != 0 || layout.order > CUBLASLT_ORDER_ROW) return operand(first, layout, operation, count);
  layout.ld = INT_MAX;
  Ordered repeated = operand(first, layout, operation, count);
  repeated.ld = 0;
  return repeated;
}

inline void require_same_size(const Factor& a, const Factor& b) {
  require_valid(a.height() == b.height() && a.width() == b.width());
}

// For copies of a complex matrix.
inline Factor as_real(Factor a) {
  if (!cublas::is_complex(a.type)) return a;
  require_supported(a.ld <= INT_MAX / 2);
  a.type = cublas::real_of(a.type);
  a.rows *= 2;
  a.ld *= 2;
  a.stride *= 2;
  return a;
}

}  // namespace lockstep::detail::cublasLt
