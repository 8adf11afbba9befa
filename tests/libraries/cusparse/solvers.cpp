// Triangular and banded systems, and incomplete factorizations. A solution is checked by making the system from it.
#include <algorithm>

#include "operands.hpp"

namespace {

// It has entries on both sides of a strong diagonal.
Matrix dominant_matrix(int size, cudaDataType type) {
  Matrix result{size, size, {}};
  for (const Entry& entry : random_matrix(size, size, type, 1).entries) {
    if (entry.row == entry.column) {
      result.entries.push_back({entry.row, entry.row, 16.0 + entry.value});
    } else if (random_number() > 0) {
      result.entries.push_back(entry);
    }
  }
  return result;
}

struct Side {
  cusparseFillMode_t fill_mode = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal_type = CUSPARSE_DIAG_TYPE_NON_UNIT;

  void set_in(cusparseSpMatDescr_t matrix) {
    OK(cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_FILL_MODE, &fill_mode, sizeof(fill_mode)));
    OK(cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal_type, sizeof(diagonal_type)));
  }

  Matrix of(const Matrix& matrix) const {
    Matrix result{matrix.rows, matrix.rows, {}};
    for (Entry entry : matrix.entries) {
      if (entry.row == entry.column && diagonal_type == CUSPARSE_DIAG_TYPE_UNIT) entry.value = 1;
      if (fill_mode == CUSPARSE_FILL_MODE_LOWER ? entry.column <= entry.row : entry.column >= entry.row)
        result.entries.push_back(entry);
    }
    return result;
  }
};

// The four kinds of triangle in turn.
Side side_number(int number) {
  return {number % 2 == 0 ? CUSPARSE_FILL_MODE_LOWER : CUSPARSE_FILL_MODE_UPPER,
          number / 2 % 2 == 0 ? CUSPARSE_DIAG_TYPE_NON_UNIT : CUSPARSE_DIAG_TYPE_UNIT};
}

// With an alpha of 2, `solution` solves the system that has this on its right.
Numbers right_side(const Matrix& a, const Numbers& solution) { return multiply_add(0.5, a, solution, 0, solution); }

Matrix from_rows(int rows, const Numbers& elements) {
  const int columns = elements.size() / rows;
  Matrix result{rows, columns, {}};
  for (int at = 0; at < rows * columns; ++at) result.entries.push_back({at / columns, at % columns, elements[at]});
  return result;
}

// Calls `solve` with the matrix as it was analysed, and after each kind of update.
template <class Update, class Solve>
void solve_with_updates(const SparseMatrix& a, cudaDataType type, const Update& update, const Solve& solve) {
  Matrix matrix = a.stored;
  a.values.write(Numbers(a.nnz, 5));
  solve(matrix);
  for (Entry& entry : matrix.entries) entry.value *= -2;
  const Array values(matrix.values(), type);
  OK(update(values.data(), 0));
  solve(matrix);
  Numbers pivots;
  for (Entry& entry : matrix.entries) {
    if (entry.row == entry.column) pivots.push_back(entry.value = 20 + entry.row);
  }
  const Array diagonal(pivots, type);
  OK(update(diagonal.data(), 1));
  solve(matrix);
}

void check_spsv(Library& library, const Matrix& matrix, const Variant& variant, cusparseFormat_t format,
                cusparseOperation_t op, Side side, bool updates = false) {
  INFO("type ", variant.type, ", format ", format, ", op ", op, ", side ", side.fill_mode, " ", side.diagonal_type);
  const cudaDataType type = variant.type;
  const SparseMatrix a(matrix, variant, format);
  side.set_in(a);
  const Numbers solution = random_numbers(matrix.rows, type);
  const DenseVector x(Numbers(matrix.rows), type);
  const DenseVector separate(Numbers(matrix.rows), type);
  const DenseVector& y = format == coo ? x : separate;
  const void* alpha = library.scalar(2, type);
  cusparseSpSVDescr_t plan = nullptr;
  OK(cusparseSpSV_createDescr(&plan));
  OK(cusparseSpSV_bufferSize(library, op, alpha, a, x, y, type, {}, plan, &library.bytes));
  OK(cusparseSpSV_analysis(library, op, alpha, a, x, y, type, {}, plan, library.buffer()));
  const auto solve = [&](const Matrix& current) {
    x.values.write(right_side(side.of(current).applied(op), solution));
    OK(cusparseSpSV_solve(library, op, alpha, a, x, y, type, {}, plan));
    CHECK(agree(y.values.read(), solution));
  };
  const auto update = [&](void* values, int part) {
    return cusparseSpSV_updateMatrix(library, plan, values, static_cast<cusparseSpSVUpdate_t>(part));
  };
  updates ? solve_with_updates(a, type, update, solve) : solve(matrix);
  OK(cusparseSpSV_destroyDescr(plan));
}

