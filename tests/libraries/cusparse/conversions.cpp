// Conversions between formats, and sorting.
#include <algorithm>

#include "operands.hpp"

namespace {

void check_dense_conversions(Library& library, const Matrix& matrix, const Variant& variant, cusparseFormat_t format,
                             cusparseOrder_t order) {
  INFO("type ", variant.type, ", format ", format, ", order ", order, ", entries ", matrix.entries.size());
  const SparseResult result(matrix, variant, format);
  const DenseMatrix dense(random_matrix(matrix.rows, matrix.columns, variant.type, 1), variant.type, order);
  OK(cusparseSparseToDense_bufferSize(library, result.expected, dense, {}, &library.bytes));
  OK(cusparseSparseToDense(library, result.expected, dense, {}, library.buffer()));
  REQUIRE(agree(dense.read(), matrix.elements()));

  const SparseMatrix sparse({matrix.rows, matrix.columns, {}}, variant, format);
  const auto set_pointers = format == csr   ? cusparseCsrSetPointers
                            : format == csc ? cusparseCscSetPointers
                                            : cusparseCooSetPointers;
  OK(set_pointers(sparse, result.got.offsets.data(), nullptr, nullptr));
  OK(cusparseDenseToSparse_bufferSize(library, dense, sparse, {}, &library.bytes));
  void* buffer = library.buffer();
  OK(cusparseDenseToSparse_analysis(library, dense, sparse, {}, buffer));
  int64_t rows = 0, columns = 0, nnz = -1;
  OK(cusparseSpMatGetSize(sparse, &rows, &columns, &nnz));
  REQUIRE(nnz == result.expected.nnz);
  OK(set_pointers(sparse, result.got.offsets.data(), result.got.indices.data(), result.got.values.data()));
  OK(cusparseDenseToSparse_convert(library, dense, sparse, {}, buffer));
  // NVIDIA's library does not sort long rows, so the entries are checked by converting them back.
  if (format != coo) CHECK(agree(result.got.offsets.read(), result.expected.offsets.read()));
  const DenseMatrix again({matrix.rows, matrix.columns, {}}, variant.type, order);
  OK(cusparseSparseToDense_bufferSize(library, result.got, again, {}, &library.bytes));
  OK(cusparseSparseToDense(library, result.got, again, {}, library.buffer()));
  CHECK(agree(again.read(), matrix.elements()));
}

void check_transposition(Library& library, const Matrix& matrix, const Variant& variant, cusparseAction_t action) {
  INFO("type ", variant.type, ", action ", action, ", entries ", matrix.entries.size());
  const SparseMatrix a(matrix, variant);
  const SparseResult result(matrix, variant, csc);
  const SparseMatrix& b = result.got;
  const auto call = [&](auto function, int rows, auto last) {
    return function(library, rows, matrix.columns, a.nnz, a.values.data(), a.offsets.data(), a.indices.data(),
                    b.values.data(), b.offsets.data(), b.indices.data(), variant.type, action, variant.base,
                    CUSPARSE_CSR2CSC_ALG1, last);
  };
  OK(call(cusparseCsr2cscEx2_bufferSize, matrix.rows, &library.bytes));
  void* buffer = library.buffer();
  INVALID(call(cusparseCsr2cscEx2, -1, buffer));
  if (action == CUSPARSE_ACTION_SYMBOLIC) result.expected.values.write(b.values.read());
  OK(call(cusparseCsr2cscEx2, matrix.rows, buffer));
  CHECK(result.is_right());
}

}  // namespace

TEST_CASE("sparse to dense and back") {
  for (const Variant& variant : variants) {
    Library library(variant);
    for (const cusparseFormat_t format : {csr, csc, coo}) {
      for (const cusparseOrder_t order : {by_column, by_row})
        check_dense_conversions(library, random_matrix(5, 7, variant.type), variant, format, order);
    }
    check_dense_conversions(library, {3, 4, {}}, variant, csr, by_column);
  }
  Library library;
  check_dense_conversions(library, random_matrix(5, 7, CUDA_R_16F), {CUDA_R_16F}, csr, by_row);
  INVALID(cusparseSparseToDense(library, SparseMatrix({3, 3, {}}), DenseMatrix({2, 3, {}}), {}, nullptr));
}

TEST_CASE("large conversions, which threads share") {
  Library library;
  for (const cusparseOrder_t order : {by_column, by_row})
    check_dense_conversions(library, random_matrix(210, 170, CUDA_R_32F, 0.03), {}, csr, order);
}

