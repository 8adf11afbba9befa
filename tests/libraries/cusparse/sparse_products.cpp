// Products and sums of two sparse matrices.
#include "operands.hpp"

namespace {

// It has an entry wherever a product falls, even if the products cancel.
Matrix sparse_product(Number alpha, const Matrix& a, const Matrix& b) {
  const Numbers all = multiply_add(alpha, a, b.elements(), 0, Numbers(a.rows * b.columns));
  std::vector<bool> is_entry(all.size());
  for (const Entry& left : a.entries) {
    for (const Entry& right : b.entries) {
      if (left.column == right.row) is_entry[left.row * b.columns + right.column] = true;
    }
  }
  Matrix result{a.rows, b.columns, {}};
  for (int at = 0; at < a.rows * b.columns; ++at) {
    if (is_entry[at]) result.entries.push_back({at / b.columns, at % b.columns, all[at]});
  }
  return result;
}

// The operands of SpGEMM. C has no entries until `receive` gives it the result's arrays.
struct Multiplication {
  Multiplication(const Variant& variant, double density)
      : library(variant),
        a(random_matrix(7, 9, variant.type, density), variant),
        b(random_matrix(9, 8, variant.type), variant),
        c({7, 8, {}}, variant),
        result(sparse_product(2, a.stored, b.stored), variant),
        alpha(library.scalar(2, variant.type)),
        beta(library.scalar(0, variant.type)) {
    OK(cusparseSpGEMM_createDescr(&plan));
  }
  ~Multiplication() { cusparseSpGEMM_destroyDescr(plan); }

  // Calls a stage for its buffer's size, and again with the buffer.
  template <class Stage>
  void run(const Stage& stage) {
    OK(stage(nullptr));
    OK(stage(library.buffer()));
  }

  void receive() const {
    int64_t rows = 0, columns = 0, nnz = -1;
    OK(cusparseSpMatGetSize(c, &rows, &columns, &nnz));
    REQUIRE((rows == 7 && columns == 8 && nnz == result.expected.nnz));
    OK(cusparseCsrSetPointers(c, result.got.offsets.data(), result.got.indices.data(), result.got.values.data()));
  }

  Library library;
  const SparseMatrix a;
  const SparseMatrix b;
  const SparseMatrix c;
  const SparseResult result;
  const void* alpha;
  const void* beta;
  cusparseSpGEMMDescr_t plan = nullptr;
};

void check_spgemm(const Variant& variant, cusparseSpGEMMAlg_t algorithm, double density = 0.3) {
  INFO("type ", variant.type, ", algorithm ", algorithm, ", density ", density);
  Multiplication m(variant, density);
  const auto call = [&](auto function, auto... rest) {
    return function(m.library, plain, plain, m.alpha, m.a, m.b, m.beta, m.c, variant.type, algorithm, m.plan, rest...);
  };
  size_t* bytes = &m.library.bytes;
  m.run([&](void* buffer) { return call(cusparseSpGEMM_workEstimation, bytes, buffer); });
  int64_t count = -1;
  OK(cusparseSpGEMM_getNumProducts(m.plan, &count));
  const std::vector<int> offsets = m.b.stored.offsets(0);
  for (const Entry& entry : m.a.stored.entries) count -= offsets[entry.column + 1] - offsets[entry.column];
  CHECK(count == 0);
  if (algorithm == CUSPARSE_SPGEMM_DEFAULT) {
    OK(call(cusparseSpGEMM_compute, bytes, nullptr));
  } else {
    size_t compute_bytes = 0;
    m.run([&](void* buffer) { return call(cusparseSpGEMM_estimateMemory, 0.5F, bytes, buffer, &compute_bytes); });
    *bytes = compute_bytes;
  }
  OK(call(cusparseSpGEMM_compute, bytes, m.library.buffer()));
  m.receive();
  OK(call(cusparseSpGEMM_copy));
  CHECK(m.result.is_right());
}

}  // namespace

TEST_CASE("SpGEMM") {
  for (const Variant& variant : variants) check_spgemm(variant, CUSPARSE_SPGEMM_DEFAULT);
  check_spgemm({CUDA_R_16F}, CUSPARSE_SPGEMM_DEFAULT);
  check_spgemm({}, CUSPARSE_SPGEMM_ALG3);
  check_spgemm({}, CUSPARSE_SPGEMM_DEFAULT, 0);
}

