// Sparse and dense operands of any type, on the device and as plain numbers for the references.
#pragma once

#include <cusparse.h>
#include <doctest/doctest.h>

#include <complex>
#include <memory>
#include <vector>

#include "arrays.hpp"

#define OK(call) REQUIRE(static_cast<int>(call) == 0)
#define INVALID(call) CHECK((call) == CUSPARSE_STATUS_INVALID_VALUE)
#define UNSUPPORTED(call) CHECK((call) == CUSPARSE_STATUS_NOT_SUPPORTED)

// Calls the one of a legacy function's four forms that is for `type`.
#define TYPED(type, name, ...)                           \
  ((type) == CUDA_R_32F   ? cusparseS##name(__VA_ARGS__) \
   : (type) == CUDA_R_64F ? cusparseD##name(__VA_ARGS__) \
   : (type) == CUDA_C_32F ? cusparseC##name(__VA_ARGS__) \
                          : cusparseZ##name(__VA_ARGS__))

using Number = std::complex<double>;
using Numbers = std::vector<Number>;

constexpr cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
constexpr cusparseOperation_t transposed = CUSPARSE_OPERATION_TRANSPOSE;
constexpr cusparseOperation_t adjoint = CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
constexpr cusparseFormat_t csr = CUSPARSE_FORMAT_CSR;
constexpr cusparseFormat_t csc = CUSPARSE_FORMAT_CSC;
constexpr cusparseFormat_t coo = CUSPARSE_FORMAT_COO;
constexpr cusparseOrder_t by_column = CUSPARSE_ORDER_COL;
constexpr cusparseOrder_t by_row = CUSPARSE_ORDER_ROW;
constexpr cusparseIndexType_t narrow = CUSPARSE_INDEX_32I;
constexpr cusparseIndexType_t wide = CUSPARSE_INDEX_64I;
constexpr cusparseIndexBase_t from_zero = CUSPARSE_INDEX_BASE_ZERO;
constexpr cusparseIndexBase_t from_one = CUSPARSE_INDEX_BASE_ONE;

struct Variant {
  cudaDataType type = CUDA_R_32F;
  cusparseIndexType_t index_type = narrow;
  cusparseIndexBase_t base = from_zero;
  bool has_device_scalars = false;
};

constexpr Variant variants[] = {{CUDA_R_32F, narrow, from_zero, false},
                                {CUDA_R_64F, wide, from_one, true},
                                {CUDA_C_32F, narrow, from_one, true},
                                {CUDA_C_64F, wide, from_zero, false}};

bool is_complex(cudaDataType type);
std::vector<cusparseOperation_t> operations_for(cudaDataType type);

// Small whole numbers other than zero, whose sums of products are exact in every type.
Numbers random_numbers(size_t count, cudaDataType type);

// Whether they agree to a float's precision. NaN agrees with nothing.
bool agree(const Numbers& got, const Numbers& expected);

// A pointer that converts to a pointer of any type.
struct Address {
  void* first;

  template <class T>
  operator T*() const {
    return static_cast<T*>(first);
  }
};

class Array {
 public:
  Array(const Numbers& values, cudaDataType type);
  Array(const std::vector<int>& indices, cusparseIndexType_t type = narrow);

  Address data() const { return {device_.data()}; }
  // The values that it was made with.
  Address on_host() const { return {const_cast<char*>(bytes_.data())}; }
  Numbers read() const { return decode(device_.read()); }
  Numbers read_host() const { return decode(bytes_); }
  void write(const Numbers& values) const;

 private:
  Numbers decode(const std::vector<char>& bytes) const;

  cudaDataType type_;
  std::vector<char> bytes_;
  DeviceArray<char> device_;
};

// A handle with a stream of its own, and what the calls need beside their operands.
class Library {
 public:
  explicit Library(const Variant& variant = {});
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library();

  operator cusparseHandle_t() const { return handle_; }

  // A scalar where the pointer mode wants it. A real type drops the imaginary part.
  Address scalar(Number value, cudaDataType type);
  Number last_scalar() const;
  // A new buffer of the size in `bytes`.
  void* buffer();

  size_t bytes = 0;
  cusparseMatDescr_t description = nullptr;

 private:
  cusparseHandle_t handle_ = nullptr;
  cudaStream_t stream_ = nullptr;
  bool has_device_scalars_;
  std::vector<std::unique_ptr<Array>> scalars_;
  std::vector<void*> buffers_;
};

struct Entry {
  int row;
  int column;
  Number value;
};

// The entries are in the order of CSR.
struct Matrix {
  int rows;
  int columns;
  std::vector<Entry> entries;

  Matrix applied(cusparseOperation_t op) const;
  Numbers values() const;
  std::vector<int> offsets(int base) const;
  std::vector<int> indices(int Entry::* which, int base) const;
  // All elements, row by row.
  Numbers elements() const;
};

// Its second row is empty unless `density` is 1.
Matrix random_matrix(int rows, int columns, cudaDataType type, double density = 0.4);

Matrix with_other_values(Matrix matrix, cudaDataType type);

// alpha * a * b + beta * c, where b and c are given row by row.
Numbers multiply_add(Number alpha, const Matrix& a, const Numbers& b, Number beta, Numbers c);

// The descriptors of these are freed with them.
struct SparseMatrix {
  SparseMatrix(const Matrix& matrix, const Variant& variant = {}, cusparseFormat_t format = csr);
  ~SparseMatrix() { cusparseDestroySpMat(descriptor); }
  operator cusparseSpMatDescr_t() const { return descriptor; }

  bool holds(const SparseMatrix& expected) const;

  const Matrix stored;
  const int nnz;
  const Array offsets;
  const Array indices;
  const Array values;
  cusparseSpMatDescr_t descriptor = nullptr;
};

struct DenseVector {
  DenseVector(const Numbers& numbers, cudaDataType type = CUDA_R_32F);
  ~DenseVector() { cusparseDestroyDnVec(descriptor); }
  operator cusparseDnVecDescr_t() const { return descriptor; }

  const Array values;
  cusparseDnVecDescr_t descriptor = nullptr;
};

// It is stored so that `op` makes `matrix` of it, with gaps between its lines.
struct DenseMatrix {
  DenseMatrix(const Matrix& matrix, cudaDataType type = CUDA_R_32F, cusparseOrder_t order = by_column,
              cusparseOperation_t op = plain);
  ~DenseMatrix() { cusparseDestroyDnMat(descriptor); }
  operator cusparseDnMatDescr_t() const { return descriptor; }

  // Row by row. It checks that the gaps are as they were.
  Numbers read() const;

  const Matrix lines;
  const bool is_by_row;
  const int ld;
  const Array values;
  cusparseDnMatDescr_t descriptor = nullptr;
};

// Arrays of the sizes that `expected` has, with other contents, for a call to fill.
struct SparseResult {
  SparseResult(const Matrix& matrix, const Variant& variant, cusparseFormat_t format = csr);

  const SparseMatrix expected;
  const SparseMatrix got;

  bool is_right() const { return got.holds(expected); }
};

inline Number factor(cudaDataType type, double real, double imaginary) {
  return {real, is_complex(type) ? imaginary : 0};
}