TEST_CASE("CSR to CSC and to COO, and the counts of a dense matrix") {
  for (Variant variant : variants) {
    variant.index_type = narrow;
    INFO("type ", variant.type);
    Library library(variant);
    const Matrix matrix = random_matrix(5, 7, variant.type);
    check_transposition(library, matrix, variant, CUSPARSE_ACTION_NUMERIC);
    check_transposition(library, matrix, variant, CUSPARSE_ACTION_SYMBOLIC);
    check_transposition(library, {3, 4, {}}, variant, CUSPARSE_ACTION_NUMERIC);

    for (const Matrix& converted : {matrix, Matrix{5, 7, {}}}) {
      const SparseResult compressed(converted, variant);
      const SparseResult coordinates(converted, variant, coo);
      const int nnz = compressed.got.nnz;
      OK(cusparseXcsr2coo(library, compressed.expected.offsets.data(), nnz, 5, coordinates.got.offsets.data(),
                          variant.base));
      OK(cusparseXcoo2csr(library, coordinates.got.offsets.data(), nnz, 5, compressed.got.offsets.data(),
                          variant.base));
      CHECK(agree(coordinates.got.offsets.read(), coordinates.expected.offsets.read()));
      CHECK(agree(compressed.got.offsets.read(), compressed.expected.offsets.read()));
    }

    const DenseMatrix dense(matrix, variant.type);
    for (const cusparseDirection_t direction : {CUSPARSE_DIRECTION_ROW, CUSPARSE_DIRECTION_COLUMN}) {
      const bool is_by_row = direction == CUSPARSE_DIRECTION_ROW;
      Numbers expected(is_by_row ? 5 : 7);
      const Array counts(expected, CUDA_R_32I);
      for (const Entry& entry : matrix.entries) expected[is_by_row ? entry.row : entry.column] += 1;
      const auto count = [&](int ld) {
        return TYPED(variant.type, nnz, library, direction, 5, 7, library.description, dense.values.data(), ld,
                     counts.data(), library.scalar(-1, CUDA_R_32I));
      };
      INVALID(count(4));
      OK(count(dense.ld));
      CHECK(library.last_scalar().real() == matrix.entries.size());
      CHECK(agree(counts.read(), expected));
    }
  }
  Library library;
  check_transposition(library, random_matrix(5, 7, CUDA_R_16F), {CUDA_R_16F}, CUSPARSE_ACTION_NUMERIC);
  INVALID(cusparseXcoo2csr(library, nullptr, -1, 3, nullptr, from_zero));
  CHECK(cusparseXcsr2coo(nullptr, nullptr, 0, 0, nullptr, from_zero) == CUSPARSE_STATUS_NOT_INITIALIZED);
}

TEST_CASE("sorting moves a permutation along with the indices") {
  for (const cusparseIndexBase_t base : {from_zero, from_one}) {
    const Variant variant{CUDA_R_32F, narrow, base};
    Library library(variant);
    const Matrix matrix = random_matrix(6, 9, CUDA_R_32F, 0.6);
    for (const cusparseFormat_t format : {csr, csc, coo}) {
      for (const bool is_by_column : {false, true}) {
        if (format != coo && is_by_column != (format == csc)) continue;
        INFO("base ", base, ", format ", format, ", by column ", is_by_column);
        const Matrix lines = matrix.applied(is_by_column ? transposed : plain);
        Matrix mixed = lines;
        std::shuffle(mixed.entries.begin(), mixed.entries.end(), std::mt19937(1));
        // A transposition groups the entries by line, and leaves each line mixed.
        if (format != coo) {
          for (Entry& entry : mixed.entries) std::swap(entry.row, entry.column);
          mixed = Matrix{lines.columns, lines.rows, mixed.entries}.applied(transposed);
        }
        const SparseMatrix a(mixed, variant, format == coo ? coo : csr);
        const Array order(std::vector<int>(a.nnz));
        int* first = a.offsets.data();
        int* second = a.indices.data();
        OK(cusparseCreateIdentityPermutation(library, a.nnz, order.data()));
        if (format == coo) {
          if (is_by_column) std::swap(first, second);
          OK(cusparseXcoosort_bufferSizeExt(library, 6, 9, a.nnz, first, second, &library.bytes));
          OK((is_by_column ? cusparseXcoosortByColumn : cusparseXcoosortByRow)(library, 6, 9, a.nnz, first, second,
                                                                               order.data(), library.buffer()));
        } else {
          OK((is_by_column ? cusparseXcscsort_bufferSizeExt : cusparseXcsrsort_bufferSizeExt)(
              library, 6, 9, a.nnz, first, second, &library.bytes));
          OK((is_by_column ? cusparseXcscsort : cusparseXcsrsort)(library, 6, 9, a.nnz, library.description, first,
                                                                  second, order.data(), library.buffer()));
        }
        Numbers moved;
        for (const Number source : order.read()) moved.push_back(mixed.entries.at(source.real()).value);
        a.values.write(moved);
        CHECK(a.holds(SparseMatrix(lines, variant, format == coo ? coo : csr)));
      }
    }
    INVALID(cusparseCreateIdentityPermutation(library, -1, nullptr));
  }
}
