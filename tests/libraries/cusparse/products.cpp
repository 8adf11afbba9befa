// Sparse vectors, SpMV, SpMM and SDDMM.
#include <limits>

#include "operands.hpp"

namespace {

// The types of a product: its sparse input is of the variant's type.
struct Types {
  cudaDataType input;
  cudaDataType output;
  cudaDataType compute;
};

Types all_of(cudaDataType type) { return {type, type, type}; }

void check_spmv(Library& library, const Matrix& matrix, const Variant& variant, cusparseFormat_t format,
                cusparseOperation_t op, const Types& types, double beta_value = -1) {
  INFO("type ", variant.type, " to ", types.output, ", format ", format, ", op ", op, ", rows ", matrix.rows);
  const Matrix applied = matrix.applied(op);
  const Numbers input = random_numbers(applied.columns, types.input);
  const Numbers before = beta_value == 0 ? Numbers(applied.rows, std::numeric_limits<double>::quiet_NaN())
                                         : random_numbers(applied.rows, types.output);
  const SparseMatrix a(matrix, variant, format);
  const DenseVector x(input, types.input);
  const DenseVector y(before, types.output);
  const Number scale = factor(types.compute, 2, 1);
  const void* alpha = library.scalar(scale, types.compute);
  const void* beta = library.scalar(beta_value, types.compute);
  const cusparseSpMVAlg_t algorithm = CUSPARSE_SPMV_ALG_DEFAULT;
  OK(cusparseSpMV_bufferSize(library, op, alpha, a, x, beta, y, types.compute, algorithm, &library.bytes));
  void* buffer = library.buffer();
  if (a.nnz > 0) OK(cusparseSpMV_preprocess(library, op, alpha, a, x, beta, y, types.compute, algorithm, buffer));
  OK(cusparseSpMV(library, op, alpha, a, x, beta, y, types.compute, algorithm, buffer));
  CHECK(agree(y.values.read(), multiply_add(scale, applied, input, beta_value, before)));
}

struct Layout {
  cusparseOperation_t op_a;
  cusparseOperation_t op_b;
  cusparseOrder_t input_order;
  cusparseOrder_t other_order;
};

std::vector<Layout> layouts_for(cudaDataType type) {
  const cusparseOperation_t last = operations_for(type).back();
  return {{plain, plain, by_column, by_column},
          {plain, last, by_row, by_row},
          {transposed, plain, by_row, by_column},
          {last, transposed, by_column, by_row}};
}

void run_spmm(Library& library, const Layout& layout, const void* alpha, cusparseSpMatDescr_t a, cusparseDnMatDescr_t b,
              const void* beta, cusparseDnMatDescr_t c, cudaDataType type) {
  const cusparseSpMMAlg_t algorithm = CUSPARSE_SPMM_ALG_DEFAULT;
  OK(cusparseSpMM_bufferSize(library, layout.op_a, layout.op_b, alpha, a, b, beta, c, type, algorithm, &library.bytes));
  void* buffer = library.buffer();
  OK(cusparseSpMM_preprocess(library, layout.op_a, layout.op_b, alpha, a, b, beta, c, type, algorithm, buffer));
  OK(cusparseSpMM(library, layout.op_a, layout.op_b, alpha, a, b, beta, c, type, algorithm, buffer));
}

void check_spmm(Library& library, const Matrix& matrix, int columns, const Variant& variant, cusparseFormat_t format,
                const Layout& layout, const Types& types) {
  INFO("type ", variant.type, " to ", types.output, ", format ", format, ", ops ", layout.op_a, " ", layout.op_b);
  const Matrix applied = matrix.applied(layout.op_a);
  const Matrix input = random_matrix(applied.columns, columns, types.input, 1);
  const Matrix before = random_matrix(applied.rows, columns, types.output, 1);
  const SparseMatrix a(matrix, variant, format);
  const DenseMatrix b(input, types.input, layout.input_order, layout.op_b);
  const DenseMatrix c(before, types.output, layout.other_order);
  const Number beta = factor(types.compute, -1, 2);
  run_spmm(library, layout, library.scalar(2, types.compute), a, b, library.scalar(beta, types.compute), c,
           types.compute);
  CHECK(agree(c.read(), multiply_add(2, applied, input.elements(), beta, before.elements())));
}

void run_sddmm(Library& library, const Layout& layout, cusparseDnMatDescr_t a, cusparseDnMatDescr_t b,
               cusparseSpMatDescr_t c, cudaDataType type) {
  const void* alpha = library.scalar(2, type);
  const void* beta = library.scalar(-1, type);
  const cusparseSDDMMAlg_t algorithm = CUSPARSE_SDDMM_ALG_DEFAULT;
  OK(cusparseSDDMM_bufferSize(library, layout.op_a, layout.op_b, alpha, a, b, beta, c, type, algorithm,
                              &library.bytes));
  void* buffer = library.buffer();
  OK(cusparseSDDMM_preprocess(library, layout.op_a, layout.op_b, alpha, a, b, beta, c, type, algorithm, buffer));
  OK(cusparseSDDMM(library, layout.op_a, layout.op_b, alpha, a, b, beta, c, type, algorithm, buffer));
}

// What run_sddmm makes of the values of `c`.
Numbers sampled(const Matrix& a, const Matrix& b, const Matrix& c) {
  const Numbers all = multiply_add(2, a, b.elements(), -1, c.elements());
  Numbers result;
  for (const Entry& entry : c.entries) result.push_back(all[entry.row * c.columns + entry.column]);
  return result;
}

void check_sddmm(Library& library, const Variant& variant, const Layout& layout, const Types& types) {
  INFO("type ", types.input, " to ", variant.type, ", ops ", layout.op_a, " ", layout.op_b);
  const Matrix left = random_matrix(5, 19, types.input, 1);
  const Matrix right = random_matrix(19, 6, types.input, 1);
  const SparseMatrix c(random_matrix(5, 6, variant.type), variant);
  const DenseMatrix a(left, types.input, layout.input_order, layout.op_a);
  const DenseMatrix b(right, types.input, layout.other_order, layout.op_b);
  run_sddmm(library, layout, a, b, c, types.compute);
  CHECK(agree(c.values.read(), sampled(left, right, c.stored)));
}

Numbers joined(Numbers first, const Numbers& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// Two matrices of one shape as a batch, row by row.
struct DenseBatch {
  DenseBatch(const Matrix& first, const Matrix& second)
      : values(joined(first.elements(), second.elements()), CUDA_R_32F) {
    OK(cusparseCreateDnMat(&descriptor, first.rows, first.columns, first.columns, values.data(), CUDA_R_32F, by_row));
    OK(cusparseDnMatSetStridedBatch(descriptor, 2, first.rows * first.columns));
  }
  ~DenseBatch() { cusparseDestroyDnMat(descriptor); }

  const Array values;
  cusparseDnMatDescr_t descriptor = nullptr;
};

}  // namespace

TEST_CASE("calls on a sparse vector touch the elements that it selects") {
  std::vector<Variant> all(std::begin(variants), std::end(variants));
  all.push_back({CUDA_R_16F});
  for (const Variant& variant : all) {
    INFO("type ", variant.type);
    const cudaDataType compute = variant.type == CUDA_R_16F ? CUDA_R_32F : variant.type;
    Library library(variant);
    const std::vector<int> selected{5, 0, 3};
    Numbers sparse = random_numbers(3, variant.type);
    Numbers dense = random_numbers(7, variant.type);
    const Array indices({5 + variant.base, variant.base, 3 + variant.base}, variant.index_type);
    const Array values(sparse, variant.type);
    const DenseVector y(dense, variant.type);
    cusparseSpVecDescr_t x = nullptr;
    OK(cusparseCreateSpVec(&x, 7, 3, indices.data(), values.data(), variant.index_type, variant.base, variant.type));

    for (const cusparseOperation_t op : operations_for(variant.type)) {
      if (op == transposed) continue;
      void* result = library.scalar(0, compute);
      OK(cusparseSpVV_bufferSize(library, op, x, y, result, compute, &library.bytes));
      OK(cusparseSpVV(library, op, x, y, result, compute, library.buffer()));
      Number sum = 0;
      for (int i = 0; i < 3; ++i) sum += (op == adjoint ? std::conj(sparse[i]) : sparse[i]) * dense[selected[i]];
      CHECK(library.last_scalar() == sum);
    }

    const Number first = factor(compute, 2, 1);
    const Number second = factor(compute, -3, 2);
    OK(cusparseAxpby(library, library.scalar(first, compute), x, library.scalar(second, compute), y));
    for (Number& element : dense) element *= second;
    for (int i = 0; i < 3; ++i) dense[selected[i]] += first * sparse[i];
    CHECK(agree(y.values.read(), dense));

    OK(cusparseRot(library, library.scalar(first, compute), library.scalar(second, compute), x, y));
    for (int i = 0; i < 3; ++i) {
      const Number of_y = dense[selected[i]];
      dense[selected[i]] = first * of_y - second * sparse[i];
      sparse[i] = first * sparse[i] + second * of_y;
    }
    CHECK((agree(y.values.read(), dense) && agree(values.read(), sparse)));

    OK(cusparseGather(library, y, x));
    CHECK(agree(values.read(), {dense[5], dense[0], dense[3]}));
    y.values.write(Numbers(7, 1));
    OK(cusparseScatter(library, x, y));
    CHECK(agree(y.values.read(), {dense[0], 1, 1, dense[3], 1, dense[5], 1}));

    INVALID(cusparseGather(library, DenseVector(Numbers(6), variant.type), x));
    INVALID(cusparseSpVV_bufferSize(library, transposed, x, y, &sparse, compute, &library.bytes));
    UNSUPPORTED(cusparseAxpby(library, &first, x, &second, DenseVector(Numbers(7), CUDA_R_16BF)));
    OK(cusparseDestroySpVec(x));
  }
}

TEST_CASE("SpMV") {
  for (const Variant& variant : variants) {
    Library library(variant);
    const Types types = all_of(variant.type);
    for (const cusparseFormat_t format : {csr, csc, coo}) {
      for (const cusparseOperation_t op : operations_for(variant.type))
        check_spmv(library, random_matrix(9, 14, variant.type), variant, format, op, types, op == plain ? -1 : 0);
    }
    check_spmv(library, random_matrix(9, 14, variant.type), variant, csr, plain, types, 0);
    for (const int columns : {0, 3}) check_spmv(library, {3, columns, {}}, variant, csr, plain, types);
  }
}

TEST_CASE("SpMM") {
  for (const Variant& variant : variants) {
    Library library(variant);
    for (const cusparseFormat_t format : {csr, csc, coo}) {
      for (const Layout& layout : layouts_for(variant.type))
        check_spmm(library, random_matrix(6, 9, variant.type), 3, variant, format, layout, all_of(variant.type));
    }
  }
  Library library;
  const Layout layout = layouts_for(CUDA_R_32F)[0];
  check_spmm(library, {3, 4, {}}, 2, {}, csr, layout, all_of(CUDA_R_32F));
  check_spmm(library, random_matrix(3, 4, CUDA_R_32F), 1, {}, csr, layout, all_of(CUDA_R_32F));
}

TEST_CASE("SDDMM") {
  for (const Variant& variant : variants) {
    Library library(variant);
    // It has no conjugate transpose.
    for (const Layout& layout : layouts_for(CUDA_R_32F)) check_sddmm(library, variant, layout, all_of(variant.type));
  }
}

TEST_CASE("products of mixed types") {
  Library library;
  const Layout layout = layouts_for(CUDA_R_32F)[0];
  const std::pair<cudaDataType, Types> mixtures[] = {
      {CUDA_R_16F, {CUDA_R_16F, CUDA_R_16F, CUDA_R_32F}},    {CUDA_R_16F, {CUDA_R_16F, CUDA_R_32F, CUDA_R_32F}},
      {CUDA_R_16BF, {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F}}, {CUDA_R_8I, {CUDA_R_8I, CUDA_R_32I, CUDA_R_32I}},
      {CUDA_R_8I, {CUDA_R_8I, CUDA_R_32F, CUDA_R_32F}},      {CUDA_R_32F, all_of(CUDA_C_32F)},
      {CUDA_C_16F, {CUDA_C_16F, CUDA_C_16F, CUDA_C_32F}}};
  for (const auto& [type, types] : mixtures) {
    check_spmv(library, random_matrix(6, 8, type), {type}, csr, plain, types);
    check_spmm(library, random_matrix(6, 8, type), 4, {type}, csr, layout, types);
  }
  check_spmv(library, random_matrix(6, 8, CUDA_R_32F), {}, csr, plain, all_of(CUDA_R_64F));
  for (const cudaDataType type : {CUDA_R_16F, CUDA_R_32F})
    check_sddmm(library, {type}, layout, {CUDA_R_16F, type, CUDA_R_32F});
}

TEST_CASE("large products, which threads share") {
  Library library;
  Matrix matrix{3000, 2000, {}};
  for (int row = 0; row < matrix.rows; ++row) {
    // One row is full, and the others have up to 50 entries.
    for (int column = row % 40; column < matrix.columns; column += row == 40 ? 1 : 40 + row % 50)
      matrix.entries.push_back({row, column, (row + column) % 7 - 3});
  }
  check_spmv(library, matrix, {}, coo, plain, all_of(CUDA_R_32F));
  check_spmv(library, matrix, {}, csr, transposed, all_of(CUDA_R_32F));
  check_spmm(library, random_matrix(40, 20, CUDA_R_32F), 300, {}, csr, layouts_for(CUDA_R_32F)[3], all_of(CUDA_R_32F));
}

TEST_CASE("strided batches") {
  Library library;
  const Layout layout{plain, plain, by_row, by_row};
  const auto full = [](int rows, int columns) { return random_matrix(rows, columns, CUDA_R_32F, 1); };
  const Matrix pattern = random_matrix(4, 5, CUDA_R_32F);
  const Matrix sparse[] = {pattern, with_other_values(pattern, CUDA_R_32F)};
  const Matrix b[] = {full(5, 3), full(5, 3)};
  const Matrix c[] = {full(4, 3), full(4, 3)};
  Matrix both = sparse[0];
  both.entries.insert(both.entries.end(), sparse[1].entries.begin(), sparse[1].entries.end());
  const Array rows(both.indices(&Entry::row, 0));
  const Array columns(both.indices(&Entry::column, 0));
  const Array values(both.values(), CUDA_R_32F);
  for (const cusparseFormat_t format : {coo, csr}) {
    const SparseMatrix a(sparse[0], {}, format);
    if (format == coo) {
      OK(cusparseCooSetPointers(a, rows.data(), columns.data(), values.data()));
      OK(cusparseCooSetStridedBatch(a, 2, a.nnz));
    } else {
      OK(cusparseCsrSetPointers(a, a.offsets.data(), columns.data(), values.data()));
      OK(cusparseCsrSetStridedBatch(a, 2, 0, a.nnz));
    }
    const DenseBatch input(b[0], b[1]);
    const DenseBatch output(c[0], c[1]);
    run_spmm(library, layout, library.scalar(2, CUDA_R_32F), a, input.descriptor, library.scalar(1, CUDA_R_32F),
             output.descriptor, CUDA_R_32F);
    CHECK(agree(output.values.read(), joined(multiply_add(2, sparse[0], b[0].elements(), 1, c[0].elements()),
                                             multiply_add(2, sparse[1], b[1].elements(), 1, c[1].elements()))));
    if (format == coo) continue;
    const Matrix right[] = {full(3, 5), full(3, 5)};
    run_sddmm(library, layout, DenseBatch(c[0], c[1]).descriptor, DenseBatch(right[0], right[1]).descriptor, a,
              CUDA_R_32F);
    CHECK(agree(values.read(), joined(sampled(c[0], right[0], sparse[0]), sampled(c[1], right[1], sparse[1]))));
  }
}

TEST_CASE("products refuse bad arguments") {
  Library library;
  const Matrix square = random_matrix(3, 3, CUDA_R_32F, 1);
  const SparseMatrix a(square);
  const SparseMatrix coordinates(square, {}, coo);
  const DenseVector x(Numbers(3));
  const DenseMatrix b(square);
  const DenseMatrix small(random_matrix(2, 3, CUDA_R_32F, 1));
  const float one = 1;
  size_t bytes = 0;
  const auto spmv = [&](cusparseOperation_t op, cusparseDnVecDescr_t y, cusparseSpMVAlg_t algorithm = {}) {
    return cusparseSpMV_bufferSize(library, op, &one, a, x, &one, y, CUDA_R_32F, algorithm, &bytes);
  };
  INVALID(spmv(plain, DenseVector(Numbers(2))));
  INVALID(spmv(adjoint, x));
  INVALID(spmv(plain, x, CUSPARSE_SPMV_COO_ALG1));
  UNSUPPORTED(spmv(plain, DenseVector(Numbers(3), CUDA_R_64F)));
  INVALID(cusparseSpMV(nullptr, plain, &one, a, x, &one, x, CUDA_R_32F, {}, nullptr));
  INVALID(cusparseSpMV(library, plain, nullptr, a, x, &one, x, CUDA_R_32F, {}, nullptr));
  INVALID(cusparseSpMM_bufferSize(library, plain, plain, &one, a, small, &one, b, CUDA_R_32F, {}, &bytes));
  INVALID(cusparseSpMM_bufferSize(library, plain, plain, &one, coordinates, b, &one, b, CUDA_R_32F,
                                  CUSPARSE_SPMM_CSR_ALG1, &bytes));
  UNSUPPORTED(cusparseSpMM_bufferSize(library, transposed, plain, &one, a, b, &one, b, CUDA_R_32F,
                                      CUSPARSE_SPMM_CSR_ALG3, &bytes));
  INVALID(cusparseSDDMM_bufferSize(library, plain, plain, &one, small, b, &one, a, CUDA_R_32F, {}, &bytes));
  UNSUPPORTED(cusparseSDDMM_bufferSize(library, plain, plain, &one, b, b, &one, coordinates, CUDA_R_32F, {}, &bytes));
}