// `number` chooses the triangle, the orders and the operation on B.
void check_spsm(Library& library, const Variant& variant, cusparseFormat_t format, cusparseOperation_t op, int number,
                bool updates = false) {
  INFO("type ", variant.type, ", format ", format, ", op ", op, ", number ", number);
  const cudaDataType type = variant.type;
  const SparseMatrix a(dominant_matrix(6, type), variant, format);
  Side side = side_number(number);
  side.set_in(a);
  const cusparseOperation_t op_b = number % 3 == 1 ? transposed : plain;
  const cusparseOrder_t order = number % 5 < 3 ? by_column : by_row;
  const Matrix solution = random_matrix(6, number % 7 == 2 ? 1 : 9, type, 1);
  const DenseMatrix b(solution, type, order, op_b);
  const DenseMatrix c(with_other_values(solution, type), type, number % 7 < 4 ? by_column : by_row);
  const void* alpha = library.scalar(2, type);
  cusparseSpSMDescr_t plan = nullptr;
  OK(cusparseSpSM_createDescr(&plan));
  OK(cusparseSpSM_bufferSize(library, op, op_b, alpha, a, b, c, type, {}, plan, &library.bytes));
  OK(cusparseSpSM_analysis(library, op, op_b, alpha, a, b, c, type, {}, plan, library.buffer()));
  const auto solve = [&](const Matrix& current) {
    const Numbers right = right_side(side.of(current).applied(op), solution.elements());
    b.values.write(DenseMatrix(from_rows(6, right), type, order, op_b).values.read_host());
    OK(cusparseSpSM_solve(library, op, op_b, alpha, a, b, c, type, {}, plan));
    CHECK(agree(c.read(), solution.elements()));
  };
  const auto update = [&](void* values, int part) {
    return cusparseSpSM_updateMatrix(library, plan, values, static_cast<cusparseSpSMUpdate_t>(part));
  };
  updates ? solve_with_updates(a, type, update, solve) : solve(a.stored);
  OK(cusparseSpSM_destroyDescr(plan));
}

// Element i of system s lies at i * step + s * stride.
struct BandedSystems {
  static constexpr int size = 7;
  static constexpr int count = 3;

  BandedSystems(cudaDataType type, int reach, int step, int stride, bool has_one_matrix, bool needs_pivots)
      : solution(random_numbers((size - 1) * step + (count - 1) * stride + 1, type)) {
    std::vector<Numbers> bands(5, Numbers(solution.size()));
    Numbers right = solution;
    for (int system = 0; system < count; ++system) {
      for (int row = 0; row < size; ++row) {
        const int at = row * step + system * stride;
        right[at] = 0;
        for (int column = std::max(row - reach, 0); column <= std::min(row + reach, size - 1); ++column) {
          Number& element = bands[2 + column - row][has_one_matrix ? row : at];
          // With the first two rows exchanged, such a matrix has a strong diagonal.
          const bool is_exchanged = needs_pivots && row < 2;
          if (system == 0 || !has_one_matrix)
            element = random_numbers(1, type)[0] + (column == (is_exchanged ? 1 - row : row) ? 24.0 : 0.0);
          if (is_exchanged && row + column == 0) element = 0;
          right[at] += element * solution[column * step + system * stride];
        }
      }
    }
    bands.push_back(right);
    for (const Numbers& band : bands) arrays.push_back(std::make_unique<Array>(band, type));
  }

  // The five diagonals, and then the right-hand sides.
  Address operator[](int number) const { return arrays[number]->data(); }
  bool is_solved() const { return agree(arrays[5]->read(), solution); }

  Numbers solution;
  std::vector<std::unique_ptr<Array>> arrays;
};

