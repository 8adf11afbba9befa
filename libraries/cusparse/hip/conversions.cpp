// Conversions between formats, and sorting, over hipSPARSE.
#include "hipsparse.hpp"

namespace lockstep::detail::cusparse::backend {
namespace {

// hipSPARSE's analysis of a dense matrix, which leaves the counts of its rows in a buffer.
class DenseAnalysis {
 public:
  DenseAnalysis(const Context& context, const Dense& a, const Sparse& b)
      : input_(context, a, arithmetic_type(a.type)),
        of_a_(describe(*input_)),
        of_b_(describe(without_entries(b))),
        handle_(context, false),
        buffer_(context, buffer_size()) {
    check(hipsparseDenseToSparse_analysis(handle_, of_a_, of_b_, algorithm, buffer_));
  }

  int64_t nnz() const {
    int64_t sizes[3] = {};
    check(hipsparseSpMatGetSize(of_b_, &sizes[0], &sizes[1], &sizes[2]));
    return sizes[2];
  }

  void convert(const Sparse& b) const {
    check(
        (b.is_coordinates ? hipsparseCooSetPointers : hipsparseCsrSetPointers)(of_b_, b.offsets, b.indices, b.values));
    check(hipsparseDenseToSparse_convert(handle_, of_a_, of_b_, algorithm, buffer_));
  }

 private:
  static constexpr hipsparseDenseToSparseAlg_t algorithm = HIPSPARSE_DENSETOSPARSE_ALG_DEFAULT;

  static Sparse without_entries(Sparse b) {
    b.nnz = 0;
    b.indices = b.values = nullptr;
    if (b.is_coordinates) b.offsets = nullptr;
    return b;
  }

  size_t buffer_size() const {
    size_t bytes = 0;
    check(hipsparseDenseToSparse_bufferSize(handle_, of_a_, of_b_, algorithm, &bytes));
    return bytes;
  }

  const Staged input_;
  const MatrixDescriptor of_a_;
  const SparseDescriptor of_b_;
  const Session handle_;
  const Scratch buffer_;
};

// rocSPARSE takes memory from HIP's pool to convert to COO. HIP 5 never returns from destroying a stream while that
// pool holds memory that has been freed.
void empty_pool(const Context& context) {
  if (HIP_VERSION_MAJOR > 5) return;
  int device = 0;
  hipMemPool_t pool = nullptr;
  check(cudaStreamSynchronize(context.stream));
  if (hipGetDevice(&device) != hipSuccess || hipDeviceGetDefaultMemPool(&pool, device) != hipSuccess) return;
  require(hipMemPoolTrimTo(pool, 0) == hipSuccess, CUSPARSE_STATUS_INTERNAL_ERROR);
}

}  // namespace

void to_dense(const Context& context, const Sparse& a, const Dense& b) {
  if (a.nnz == 0) return clear(context.stream, b);
  const cudaDataType type = arithmetic_type(a.type);
  const StagedSparse input(context, a, type);
  const Staged output(context, b, type, Staged::Use::output);
  const SparseDescriptor of_a = describe(*input);
  const MatrixDescriptor of_b = describe(*output);
  const Session handle(context);
  size_t bytes = 0;
  check(hipsparseSparseToDense_bufferSize(handle, of_a, of_b, HIPSPARSE_SPARSETODENSE_ALG_DEFAULT, &bytes));
  check(hipsparseSparseToDense(handle, of_a, of_b, HIPSPARSE_SPARSETODENSE_ALG_DEFAULT, Scratch(context, bytes)));
  output.write_back();
}

// hipSPARSE writes the offsets only with the entries.
int64_t count_entries(const Context& context, const Dense& a, const Sparse& b) {
  const int64_t nnz = a.is_empty() ? 0 : DenseAnalysis(context, a, b).nnz();
  if (nnz == 0 && !b.is_coordinates) clear_offsets(context.stream, b);
  return nnz;
}

void from_dense(const Context& context, const Dense& a, const Sparse& b) {
  const DenseAnalysis analysis(context, a, b);
  require(analysis.nnz() == b.nnz, CUSPARSE_STATUS_INVALID_VALUE);
  const StagedSparse output(context, b, arithmetic_type(b.type), Staged::Use::output);
  analysis.convert(*output);
  output.write_back();
  if (b.is_coordinates) empty_pool(context);
}

void count_by_row(const Context& context, const Dense& a, int* counts, int* total) {
  if (a.is_empty()) {
    clear(context.stream, {counts, CUDA_R_32I, a.rows});
    return clear_count(context, total);
  }
  const Dense stored = a.is_row_major() ? a.transposed() : a;
  LOCKSTEP_CALL_TYPED(a.type, nnz, Session(context),
                      a.is_row_major() ? HIPSPARSE_DIRECTION_COLUMN : HIPSPARSE_DIRECTION_ROW, stored.rows,
                      stored.columns, describe_base(0), Untyped{a.first}, std::max(stored.column_step, stored.rows),
                      counts, total);
}

void transpose(const Context& context, const Sparse& a, const Sparse& b, bool has_values) {
  if (a.nnz == 0) return clear_offsets(context.stream, b);
  const cudaDataType type = has_values ? arithmetic_type(a.type) : a.type;
  const StagedSparse input(context, a, type);
  const StagedSparse output(context, b, type, Staged::Use::output);
  const Session handle(context);
  const auto call = [&](auto function, auto last) {
    check(function(handle, a.rows, a.columns, a.nnz, (*input).values, Untyped{a.offsets}, Untyped{a.indices},
                   (*output).values, Untyped{b.offsets}, Untyped{b.indices}, translate(type),
                   has_values ? HIPSPARSE_ACTION_NUMERIC : HIPSPARSE_ACTION_SYMBOLIC, translate_base(a.base),
                   HIPSPARSE_CSR2CSC_ALG1, last));
  };
  size_t bytes = 0;
  call(hipsparseCsr2cscEx2_bufferSize, &bytes);
  call(hipsparseCsr2cscEx2, static_cast<void*>(Scratch(context, bytes)));
  output.write_back();
}

void convert_rows(const Context& context, const Sparse& a, const Sparse& b) {
  if (a.nnz == 0) return clear_offsets(context.stream, b);
  check((a.is_coordinates ? hipsparseXcoo2csr : hipsparseXcsr2coo)(Session(context), Untyped{a.offsets}, a.nnz, a.rows,
                                                                   Untyped{b.offsets}, translate_base(a.base)));
}

void make_identity(const Context& context, int count, int* permutation) {
  check(hipsparseCreateIdentityPermutation(Session(context), count, permutation));
}

void sort(const Context& context, const Sparse& a, int* permutation) {
  const Session handle(context);
  const Untyped offsets{a.offsets};
  const Untyped indices{a.indices};
  size_t bytes = 0;
  check((a.is_coordinates ? hipsparseXcoosort_bufferSizeExt : hipsparseXcsrsort_bufferSizeExt)(
      handle, a.rows, a.columns, a.nnz, offsets, indices, &bytes));
  const Scratch buffer(context, bytes);
  check(a.is_coordinates
            ? hipsparseXcoosortByRow(handle, a.rows, a.columns, a.nnz, offsets, indices, permutation, buffer)
            : hipsparseXcsrsort(handle, a.rows, a.columns, a.nnz, describe_base(a.base), offsets, indices, permutation,
                                buffer));
}

}  // namespace lockstep::detail::cusparse::backend