TEST_CASE("SpGEMMreuse computes again with new values") {
  Multiplication m({}, 0.3);
  const cusparseSpGEMMAlg_t algorithm = CUSPARSE_SPGEMM_DEFAULT;
  const auto call = [&](auto function, auto... rest) {
    return function(m.library, plain, plain, m.a, m.b, m.c, algorithm, m.plan, rest...);
  };
  m.run([&](void* buffer) { return call(cusparseSpGEMMreuse_workEstimation, &m.library.bytes, buffer); });
  size_t bytes[3] = {};
  void* buffers[3] = {};
  for (const bool has_buffers : {false, true}) {
    for (int i = 0; has_buffers && i < 3; ++i) {
      m.library.bytes = bytes[i];
      buffers[i] = m.library.buffer();
    }
    OK(call(cusparseSpGEMMreuse_nnz, &bytes[0], buffers[0], &bytes[1], buffers[1], &bytes[2], buffers[2]));
  }
  m.receive();
  m.run([&](void* buffer) { return call(cusparseSpGEMMreuse_copy, &m.library.bytes, buffer); });
  const auto compute = [&](const void* beta) {
    OK(cusparseSpGEMMreuse_compute(m.library, plain, plain, m.alpha, m.a, m.b, beta, m.c, CUDA_R_32F, algorithm,
                                   m.plan));
  };
  compute(m.beta);
  CHECK(m.result.is_right());
  const Matrix changed = with_other_values(m.a.stored, CUDA_R_32F);
  m.a.values.write(changed.values());
  compute(m.library.scalar(3, CUDA_R_32F));
  Numbers expected = sparse_product(2, changed, m.b.stored).values();
  for (size_t i = 0; i < expected.size(); ++i) expected[i] += 3.0 * m.result.expected.stored.entries[i].value;
  CHECK(agree(m.result.got.values.read(), expected));
}

TEST_CASE("SpGEMM refuses bad arguments") {
  const SparseMatrix a(random_matrix(3, 3, CUDA_R_32F, 1));
  Multiplication m({}, 0.3);
  const auto spgemm = [&](cusparseOperation_t op, cusparseSpMatDescr_t left) {
    return cusparseSpGEMM_workEstimation(m.library, op, plain, m.alpha, left, a, m.alpha, a, CUDA_R_32F, {}, m.plan,
                                         &m.library.bytes, nullptr);
  };
  UNSUPPORTED(spgemm(transposed, a));
  UNSUPPORTED(spgemm(plain, SparseMatrix(a.stored, {}, coo)));
  INVALID(spgemm(plain, m.a));
}

TEST_CASE("csrgeam2") {
  for (Variant variant : variants) {
    variant.index_type = narrow;
    const cudaDataType type = variant.type;
    INFO("type ", type);
    Library library(variant);
    const SparseMatrix a(random_matrix(6, 7, type), variant);
    const SparseMatrix b(random_matrix(6, 7, type, type == CUDA_R_64F ? 0 : 0.4), variant);
    const Numbers left = a.stored.elements();
    const Numbers right = b.stored.elements();
    const Number scale = factor(type, 2, 1);
    Matrix sum{6, 7, {}};
    for (int at = 0; at < 42; ++at) {
      if (left[at] != 0.0 || right[at] != 0.0) sum.entries.push_back({at / 7, at % 7, scale * left[at] - right[at]});
    }
    const SparseResult result(sum, variant);
    const SparseMatrix& c = result.got;
    const Address alpha = library.scalar(scale, type);
    const Address beta = library.scalar(-1, type);
    cusparseMatDescr_t all = library.description;
    OK(TYPED(type, csrgeam2_bufferSizeExt, library, 6, 7, alpha, all, a.nnz, a.values.data(), a.offsets.data(),
             a.indices.data(), beta, all, b.nnz, b.values.data(), b.offsets.data(), b.indices.data(), all,
             c.values.data(), c.offsets.data(), c.indices.data(), &library.bytes));
    void* buffer = library.buffer();
    const auto count = [&](int rows) {
      return cusparseXcsrgeam2Nnz(library, rows, 7, all, a.nnz, a.offsets.data(), a.indices.data(), all, b.nnz,
                                  b.offsets.data(), b.indices.data(), all, c.offsets.data(),
                                  library.scalar(-1, CUDA_R_32I), buffer);
    };
    INVALID(count(-1));
    OK(count(6));
    REQUIRE(library.last_scalar().real() == c.nnz);
    OK(TYPED(type, csrgeam2, library, 6, 7, alpha, all, a.nnz, a.values.data(), a.offsets.data(), a.indices.data(),
             beta, all, b.nnz, b.values.data(), b.offsets.data(), b.indices.data(), all, c.values.data(),
             c.offsets.data(), c.indices.data(), buffer));
    CHECK(result.is_right());
    OK(cusparseSetMatType(all, CUSPARSE_MATRIX_TYPE_SYMMETRIC));
    CHECK(count(6) == CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED);
  }
}