// Returns the position, or -1, after it has checked that the status agrees.
template <class Info, class Find>
int zero_pivot(Library& library, Find find, Info info) {
  const cusparseStatus_t status = find(library, info, library.scalar(-2, CUDA_R_32I));
  const int position = library.last_scalar().real();
  CHECK(status == (position < 0 ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ZERO_PIVOT));
  return position;
}

#define FACTORIZE(name, info)                                                                                 \
  int bytes = 0;                                                                                              \
  OK(TYPED(type, name##_bufferSize, library, a.stored.rows, a.nnz, library.description, a.values.data(),      \
           a.offsets.data(), a.indices.data(), info, &bytes));                                                \
  library.bytes = bytes;                                                                                      \
  void* buffer = library.buffer();                                                                            \
  OK(TYPED(type, name##_analysis, library, a.stored.rows, a.nnz, library.description, a.values.data(),        \
           a.offsets.data(), a.indices.data(), info, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer));               \
  OK(TYPED(type, name, library, a.stored.rows, a.nnz, library.description, a.values.data(), a.offsets.data(), \
           a.indices.data(), info, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer));                                 \
  const int position = zero_pivot(library, cusparseX##name##_zeroPivot, info)

// These return the zero pivot.
int factorize_lu(Library& library, const SparseMatrix& a, cudaDataType type, double boost = 0) {
  csrilu02Info_t info = nullptr;
  OK(cusparseCreateCsrilu02Info(&info));
  if (boost != 0)
    OK(TYPED(type, csrilu02_numericBoost, library, info, 1, library.scalar(0.5, CUDA_R_64F),
             library.scalar(boost, type)));
  FACTORIZE(csrilu02, info);
  OK(cusparseDestroyCsrilu02Info(info));
  return position;
}

int factorize_cholesky(Library& library, const SparseMatrix& a, cudaDataType type) {
  csric02Info_t info = nullptr;
  OK(cusparseCreateCsric02Info(&info));
  FACTORIZE(csric02, info);
  OK(cusparseDestroyCsric02Info(info));
  return position;
}

Matrix current(const SparseMatrix& a) {
  Matrix result = a.stored;
  const Numbers values = a.values.read();
  for (int i = 0; i < a.nnz; ++i) result.entries[i].value = values[i];
  return result;
}

// An incomplete factorization is exact wherever the matrix has an entry.
bool is_factorization(const Matrix& lower, const Matrix& upper, const Matrix& matrix) {
  const Numbers product = multiply_add(1, lower, upper.elements(), 0, matrix.elements());
  Numbers at_entries;
  for (const Entry& entry : matrix.entries) at_entries.push_back(product[entry.row * matrix.rows + entry.column]);
  return agree(at_entries, matrix.values());
}

}  // namespace

TEST_CASE("SpSV and SpSM") {
  int number = 0;
  for (const Variant& variant : variants) {
    Library library(variant);
    for (const cusparseFormat_t format : {csr, coo}) {
      for (const cusparseOperation_t op : operations_for(variant.type)) {
        check_spsv(library, dominant_matrix(6, variant.type), variant, format, op, side_number(number));
        check_spsm(library, variant, format, op, number++);
      }
    }
    ++number;
  }
}

TEST_CASE("SpSM solves for another number of columns than it analysed") {
  Library library;
  const SparseMatrix a(dominant_matrix(4, CUDA_R_32F));
  const DenseMatrix widest(random_matrix(4, 3, CUDA_R_32F, 1));
  const float alpha = 2;
  cusparseSpSMDescr_t plan = nullptr;
  OK(cusparseSpSM_createDescr(&plan));
  OK(cusparseSpSM_bufferSize(library, plain, plain, &alpha, a, widest, widest, CUDA_R_32F, {}, plan, &library.bytes));
  OK(cusparseSpSM_analysis(library, plain, plain, &alpha, a, widest, widest, CUDA_R_32F, {}, plan, library.buffer()));
  for (const int columns : {2, 1, 3}) {
    const Matrix solution = random_matrix(4, columns, CUDA_R_32F, 1);
    const DenseMatrix b(from_rows(4, right_side(Side().of(a.stored), solution.elements())));
    const DenseMatrix c(with_other_values(solution, CUDA_R_32F));
    OK(cusparseSpSM_solve(library, plain, plain, &alpha, a, b, c, CUDA_R_32F, {}, plan));
    CHECK(agree(c.read(), solution.elements()));
  }
  OK(cusparseSpSM_destroyDescr(plan));
}

