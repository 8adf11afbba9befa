// The arguments of the calls on sparse vectors, and of SpMV, SpMM and SDDMM.
#include "api.hpp"

namespace lockstep::detail::cusparse {
namespace {

const backend::Context& check_vectors(Handle handle, cusparseConstSpVecDescr_t x, cusparseConstDnVecDescr_t y) {
  require_valid(handle != nullptr && given(x).size == given(y).size);
  require_supported(x->type == y->type && size_of(x->type) != 0);
  return *handle;
}

bool can_compute(cudaDataType input, cudaDataType compute) {
  if (input == CUDA_R_8I) return compute == CUDA_R_32I || compute == CUDA_R_32F;
  return is_floating(input) && compute == arithmetic_type(input);
}

// For SpMV and SpMM.
void check_types(cudaDataType a, cudaDataType b, cudaDataType c, cudaDataType compute, bool is_vector) {
  const bool is_plain = a == b && can_compute(a, compute) && (c == compute || (c == a && a != CUDA_R_8I));
  const bool is_widened =
      (a == CUDA_R_32F && (b == CUDA_C_32F || (b == CUDA_R_64F && is_vector))) || (a == CUDA_R_64F && b == CUDA_C_64F);
  const bool has_complex_halves = is_complex(a) && !is_standard(a);
  require_supported((is_plain && (c == a || !has_complex_halves)) || (is_widened && b == c && c == compute));
}

void check_shapes(const Sparse& a, const Dense& b, const Dense& c) {
  require_valid(c.rows == (a.is_transposed ? a.columns : a.rows) && b.rows == (a.is_transposed ? a.rows : a.columns));
  require_valid(b.columns == c.columns);
}

bool fits(cusparseSpMVAlg_t algorithm, cusparseFormat_t format) {
  switch (algorithm) {
    case CUSPARSE_SPMV_ALG_DEFAULT: return true;
    case CUSPARSE_SPMV_COO_ALG1:
    case CUSPARSE_SPMV_COO_ALG2: return format == CUSPARSE_FORMAT_COO;
    case CUSPARSE_SPMV_CSR_ALG1:
    case CUSPARSE_SPMV_CSR_ALG2: return format != CUSPARSE_FORMAT_COO;
    default: return false;
  }
}

bool fits(cusparseSpMMAlg_t algorithm, cusparseFormat_t format) {
  switch (algorithm) {
    case CUSPARSE_SPMM_ALG_DEFAULT: return true;
    case CUSPARSE_SPMM_COO_ALG1:
    case CUSPARSE_SPMM_COO_ALG2:
    case CUSPARSE_SPMM_COO_ALG3:
    case CUSPARSE_SPMM_COO_ALG4: return format == CUSPARSE_FORMAT_COO;
    case CUSPARSE_SPMM_CSR_ALG1:
    case CUSPARSE_SPMM_CSR_ALG2: return format != CUSPARSE_FORMAT_COO;
    case CUSPARSE_SPMM_CSR_ALG3: return format == CUSPARSE_FORMAT_CSR;
    default: return false;
  }
}

}  // namespace

void axpby(Handle handle, const void* alpha, cusparseConstSpVecDescr_t x, const void* beta, cusparseDnVecDescr_t y) {
  const backend::Context& context = check_vectors(handle, x, y);
  require_supported(is_floating(x->type));
  const cudaDataType type = arithmetic_type(x->type);
  backend::axpby(context, scalar(context, alpha, type), operand(x), scalar(context, beta, type), operand(y));
}

void gather(Handle handle, cusparseConstDnVecDescr_t y, cusparseSpVecDescr_t x) {
  backend::gather(check_vectors(handle, x, y), operand(y), operand(x));
}

void scatter(Handle handle, cusparseConstSpVecDescr_t x, cusparseDnVecDescr_t y) {
  backend::scatter(check_vectors(handle, x, y), operand(x), operand(y));
}

void rotate(Handle handle, const void* c, const void* s, cusparseSpVecDescr_t x, cusparseDnVecDescr_t y) {
  const backend::Context& context = check_vectors(handle, x, y);
  require_supported(is_floating(x->type));
  const cudaDataType type = arithmetic_type(x->type);
  backend::rotate(context, scalar(context, c, type), scalar(context, s, type), operand(x), operand(y));
}

void dot(Handle handle, Operation op, cusparseConstSpVecDescr_t x, cusparseConstDnVecDescr_t y, const void* result,
         cudaDataType compute_type, Workspace workspace) {
  const backend::Context& context = check_vectors(handle, x, y);
  const bool conjugates = op == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
  require_valid(op == CUSPARSE_OPERATION_NON_TRANSPOSE || (conjugates && is_complex(x->type)));
  require_supported(can_compute(x->type, compute_type));
  if (workspace.is_query()) return;
  require_valid(result != nullptr);
  backend::dot(context, conjugates, operand(x), operand(y), {const_cast<void*>(result), compute_type, 1});
}

void spmv(Handle handle, Operation op, const void* alpha, SparseIn a, cusparseConstDnVecDescr_t x, const void* beta,
          cusparseDnVecDescr_t y, cudaDataType compute_type, cusparseSpMVAlg_t algorithm, Workspace workspace) {
  require_valid(handle != nullptr && alpha != nullptr && beta != nullptr && fits(algorithm, given(a).format));
  check_operation(op, compute_type);
  check_shapes(operand(a, op), operand(x), operand(y));
  check_types(a->type, x->type, y->type, compute_type, true);
  require_supported(a->batch_count == 1);
  if (workspace.is_query() || y->size == 0) return;
  backend::multiply_vector(*handle, scalar(*handle, alpha, compute_type), operand(a, op), operand(x),
                           scalar(*handle, beta, compute_type), operand(y));
}

void spmm(Handle handle, Operation op_a, Operation op_b, const void* alpha, SparseIn a, DenseIn b, const void* beta,
          DenseIn c, cudaDataType compute_type, cusparseSpMMAlg_t algorithm, Workspace workspace) {
  require_valid(handle != nullptr && alpha != nullptr && beta != nullptr && fits(algorithm, given(a).format));
  for (const Operation op : {op_a, op_b}) check_operation(op, compute_type);
  require_supported(algorithm != CUSPARSE_SPMM_CSR_ALG3 ||
                    (op_a == CUSPARSE_OPERATION_NON_TRANSPOSE && op_b != CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE));
  check_shapes(operand(a, op_a), operand(b, op_b), operand(c));
  check_types(a->type, b->type, c->type, compute_type, false);
  require_valid(a->batch_count == c->batch_count && b->batch_count == c->batch_count);
  if (workspace.is_query() || operand(c).is_empty()) return;
  for (int member = 0; member < c->batch_count; ++member) {
    backend::multiply_matrix(*handle, scalar(*handle, alpha, compute_type), operand(a, op_a, member),
                             operand(b, op_b, member), scalar(*handle, beta, compute_type),
                             operand(c, CUSPARSE_OPERATION_NON_TRANSPOSE, member));
  }
}

void sddmm(Handle handle, Operation op_a, Operation op_b, const void* alpha, DenseIn a, DenseIn b, const void* beta,
           SparseIn c, cudaDataType compute_type, cusparseSDDMMAlg_t algorithm, Workspace workspace) {
  require_valid(handle != nullptr && alpha != nullptr && beta != nullptr && algorithm == CUSPARSE_SDDMM_ALG_DEFAULT);
  for (const Operation op : {op_a, op_b}) check_operation(op, compute_type);
  // NVIDIA's library accepts this operation, and does not compute what it says.
  require_supported(op_a != CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE && op_b != CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
  const Dense left = operand(a, op_a);
  const Dense right = operand(b, op_b);
  require_valid(left.rows == given(c).rows && right.columns == c->columns && left.columns == right.rows);
  require_supported(c->format == CUSPARSE_FORMAT_CSR && (is_standard(a->type) || a->type == CUDA_R_16F));
  require_supported(a->type == b->type && can_compute(a->type, compute_type));
  require_supported(c->type == a->type || c->type == compute_type);
  for (const int count : {a->batch_count, b->batch_count}) require_valid(count == 1 || count == c->batch_count);
  require_valid(c->batch_count == 1 || c->entry_stride >= c->nnz);
  if (workspace.is_query() || c->nnz == 0) return;
  for (int member = 0; member < c->batch_count; ++member) {
    backend::sample_product(*handle, scalar(*handle, alpha, compute_type), operand(a, op_a, member),
                            operand(b, op_b, member), scalar(*handle, beta, compute_type),
                            operand(c, CUSPARSE_OPERATION_NON_TRANSPOSE, member));
  }
}

}  // namespace lockstep::detail::cusparse
