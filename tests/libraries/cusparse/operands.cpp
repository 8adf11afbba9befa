#include "operands.hpp"

#include <cuda_bf16.h>

#include <algorithm>
#include <cstring>

namespace {

constexpr double gap = 77;

// Calls `body` with a real or imaginary part of that type.
template <class Body>
void with_part(cudaDataType type, const Body& body) {
  switch (type) {
    case CUDA_R_8I: return body(int8_t{});
    case CUDA_R_32I: return body(int32_t{});
    case CUDA_R_64I: return body(int64_t{});
    case CUDA_R_16F:
    case CUDA_C_16F: return body(__half{});
    case CUDA_R_16BF: return body(__nv_bfloat16{});
    case CUDA_R_32F:
    case CUDA_C_32F: return body(float{});
    default: return body(double{});
  }
}

std::vector<char> encode(const Numbers& values, cudaDataType type) {
  std::vector<char> bytes;
  const int parts = is_complex(type) ? 2 : 1;
  with_part(type, [&](auto part) {
    bytes.resize(values.size() * parts * sizeof(part));
    char* next = bytes.data();
    for (const Number& value : values) {
      for (int i = 0; i < parts; ++i, next += sizeof(part)) {
        part = static_cast<decltype(part)>(i == 0 ? value.real() : value.imag());
        std::memcpy(next, &part, sizeof(part));
      }
    }
  });
  return bytes;
}

Numbers with_gaps(const Matrix& lines, int ld) {
  Numbers result(lines.rows * ld, gap);
  for (int line = 0; line < lines.rows; ++line) std::fill_n(&result[line * ld], lines.columns, 0);
  for (const Entry& entry : lines.entries) result[entry.row * ld + entry.column] = entry.value;
  return result;
}

}  // namespace

bool is_complex(cudaDataType type) { return type == CUDA_C_16F || type == CUDA_C_32F || type == CUDA_C_64F; }

std::vector<cusparseOperation_t> operations_for(cudaDataType type) {
  if (is_complex(type)) return {plain, transposed, adjoint};
  return {plain, transposed};
}

Numbers random_numbers(size_t count, cudaDataType type) {
  const auto draw = [] {
    const double number = random_number();
    return std::copysign(1 + std::floor(3 * std::fabs(number)), number);
  };
  Numbers result(count);
  for (Number& number : result) number = Number{draw(), is_complex(type) ? draw() : 0};
  return result;
}

bool agree(const Numbers& got, const Numbers& expected) {
  if (got.size() != expected.size()) return false;
  for (size_t i = 0; i < got.size(); ++i) {
    if (got[i] == expected[i] || std::abs(got[i] - expected[i]) <= 1e-4 * (1 + std::abs(expected[i]))) continue;
    MESSAGE("element ", i, " is ", got[i].real(), ", ", got[i].imag(), " for ", expected[i].real(), ", ",
            expected[i].imag());
    return false;
  }
  return true;
}

Array::Array(const Numbers& values, cudaDataType type) : type_(type), bytes_(encode(values, type)), device_(bytes_) {}

Array::Array(const std::vector<int>& indices, cusparseIndexType_t type)
    : Array(Numbers(indices.begin(), indices.end()), type == wide ? CUDA_R_64I : CUDA_R_32I) {}

