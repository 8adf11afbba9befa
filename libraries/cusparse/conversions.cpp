// The arguments of the calls that add, convert and sort.
#include "api.hpp"

namespace lockstep::detail::cusparse {
namespace {

// Returns the dense matrix in the orientation in which the sparse one is stored.
Dense check_conversion(Handle handle, SparseIn sparse, DenseIn dense, int algorithm) {
  require_valid(handle != nullptr && algorithm == 0);
  require_valid(given(sparse).rows == given(dense).rows && sparse->columns == dense->columns);
  require_supported(sparse->type == dense->type && size_of(dense->type) != 0);
  require_supported(sparse->batch_count == 1 && dense->batch_count == 1);
  return sparse->format == CUSPARSE_FORMAT_CSC ? operand(dense).transposed() : operand(dense);
}

Sparse coordinates(int m, int n, int nnz, const int* row_indices, const int* column_indices, cusparseIndexBase_t base) {
  Sparse result = compressed(m, n, nnz, row_indices, column_indices, no_values, base);
  result.is_coordinates = true;
  return result;
}

}  // namespace

void count_sum(Handle handle, int m, int n, cusparseMatDescr_t description_a, int nnz_a, const int* offsets_a,
               const int* indices_a, cusparseMatDescr_t description_b, int nnz_b, const int* offsets_b,
               const int* indices_b, cusparseMatDescr_t description_c, int* offsets_c, int* nnz_c, void*) {
  const backend::Context& context = legacy(handle);
  backend::count_sum(context, compressed(m, n, nnz_a, offsets_a, indices_a, no_values, base_of_general(description_a)),
                     compressed(m, n, nnz_b, offsets_b, indices_b, no_values, base_of_general(description_b)),
                     compressed(m, n, 0, offsets_c, nullptr, no_values, base_of_general(description_c)), &given(nnz_c));
}

void add(Handle handle, int m, int n, Values alpha, cusparseMatDescr_t description_a, int nnz_a, Values values_a,
         const int* offsets_a, const int* indices_a, Values beta, cusparseMatDescr_t description_b, int nnz_b,
         Values values_b, const int* offsets_b, const int* indices_b, cusparseMatDescr_t description_c, Values values_c,
         const int* offsets_c, const int* indices_c, Workspace workspace) {
  const backend::Context& context = legacy(handle);
  const Sparse a = compressed(m, n, nnz_a, offsets_a, indices_a, values_a, base_of_general(description_a));
  const Sparse b = compressed(m, n, nnz_b, offsets_b, indices_b, values_b, base_of_general(description_b));
  const Sparse c = compressed(m, n, 0, offsets_c, indices_c, values_c, base_of_general(description_c));
  if (workspace.is_query() || m == 0 || n == 0 || (nnz_a == 0 && nnz_b == 0)) return;
  backend::add(context, scalar(context, alpha.first, a.type), a, scalar(context, beta.first, a.type), b, c);
}

void sparse_to_dense(Handle handle, SparseIn a, DenseIn b, int algorithm, Workspace workspace) {
  const Dense dense = check_conversion(handle, a, b, algorithm);
  if (!workspace.is_query() && !dense.is_empty()) backend::to_dense(*handle, operand(a), dense);
}

void analyse_dense(Handle handle, DenseIn a, cusparseSpMatDescr_t b, int algorithm, Workspace workspace) {
  const Dense dense = check_conversion(handle, b, a, algorithm);
  if (workspace.is_query()) return;
  const Sparse sparse = operand(b);
  require_valid(sparse.is_coordinates || sparse.offsets != nullptr);
  const int64_t nnz = backend::count_entries(*handle, dense, sparse);
  require(sparse.is_wide || nnz + sparse.base <= INT32_MAX, CUSPARSE_STATUS_INSUFFICIENT_RESOURCES);
  b->nnz = nnz;
}

void dense_to_sparse(Handle handle, DenseIn a, SparseIn b, int algorithm, void*) {
  const Dense dense = check_conversion(handle, b, a, algorithm);
  if (b->nnz > 0) backend::from_dense(*handle, dense, operand(b));
}

void csr_to_csc(Handle handle, int m, int n, int nnz, const void* values, const int* offsets, const int* indices,
                void* csc_values, int* csc_offsets, int* csc_indices, cudaDataType type, cusparseAction_t action,
                cusparseIndexBase_t base, int algorithm, Workspace workspace) {
  require_valid(handle != nullptr && is_between(action, 0, 1) && algorithm == CUSPARSE_CSR2CSC_ALG1);
  const Sparse a = compressed(m, n, nnz, offsets, indices, {values, type}, base);
  const Sparse b = compressed(n, m, nnz, csc_offsets, csc_indices, {csc_values, type}, base);
  require_supported(size_of(type) != 0);
  if (workspace.is_query() || (n == 0 && csc_offsets == nullptr)) return;
  backend::transpose(*handle, a, b, action == CUSPARSE_ACTION_NUMERIC);
}

void coo_to_csr(Handle handle, const int* row_indices, int nnz, int m, int* offsets, cusparseIndexBase_t base) {
  const backend::Context& context = legacy(handle);
  const Sparse a = coordinates(m, 0, nnz, row_indices, nullptr, base);
  if (m > 0) backend::convert_rows(context, a, compressed(m, 0, nnz, offsets, nullptr, no_values, base));
}

void csr_to_coo(Handle handle, const int* offsets, int nnz, int m, int* row_indices, cusparseIndexBase_t base) {
  const backend::Context& context = legacy(handle);
  const Sparse b = coordinates(m, 0, nnz, row_indices, nullptr, base);
  if (m > 0 && nnz > 0) backend::convert_rows(context, compressed(m, 0, nnz, offsets, nullptr, no_values, base), b);
}

void count_nonzeros(Handle handle, cusparseDirection_t direction, int m, int n, cusparseMatDescr_t description,
                    Values a, int lda, int* counts, int* total) {
  const backend::Context& context = legacy(handle);
  base_of_general(description);
  require_valid(is_between(direction, 0, 1) && m >= 0 && n >= 0 && lda >= m && total != nullptr);
  const Dense dense{a.first, a.type, m, n, 1, lda};
  backend::count_by_row(context, direction == CUSPARSE_DIRECTION_ROW ? dense : dense.transposed(), counts, total);
}

void make_identity(Handle handle, int n, int* permutation) {
  const backend::Context& context = legacy(handle);
  require_valid(n >= 0);
  if (n > 0) backend::make_identity(context, n, permutation);
}

void size_sort(Handle handle, int m, int n, int nnz, const int*, const int*, size_t* bytes) {
  legacy(handle);
  require_valid(m >= 0 && n >= 0 && nnz >= 0);
  given(bytes) = Workspace::size;
}

void sort_csr(Handle handle, int m, int n, int nnz, cusparseMatDescr_t description, const int* offsets, int* indices,
              int* permutation, void*) {
  const backend::Context& context = legacy(handle);
  const Sparse a = compressed(m, n, nnz, offsets, indices, no_values, given(description).base);
  if (nnz > 0) backend::sort(context, a, permutation);
}

void sort_by_row(Handle handle, int m, int n, int nnz, int* row_indices, int* column_indices, int* permutation, void*) {
  const backend::Context& context = legacy(handle);
  Sparse a = coordinates(m, n, nnz, row_indices, column_indices, CUSPARSE_INDEX_BASE_ZERO);
  // The call is not told the base, so the indices may reach m and n.
  a.rows = std::min<int64_t>(a.rows + 1, INT32_MAX);
  a.columns = std::min<int64_t>(a.columns + 1, INT32_MAX);
  if (nnz > 0) backend::sort(context, a, permutation);
}

}  // namespace lockstep::detail::cusparse