TEST_CASE("SpSM solves in place, also where B and C lie differently") {
  Library library;
  const SparseMatrix a(dominant_matrix(10, CUDA_R_32F));
  const Matrix solution = random_matrix(10, 10, CUDA_R_32F, 1);
  const Matrix right = from_rows(10, right_side(Side().of(a.stored), solution.elements()));
  const float alpha = 2;
  for (const cusparseOperation_t op_b : {plain, transposed}) {
    for (const cusparseOrder_t order : {by_column, by_row}) {
      INFO("op ", op_b, ", order ", order);
      const DenseMatrix both(right, CUDA_R_32F, order, op_b);
      cusparseSpSMDescr_t plan = nullptr;
      OK(cusparseSpSM_createDescr(&plan));
      OK(cusparseSpSM_bufferSize(library, plain, op_b, &alpha, a, both, both, CUDA_R_32F, {}, plan, &library.bytes));
      OK(cusparseSpSM_analysis(library, plain, op_b, &alpha, a, both, both, CUDA_R_32F, {}, plan, library.buffer()));
      OK(cusparseSpSM_solve(library, plain, op_b, &alpha, a, both, both, CUDA_R_32F, {}, plan));
      CHECK(agree(both.read(), solution.elements()));
      OK(cusparseSpSM_destroyDescr(plan));
    }
  }
}

TEST_CASE("a triangular solve uses the values of its analysis until they are updated") {
  for (const cusparseFormat_t format : {csr, coo}) {
    const Variant& variant = variants[format == csr ? 0 : 1];
    Library library(variant);
    check_spsv(library, dominant_matrix(6, variant.type), variant, format, plain, {}, true);
    check_spsm(library, variant, format, plain, 0, true);
  }
}

TEST_CASE("large triangle, whose levels threads share") {
  constexpr int half = 70000;
  Matrix matrix{2 * half, 2 * half, {}};
  for (int row = 0; row < matrix.rows; ++row) {
    if (row >= half) matrix.entries.push_back({row, row * 7 % half, 3});
    matrix.entries.push_back({row, row, 2});
  }
  Library library;
  check_spsv(library, matrix, {}, csr, plain, {});
}

TEST_CASE("triangular solves refuse bad arguments") {
  Library library;
  const Matrix square = random_matrix(3, 3, CUDA_R_32F, 1);
  const SparseMatrix a(square);
  const DenseVector x(Numbers(3));
  const float one = 1;
  cusparseSpSVDescr_t plan = nullptr;
  cusparseSpSMDescr_t matrix_plan = nullptr;
  OK(cusparseSpSV_createDescr(&plan));
  OK(cusparseSpSM_createDescr(&matrix_plan));
  const auto size = [&](cusparseOperation_t op, cusparseSpMatDescr_t matrix) {
    return cusparseSpSV_bufferSize(library, op, &one, matrix, x, x, CUDA_R_32F, {}, plan, &library.bytes);
  };
  CHECK(cusparseSpSV_solve(library, plain, &one, a, x, x, CUDA_R_32F, {}, plan) == CUSPARSE_STATUS_NOT_INITIALIZED);
  INVALID(size(adjoint, a));
  INVALID(size(plain, SparseMatrix(random_matrix(3, 4, CUDA_R_32F))));
  UNSUPPORTED(size(plain, SparseMatrix(square, {}, csc)));
  INVALID(cusparseSpSM_bufferSize(library, plain, plain, &one, a, DenseMatrix(random_matrix(2, 3, CUDA_R_32F)),
                                  DenseMatrix(square), CUDA_R_32F, {}, matrix_plan, &library.bytes));
  OK(cusparseSpSV_destroyDescr(plan));
  OK(cusparseSpSM_destroyDescr(matrix_plan));
}

