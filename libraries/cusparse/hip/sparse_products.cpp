// Products and sums of two sparse matrices over hipSPARSE.
#include "hipsparse.hpp"

namespace lockstep::detail::cusparse::backend {

struct Product {
  int64_t nnz = 0;
  Memory offsets;
  Memory indices;
  Memory values;  // In the type to compute in.
};

namespace {

// Releases of hipSPARSE differ in what each stage does, and in what they make of beta, so all stages run here at once.
Product multiply(const Context& context, const Sparse& a, const Sparse& b) {
  Product product;
  if (a.nnz == 0 || b.nnz == 0) return product;
  const cudaDataType type = arithmetic_type(a.type);
  const StagedSparse left(context, a, type);
  const StagedSparse right(context, b, type);
  product.offsets = allocate((a.rows + 1) * a.index_size());
  const SparseDescriptor of_a = describe(*left);
  const SparseDescriptor of_b = describe(*right);
  const SparseDescriptor of_c =
      describe({a.rows, b.columns, 0, product.offsets, nullptr, nullptr, type, a.base, a.is_wide});
  Owned<hipsparseSpGEMMDescr_t, hipsparseSpGEMM_destroyDescr> plan;
  check(hipsparseSpGEMM_createDescr(plan.place()));
  const Session handle(context, false);
  const Scalar one = constant(type, 1);
  const Scalar zero = constant(type, 0);
  const auto call = [&](auto stage, auto... rest) {
    check(stage(handle, operation(false), operation(false), one.bytes, of_a, of_b, zero.bytes, of_c, translate(type),
                HIPSPARSE_SPGEMM_DEFAULT, plan, rest...));
  };
  size_t bytes = 0;
  call(hipsparseSpGEMM_workEstimation, &bytes, nullptr);
  const Scratch first_buffer(context, bytes);
  call(hipsparseSpGEMM_workEstimation, &bytes, static_cast<void*>(first_buffer));
  call(hipsparseSpGEMM_compute, &bytes, nullptr);
  const Scratch second_buffer(context, bytes);
  call(hipsparseSpGEMM_compute, &bytes, static_cast<void*>(second_buffer));
  int64_t rows = 0;
  int64_t columns = 0;
  check(hipsparseSpMatGetSize(of_c, &rows, &columns, &product.nnz));
  if (product.nnz == 0) return product;
  product.indices = allocate(product.nnz * a.index_size());
  product.values = allocate(product.nnz * size_of(type));
  clear(context.stream, {product.values, type, product.nnz});
  check(hipsparseCsrSetPointers(of_c, product.offsets, product.indices, product.values));
  call(hipsparseSpGEMM_copy);
  check(cudaStreamSynchronize(context.stream));
  return product;
}

}  // namespace

int64_t count_products(const Context& context, const Sparse& a, const Sparse& b) {
  unsigned long long count = 0;
  const Scratch total(context, sizeof(count));
  check(cudaMemsetAsync(total, 0, sizeof(count), context.stream));
  add_product_count(context.stream, a, b, Untyped{total});
  copy_and_wait(context, &count, total, sizeof(count));
  return count;
}

std::shared_ptr<Product> find_product(const Context& context, const Sparse& a, const Sparse& b, bool, int64_t& nnz) {
  auto product = std::make_shared<Product>(multiply(context, a, b));
  nnz = product->nnz;
  return product;
}

void refresh_product(const Context& context, const std::shared_ptr<Product>& product, const Sparse& a,
                     const Sparse& b) {
  Product fresh = multiply(context, a, b);
  require(fresh.nnz == product->nnz, CUSPARSE_STATUS_INVALID_VALUE);
  *product = std::move(fresh);
}

void copy_pattern(const Context& context, const std::shared_ptr<Product>& product, const Sparse& c) {
  require(c.offsets != nullptr && (c.nnz == 0 || c.indices != nullptr), CUSPARSE_STATUS_INVALID_VALUE);
  if (c.nnz == 0) return clear_offsets(context.stream, c);
  check(cudaMemcpyAsync(c.offsets, product->offsets, c.offset_count() * c.index_size(), cudaMemcpyDefault,
                        context.stream));
  check(cudaMemcpyAsync(c.indices, product->indices, c.nnz * c.index_size(), cudaMemcpyDefault, context.stream));
}

void copy_values(const Context& context, const Scalar& alpha, const std::shared_ptr<Product>& product,
                 const Scalar& beta, const Sparse& c) {
  require(c.nnz == 0 || c.values != nullptr, CUSPARSE_STATUS_INVALID_VALUE);
  blend(context.stream, alpha, {product->values, arithmetic_type(c.type), c.nnz}, beta, c.entries());
}

void count_sum(const Context& context, const Sparse& a, const Sparse& b, const Sparse& c, int* nnz) {
  if (a.nnz == 0 && b.nnz == 0) {
    if (c.offsets != nullptr) clear_offsets(context.stream, c);
    return clear_count(context, nnz);
  }
  check(hipsparseXcsrgeam2Nnz(Session(context), a.rows, a.columns, describe_base(a.base), a.nnz, Untyped{a.offsets},
                              Untyped{a.indices}, describe_base(b.base), b.nnz, Untyped{b.offsets}, Untyped{b.indices},
                              describe_base(c.base), Untyped{c.offsets}, nnz, Scratch(context, 0)));
}

// rocSPARSE's sum takes no buffer.
void add(const Context& context, const Scalar& alpha, const Sparse& a, const Scalar& beta, const Sparse& b,
         const Sparse& c) {
  LOCKSTEP_CALL_TYPED(a.type, csrgeam2, Session(context), a.rows, a.columns, address_of(alpha), describe_base(a.base),
                      a.nnz, Untyped{a.values}, Untyped{a.offsets}, Untyped{a.indices}, address_of(beta),
                      describe_base(b.base), b.nnz, Untyped{b.values}, Untyped{b.offsets}, Untyped{b.indices},
                      describe_base(c.base), Untyped{c.values}, Untyped{c.offsets}, Untyped{c.indices},
                      Scratch(context, 0));
}

}  // namespace lockstep::detail::cusparse::backend
