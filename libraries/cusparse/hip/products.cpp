// The calls on sparse vectors, SpMV, SpMM and SDDMM over hipSPARSE.
#include "hipsparse.hpp"

namespace lockstep::detail::cusparse::backend {
namespace {

// A sparse and a dense vector in the type to compute in.
struct Vectors {
  Vectors(const Context& context, const SparseVector& sparse, const Dense& dense, cudaDataType type)
      : values(context, sparse.entries(), type), elements(context, dense, type), y(describe_vector(*elements)) {
    check(hipsparseCreateSpVec(x.place(), dense.rows, sparse.nnz, sparse.indices, (*values).first,
                               sparse.is_wide ? HIPSPARSE_INDEX_64I : HIPSPARSE_INDEX_32I, translate_base(sparse.base),
                               translate(type)));
  }

  const Staged values;
  const Staged elements;
  Owned<hipsparseSpVecDescr_t, hipsparseDestroySpVec> x;
  const VectorDescriptor y;
};

// rocSPARSE's answer where it needs no buffer.
size_t needed(size_t bytes) { return bytes <= 4 ? 0 : bytes; }

// `multiply` computes alpha * product + beta * output. Where `reads_output` is set, rocSPARSE multiplies the output by
// beta even if that is zero, which would keep a NaN.
template <class Multiply>
void run_product(const Context& context, const Scalar& alpha, const Scalar& beta, const Dense& output,
                 bool reads_output, const Multiply& multiply) {
  const cudaDataType type = arithmetic_type(alpha.type);
  if (output.type == type && !(reads_output && context.has_device_scalars)) {
    if (reads_output && is_known_zero(beta)) clear(context.stream, output);
    return multiply(Session(context), address_of(alpha), address_of(beta), output);
  }
  const Staged product(context, output, type, Staged::Use::output, true);
  clear(context.stream, *product);
  multiply(Session(context, false), address_of(constant(type, 1)), address_of(constant(type, 0)), *product);
  blend(context.stream, alpha, *product, beta, output);
}

}  // namespace

void axpby(const Context& context, const Scalar& alpha, const SparseVector& x, const Scalar& beta, const Dense& y) {
  if (x.nnz == 0) return scale(context.stream, beta, y);
  run_product(context, alpha, beta, y, true,
              [&](const Session& handle, Untyped factor, Untyped kept, const Dense& sum) {
                const Vectors vectors(context, x, sum, alpha.type);
                check(hipsparseAxpby(handle, factor, vectors.x, kept, vectors.y));
              });
}

void gather(const Context& context, const Dense& y, const SparseVector& x) {
  if (x.nnz == 0) return;
  const Vectors vectors(context, x, y, arithmetic_type(y.type));
  check(hipsparseGather(Session(context), vectors.y, vectors.x));
  vectors.values.write_back();
}

void scatter(const Context& context, const SparseVector& x, const Dense& y) {
  if (x.nnz == 0) return;
  const Vectors vectors(context, x, y, arithmetic_type(y.type));
  check(hipsparseScatter(Session(context), vectors.x, vectors.y));
  vectors.elements.write_back();
}

void rotate(const Context& context, const Scalar& c, const Scalar& s, const SparseVector& x, const Dense& y) {
  if (x.nnz == 0) return;
  const Vectors vectors(context, x, y, c.type);
  check(hipsparseRot(Session(context), address_of(c), address_of(s), vectors.x, vectors.y));
  vectors.values.write_back();
  vectors.elements.write_back();
}

void dot(const Context& context, bool conjugates, const SparseVector& x, const Dense& y, const Dense& result) {
  const cudaDataType type = arithmetic_type(result.type);
  const Staged sum(context, result, type, Staged::Use::output, !context.has_device_scalars);
  if (x.nnz == 0) {
    clear(context.stream, *sum);
  } else {
    const Vectors vectors(context, x, y, type);
    const Session handle(context, true);
    const hipsparseOperation_t op = conjugates ? HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE : operation(false);
    size_t bytes = 0;
    check(hipsparseSpVV_bufferSize(handle, op, vectors.x, vectors.y, (*sum).first, translate(type), &bytes));
    check(hipsparseSpVV(handle, op, vectors.x, vectors.y, (*sum).first, translate(type),
                        Scratch(context, needed(bytes))));
  }
  if (context.has_device_scalars) return sum.write_back();
  const Staged converted(context, *sum, result.type);
  copy_and_wait(context, result.first, (*converted).first, size_of(result.type));
}

void multiply_vector(const Context& context, const Scalar& alpha, const Sparse& a, const Dense& x, const Scalar& beta,
                     const Dense& y) {
  if (a.nnz == 0 || is_known_zero(alpha)) return scale(context.stream, beta, y);
  const cudaDataType type = arithmetic_type(alpha.type);
  const StagedSparse matrix(context, a, type);
  const Staged input(context, x, type);
  const SparseDescriptor of_a = describe(*matrix);
  const VectorDescriptor of_x = describe_vector(*input);
  // The descriptor lasts for one call, so these are the algorithms that need no analysis.
  const hipsparseSpMVAlg_t algorithm = a.is_coordinates ? HIPSPARSE_SPMV_ALG_DEFAULT : HIPSPARSE_SPMV_CSR_ALG2;
  const hipsparseOperation_t op = operation(a.is_transposed);
  run_product(
      context, alpha, beta, y, a.is_transposed || a.is_coordinates,
      [&](const Session& handle, Untyped factor, Untyped kept, const Dense& output) {
        const VectorDescriptor of_y = describe_vector(output);
        size_t bytes = 0;
        check(hipsparseSpMV_bufferSize(handle, op, factor, of_a, of_x, kept, of_y, translate(type), algorithm, &bytes));
        check(hipsparseSpMV(handle, op, factor, of_a, of_x, kept, of_y, translate(type), algorithm,
                            Scratch(context, needed(bytes))));
      });
}

void multiply_matrix(const Context& context, const Scalar& alpha, const Sparse& a, const Dense& b, const Scalar& beta,
                     const Dense& c) {
  if (a.nnz == 0 || is_known_zero(alpha)) return scale(context.stream, beta, c);
  const cudaDataType type = arithmetic_type(alpha.type);
  const StagedSparse matrix(context, a, type);
  const Staged input(context, b, type);
  const SparseDescriptor of_a = describe(*matrix);
  const hipsparseOperation_t op_a = operation(a.is_transposed);
  run_product(context, alpha, beta, c, a.is_transposed || a.is_coordinates,
              [&](const Session& handle, Untyped factor, Untyped kept, const Dense& output) {
                // ROCm 5 wants B and C in one order, and a matrix in the other order is a transpose.
                const bool turns = (*input).is_row_major() != output.is_row_major();
                const MatrixDescriptor of_b = describe(turns ? (*input).transposed() : *input, output.is_row_major());
                const MatrixDescriptor of_c = describe(output);
                const auto call = [&](auto function, auto last) {
                  check(function(handle, op_a, operation(turns), factor, of_a, of_b, kept, of_c, translate(type),
                                 HIPSPARSE_SPMM_ALG_DEFAULT, last));
                };
                size_t bytes = 0;
                call(hipsparseSpMM_bufferSize, &bytes);
                const Scratch buffer(context, needed(bytes));
                for (const auto stage : {hipsparseSpMM_preprocess, hipsparseSpMM})
                  call(stage, static_cast<void*>(buffer));
              });
}

void sample_product(const Context& context, const Scalar& alpha, const Dense& a, const Dense& b, const Scalar& beta,
                    const Sparse& c) {
  if (a.columns == 0 || is_known_zero(alpha)) return scale(context.stream, beta, c.entries());
  const cudaDataType type = alpha.type;
  const Staged left(context, a, type);
  const Staged right(context, b, type);
  const MatrixDescriptor of_a = describe(*left);
  const MatrixDescriptor of_b = describe(*right);
  run_product(context, alpha, beta, c.entries(), true,
              [&](const Session& handle, Untyped factor, Untyped kept, const Dense& output) {
                Sparse sampled = c;
                sampled.values = output.first;
                const SparseDescriptor of_c = describe(sampled);
                const auto call = [&](auto function, auto last) {
                  check(function(handle, operation(false), operation(false), factor, of_a, of_b, kept, of_c,
                                 translate(type), HIPSPARSE_SDDMM_ALG_DEFAULT, last));
                };
                size_t bytes = 0;
                call(hipsparseSDDMM_bufferSize, &bytes);
                const Scratch buffer(context, needed(bytes));
                for (const auto stage : {hipsparseSDDMM_preprocess, hipsparseSDDMM})
                  call(stage, static_cast<void*>(buffer));
              });
}

}  // namespace lockstep::detail::cusparse::backend