TEST_CASE("banded systems") {
  constexpr int m = BandedSystems::size;
  constexpr int n = BandedSystems::count;
  Library library;
  size_t* bytes = &library.bytes;
  for (const Variant& variant : variants) {
    const cudaDataType type = variant.type;
    INFO("type ", type);
    const BandedSystems a(type, 1, 1, m + 2, true, true);
    OK(TYPED(type, gtsv2_bufferSizeExt, library, m, n, a[1], a[2], a[3], a[5], m + 2, bytes));
    void* buffer = library.buffer();
    OK(TYPED(type, gtsv2, library, m, n, a[1], a[2], a[3], a[5], m + 2, buffer));
    OK(TYPED(type, gtsv2, library, m, 0, a[1], a[2], a[3], a[5], m + 2, buffer));
    INVALID(TYPED(type, gtsv2, library, 2, n, a[1], a[2], a[3], a[5], m, buffer));
    INVALID(TYPED(type, gtsv2, library, m, n, a[1], a[2], a[3], a[5], m - 1, buffer));
    CHECK(a.is_solved());

    const BandedSystems b(type, 1, 1, m + 2, true, false);
    OK(TYPED(type, gtsv2_nopivot_bufferSizeExt, library, m, n, b[1], b[2], b[3], b[5], m + 2, bytes));
    OK(TYPED(type, gtsv2_nopivot, library, m, n, b[1], b[2], b[3], b[5], m + 2, library.buffer()));
    CHECK(b.is_solved());

    const BandedSystems c(type, 1, 1, m + 2, false, false);
    OK(TYPED(type, gtsv2StridedBatch_bufferSizeExt, library, m, c[1], c[2], c[3], c[5], n, m + 2, bytes));
    OK(TYPED(type, gtsv2StridedBatch, library, m, c[1], c[2], c[3], c[5], n, m + 2, library.buffer()));
    INVALID(TYPED(type, gtsv2StridedBatch, library, m, c[1], c[2], c[3], c[5], n, m - 1, buffer));
    CHECK(c.is_solved());

    for (const int algorithm : {0, 1, 2}) {
      INFO("algorithm ", algorithm);
      const BandedSystems d(type, 1, n, 1, false, algorithm != 0);
      OK(TYPED(type, gtsvInterleavedBatch_bufferSizeExt, library, algorithm, m, d[1], d[2], d[3], d[5], n, bytes));
      OK(TYPED(type, gtsvInterleavedBatch, library, algorithm, m, d[1], d[2], d[3], d[5], n, library.buffer()));
      INVALID(TYPED(type, gtsvInterleavedBatch, library, 3, m, d[1], d[2], d[3], d[5], n, buffer));
      CHECK(d.is_solved());
    }

    const BandedSystems e(type, 2, n, 1, false, true);
    OK(TYPED(type, gpsvInterleavedBatch_bufferSizeExt, library, 0, m, e[0], e[1], e[2], e[3], e[4], e[5], n, bytes));
    OK(TYPED(type, gpsvInterleavedBatch, library, 0, m, e[0], e[1], e[2], e[3], e[4], e[5], n, library.buffer()));
    CHECK(e.is_solved());
  }
}

TEST_CASE("incomplete factorizations") {
  for (Variant variant : variants) {
    variant.index_type = narrow;
    const cudaDataType type = variant.type;
    INFO("type ", type);
    Library library(variant);
    Matrix matrix = dominant_matrix(7, type);
    const SparseMatrix a(matrix, variant);
    CHECK(factorize_lu(library, a, type) == -1);
    CHECK(is_factorization(side_number(2).of(current(a)), side_number(1).of(current(a)), matrix));

    const Matrix singular[] = {from_rows(2, {1, 2, 2, 4}), {2, 2, {{0, 0, 4}, {1, 0, 2}}}};
    for (const Matrix& bad : singular)
      CHECK(factorize_lu(library, SparseMatrix(bad, variant), type) == 1 + variant.base);

    const SparseMatrix boosted(from_rows(2, {0, 2, 4, 3}), variant);
    CHECK(factorize_lu(library, boosted, type, 8) == -1);
    CHECK(agree(boosted.values.read(), {8, 2, 0.5, 2}));

    if (is_complex(type) && !LOCKSTEP_HAS_COMPLEX_CHOLESKY) continue;
    for (Entry& entry : matrix.entries) {
      if (entry.row == entry.column) entry.value = 30;
    }
    const SparseMatrix b(matrix, variant);
    CHECK(factorize_cholesky(library, b, type) == -1);
    const Matrix lower = Side{}.of(current(b));
    CHECK(is_factorization(lower, lower.applied(adjoint), Side{}.of(matrix)));
    for (const Matrix& bad : singular)
      CHECK(factorize_cholesky(library, SparseMatrix(bad, variant), type) == 1 + variant.base);
  }
}