void Array::write(const Numbers& values) const {
  const std::vector<char> bytes = encode(values, type_);
  OK(cudaDeviceSynchronize());
  OK(cudaMemcpy(device_, bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
  OK(cudaDeviceSynchronize());
}

Numbers Array::decode(const std::vector<char>& bytes) const {
  Numbers values;
  with_part(type_, [&](auto part) {
    const char* next = bytes.data();
    const auto take = [&] {
      std::memcpy(static_cast<void*>(&part), next, sizeof(part));
      next += sizeof(part);
      return static_cast<double>(part);
    };
    while (next != bytes.data() + bytes.size()) values.push_back(Number{take(), is_complex(type_) ? take() : 0});
  });
  return values;
}

Library::Library(const Variant& variant) : has_device_scalars_(variant.has_device_scalars) {
  OK(cusparseCreate(&handle_));
  OK(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
  OK(cusparseSetStream(handle_, stream_));
  if (has_device_scalars_) OK(cusparseSetPointerMode(handle_, CUSPARSE_POINTER_MODE_DEVICE));
  OK(cusparseCreateMatDescr(&description));
  OK(cusparseSetMatIndexBase(description, variant.base));
}

Library::~Library() {
  cusparseDestroyMatDescr(description);
  cusparseDestroy(handle_);
  for (void* buffer : buffers_) cudaFree(buffer);
  cudaStreamDestroy(stream_);
}

Address Library::scalar(Number value, cudaDataType type) {
  const Array& made = *scalars_.emplace_back(std::make_unique<Array>(Numbers{value}, type));
  return has_device_scalars_ ? made.data() : made.on_host();
}

Number Library::last_scalar() const {
  return (has_device_scalars_ ? scalars_.back()->read() : scalars_.back()->read_host()).front();
}

void* Library::buffer() {
  OK(cudaMalloc(&buffers_.emplace_back(), bytes));
  return buffers_.back();
}

Matrix Matrix::applied(cusparseOperation_t op) const {
  if (op == plain) return *this;
  Matrix result{columns, rows, {}};
  for (const Entry& entry : entries)
    result.entries.push_back({entry.column, entry.row, op == adjoint ? std::conj(entry.value) : entry.value});
  std::stable_sort(result.entries.begin(), result.entries.end(),
                   [](const Entry& a, const Entry& b) { return a.row < b.row; });
  return result;
}

Numbers Matrix::values() const {
  Numbers result;
  for (const Entry& entry : entries) result.push_back(entry.value);
  return result;
}

std::vector<int> Matrix::offsets(int base) const {
  std::vector<int> result(rows + 1);
  result[0] = base;
  for (const Entry& entry : entries) ++result[entry.row + 1];
  for (int row = 0; row < rows; ++row) result[row + 1] += result[row];
  return result;
}

std::vector<int> Matrix::indices(int Entry::* which, int base) const {
  std::vector<int> result(entries.size());
  for (size_t i = 0; i < entries.size(); ++i) result[i] = entries[i].*which + base;
  return result;
}

Numbers Matrix::elements() const { return with_gaps(*this, columns); }

Matrix random_matrix(int rows, int columns, cudaDataType type, double density) {
  Matrix result{rows, columns, {}};
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      if (density == 1 || (row != 1 && std::fabs(random_number()) < density))
        result.entries.push_back({row, column, random_numbers(1, type)[0]});
    }
  }
  return result;
}

Numbers multiply_add(Number alpha, const Matrix& a, const Numbers& b, Number beta, Numbers c) {
  const size_t width = a.rows == 0 ? 0 : c.size() / a.rows;
  for (Number& element : c) element = beta == 0.0 ? 0 : beta * element;
  for (const Entry& entry : a.entries) {
    for (size_t j = 0; j < width; ++j) c[entry.row * width + j] += alpha * entry.value * b[entry.column * width + j];
  }
  return c;
}

SparseMatrix::SparseMatrix(const Matrix& matrix, const Variant& variant, cusparseFormat_t format)
    : stored(matrix.applied(format == csc ? transposed : plain)),
      nnz(stored.entries.size()),
      offsets(format == coo ? stored.indices(&Entry::row, variant.base) : stored.offsets(variant.base),
              variant.index_type),
      indices(stored.indices(&Entry::column, variant.base), variant.index_type),
      values(stored.values(), variant.type) {
  if (format == coo) {
    OK(cusparseCreateCoo(&descriptor, matrix.rows, matrix.columns, nnz, offsets.data(), indices.data(), values.data(),
                         variant.index_type, variant.base, variant.type));
  } else {
    OK((format == csr ? cusparseCreateCsr : cusparseCreateCsc)(
        &descriptor, matrix.rows, matrix.columns, nnz, offsets.data(), indices.data(), values.data(),
        variant.index_type, variant.index_type, variant.base, variant.type));
  }
}

bool SparseMatrix::holds(const SparseMatrix& expected) const {
  return offsets.read() == expected.offsets.read() && indices.read() == expected.indices.read() &&
         agree(values.read(), expected.values.read());
}

DenseVector::DenseVector(const Numbers& numbers, cudaDataType type) : values(numbers, type) {
  OK(cusparseCreateDnVec(&descriptor, numbers.size(), values.data(), type));
}

DenseMatrix::DenseMatrix(const Matrix& matrix, cudaDataType type, cusparseOrder_t order, cusparseOperation_t op)
    : lines(matrix.applied(op).applied(order == by_row ? plain : transposed)),
      is_by_row(order == by_row),
      ld(lines.columns + 2),
      values(with_gaps(lines, ld), type) {
  OK(cusparseCreateDnMat(&descriptor, is_by_row ? lines.rows : lines.columns, is_by_row ? lines.columns : lines.rows,
                         ld, values.data(), type, order));
}

Numbers DenseMatrix::read() const {
  const Numbers all = values.read();
  Numbers result(lines.rows * lines.columns);
  bool has_gaps = true;
  for (int line = 0; line < lines.rows; ++line) {
    for (int at = 0; at < lines.columns; ++at)
      result[is_by_row ? line * lines.columns + at : at * lines.rows + line] = all[line * ld + at];
    for (int at = lines.columns; at < ld; ++at) has_gaps &= all[line * ld + at] == gap;
  }
  CHECK(has_gaps);
  return result;
}

SparseResult::SparseResult(const Matrix& matrix, const Variant& variant, cusparseFormat_t format)
    : expected(matrix, variant, format), got(matrix, variant, format) {
  for (const Array* array : {&got.offsets, &got.indices, &got.values})
    array->write(Numbers(array->read_host().size(), gap));
}

Matrix with_other_values(Matrix matrix, cudaDataType type) {
  for (Entry& entry : matrix.entries) entry.value = random_numbers(1, type)[0];
  return matrix;
}
