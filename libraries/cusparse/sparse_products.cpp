// The stages of SpGEMM. The descriptor holds the product until the program has allocated its arrays.
#include "api.hpp"

namespace lockstep::detail::cusparse {
namespace {

// A stage that has no buffer only asks for its size.
bool asks_for_size(size_t* bytes, const void* buffer) {
  given(bytes);
  if (buffer == nullptr) *bytes = Workspace::size;
  return buffer == nullptr;
}

}  // namespace

ProductCall::ProductCall(Handle handle, Operation op_a, Operation op_b, SparseIn left, SparseIn right,
                         cusparseSpMatDescr_t result, cusparseSpGEMMAlg_t algorithm, cusparseSpGEMMDescr_t descriptor)
    : context_(given(handle)),
      a_(operand(left)),
      b_(operand(right)),
      c_(operand(result)),
      nnz_(result->nnz),
      plan_(given(descriptor)),
      algorithm_(algorithm) {
  require_valid(is_between(op_a, 0, 2) && is_between(op_b, 0, 2) && is_between(algorithm, 0, CUSPARSE_SPGEMM_ALG3));
  require_supported(op_a == CUSPARSE_OPERATION_NON_TRANSPOSE && op_b == CUSPARSE_OPERATION_NON_TRANSPOSE);
  for (const SparseIn matrix : {left, right, SparseIn{result}}) {
    require_supported(matrix->format == CUSPARSE_FORMAT_CSR && matrix->batch_count == 1 && is_floating(matrix->type));
    require_supported(matrix->type == left->type && matrix->base == left->base &&
                      matrix->index_type == left->index_type);
  }
  require_valid(a_.rows == c_.rows && b_.columns == c_.columns && a_.columns == b_.rows);
}

ProductCall::ProductCall(Handle handle, Operation op_a, Operation op_b, const void* alpha_given, SparseIn left,
                         SparseIn right, const void* beta_given, cusparseSpMatDescr_t result, cudaDataType compute_type,
                         cusparseSpGEMMAlg_t algorithm, cusparseSpGEMMDescr_t descriptor)
    : ProductCall(handle, op_a, op_b, left, right, result, algorithm, descriptor) {
  require_supported(compute_type == a_.type);
  alpha_ = scalar(context_, alpha_given, compute_type);
  beta_ = scalar(context_, beta_given, compute_type);
}

void ProductCall::estimate_work(size_t* bytes, const void* buffer) const {
  if (asks_for_size(bytes, buffer)) return;
  plan_.product_count = a_.nnz == 0 || b_.nnz == 0 ? 0 : backend::count_products(context_, a_, b_);
}

void ProductCall::estimate_memory(float chunk_fraction, size_t* bytes, const void* buffer,
                                  size_t* compute_bytes) const {
  require_valid(algorithm_ != CUSPARSE_SPGEMM_ALG3 || (chunk_fraction > 0 && chunk_fraction <= 1));
  if (!asks_for_size(bytes, buffer)) given(compute_bytes) = Workspace::size;
}

void ProductCall::find(bool has_values, size_t* bytes, const void* buffer) const {
  if (asks_for_size(bytes, buffer)) return;
  plan_.product = nullptr;
  plan_.shape = c_;
  auto product = backend::find_product(context_, a_, b_, has_values, plan_.shape.nnz);
  require(c_.is_wide || plan_.shape.nnz + c_.base <= INT32_MAX, CUSPARSE_STATUS_INSUFFICIENT_RESOURCES);
  plan_.product = std::move(product);
  plan_.has_values = has_values;
  nnz_ = plan_.shape.nnz;
}

void ProductCall::require_found() const {
  const Sparse& found = plan_.shape;
  require_valid(plan_.product != nullptr && found.rows == c_.rows && found.columns == c_.columns &&
                found.nnz == c_.nnz && found.type == c_.type && found.base == c_.base && found.is_wide == c_.is_wide);
}

void ProductCall::copy_pattern(size_t* bytes, const void* buffer) const {
  if (asks_for_size(bytes, buffer)) return;
  require_found();
  backend::copy_pattern(context_, plan_.product, c_);
}

void ProductCall::copy() const {
  require_found();
  require_valid(plan_.has_values);
  backend::copy_pattern(context_, plan_.product, c_);
  backend::copy_values(context_, alpha_, plan_.product, beta_, c_);
}

void ProductCall::compute_again() const {
  require_found();
  backend::refresh_product(context_, plan_.product, a_, b_);
  backend::copy_values(context_, alpha_, plan_.product, beta_, c_);
}

void compute(const ProductCall& call, size_t* bytes, void* buffer) { call.find(true, bytes, buffer); }

void find_pattern(const ProductCall& call, size_t* bytes2, void* buffer2, size_t* bytes3, void* buffer3, size_t* bytes4,
                  void* buffer4) {
  asks_for_size(bytes3, buffer3);
  asks_for_size(bytes4, buffer4);
  call.find(false, bytes2, buffer2);
}

void get_product_count(cusparseSpGEMMDescr_t plan, int64_t* count) {
  require_valid(given(plan).product_count >= 0);
  given(count) = plan->product_count;
}

}  // namespace lockstep::detail::cusparse
