// The reference for matrices, and their way to the device and back.
#include "solver.hpp"

#include <cstring>

namespace {

constexpr double spare_value = -123;
constexpr int most_infos = 8;

int parts_of(cudaDataType type) { return type == CUDA_C_32F || type == CUDA_C_64F ? 2 : 1; }
size_t part_size(cudaDataType type) { return type == CUDA_R_32F || type == CUDA_C_32F ? 4 : 8; }

std::vector<char> encode(cudaDataType type, const Dense& values, int leading) {
  std::vector<char> bytes(part_size(type) * parts_of(type) * leading * values.columns);
  char* next = bytes.data();
  for (int column = 0; column < values.columns; ++column)
    for (int row = 0; row < leading; ++row)
      for (int part = 0; part < parts_of(type); ++part, next += part_size(type)) {
        const Number value = row < values.rows ? values(row, column) : spare_value;
        const double wide = part == 0 ? value.real() : value.imag();
        const auto narrow = static_cast<float>(wide);
        std::memcpy(next, part_size(type) == 4 ? static_cast<const void*>(&narrow) : &wide, part_size(type));
      }
  return bytes;
}

double decode(cudaDataType type, const std::vector<char>& bytes, size_t part) {
  float narrow = 0;
  double wide = 0;
  std::memcpy(part_size(type) == 4 ? static_cast<void*>(&narrow) : &wide, &bytes[part * part_size(type)],
              part_size(type));
  return narrow + wide;
}

}  // namespace

Dense::Dense(int rows, int columns, const std::function<Number(int, int)>& element) : rows(rows), columns(columns) {
  for (int column = 0; column < columns; ++column)
    for (int row = 0; row < rows; ++row) elements.push_back(element(row, column));
}

Dense::Dense(int rows, int columns, std::vector<Number> given)
    : rows(rows), columns(columns), elements(std::move(given)) {
  elements.resize(rows * columns);
}

Dense Dense::block(int row, int column, int height, int width) const {
  return {height, width, [&](int i, int j) { return (*this)(row + i, column + j); }};
}

Dense Dense::under(cublasOperation_t operation) const {
  if (operation == CUBLAS_OP_N) return *this;
  return {columns, rows, [&](int i, int j) { return operation == CUBLAS_OP_C ? conj((*this)(j, i)) : (*this)(j, i); }};
}

Dense Dense::triangle(cublasFillMode_t fill, Number others) const {
  return {rows, columns, [&](int i, int j) { return (fill == lower ? i >= j : i <= j) ? (*this)(i, j) : others; }};
}

Dense operator*(const Dense& a, const Dense& b) {
  REQUIRE(a.columns == b.rows);
  const auto element = [&](int i, int j) {
    Number sum = 0;
    for (int k = 0; k < a.columns; ++k) sum += a(i, k) * b(k, j);
    return sum;
  };
  return {a.rows, b.columns, element};
}

Dense identity(int n) { return diagonal({n, 1, std::vector<Number>(n, 1)}); }

Dense diagonal(const Dense& column) {
  return {column.rows, column.rows, [&](int i, int j) { return i == j ? column(i, 0) : 0; }};
}

Dense side_by_side(const std::vector<Dense>& matrices) {
  const int width = matrices[0].columns;
  return {matrices[0].rows, width * static_cast<int>(matrices.size()),
          [&](int i, int j) { return matrices[j / width](i, j % width); }};
}

double distance(const Dense& a, const Dense& b) {
  REQUIRE((a.rows == b.rows && a.columns == b.columns));
  double sum = 0;
  for (size_t i = 0; i < a.elements.size(); ++i) sum += norm(a.elements[i] - b.elements[i]);
  return std::sqrt(sum);
}

DeviceMatrix::DeviceMatrix(cudaDataType type, const Dense& values, int spare_rows)
    : type(type),
      rows(values.rows),
      columns(values.columns),
      leading(rows + spare_rows),
      bytes_(encode(type, values, leading)) {}

DeviceMatrix::DeviceMatrix(cudaDataType type, int length)
    : type(type), rows(length), columns(1), leading(length), bytes_(part_size(type) * parts_of(type) * length) {}

void* DeviceMatrix::column(int index) const {
  return bytes_.data() + part_size(type) * parts_of(type) * leading * index;
}

Dense DeviceMatrix::read_with_spare_rows() const {
  const std::vector<char> bytes = bytes_.read();
  return Dense(leading, columns, [&](int row, int column) {
    const size_t part = (row + column * leading) * parts_of(type);
    return Number(decode(type, bytes, part), parts_of(type) == 2 ? decode(type, bytes, part + 1) : 0);
  });
}

Dense DeviceMatrix::read() const {
  const Dense whole = read_with_spare_rows();
  const Dense spare = whole.block(rows, 0, leading - rows, columns);
  CHECK(spare.elements == std::vector<Number>(spare.elements.size(), spare_value));
  return whole.block(0, 0, rows, columns);
}

Solver::Solver(cudaDataType type)
    : type(type),
      real_type(part_size(type) == 4 ? CUDA_R_32F : CUDA_R_64F),
      info(std::vector<int>(most_infos, untouched)) {
  REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  REQUIRE_CALL(cusolverDnCreate(&handle));
  REQUIRE_CALL(cusolverDnSetStream(handle, stream));
  REQUIRE_CALL(cusolverDnCreateParams(&params));
  REQUIRE_CALL(cusolverDnCreateSyevjInfo(&syevj));
  REQUIRE_CALL(cusolverDnCreateGesvdjInfo(&gesvdj));
}

Solver::~Solver() {
  CHECK(cusolverDnDestroyGesvdjInfo(gesvdj) == CUSOLVER_STATUS_SUCCESS);
  CHECK(cusolverDnDestroySyevjInfo(syevj) == CUSOLVER_STATUS_SUCCESS);
  CHECK(cusolverDnDestroyParams(params) == CUSOLVER_STATUS_SUCCESS);
  CHECK(cusolverDnDestroy(handle) == CUSOLVER_STATUS_SUCCESS);
  CHECK(cudaStreamDestroy(stream) == cudaSuccess);
}

bool Solver::is_near(const Dense& a, const Dense& b) const { return distance(a, b) < tolerance(); }

Dense Solver::random(int rows, int columns) const {
  return {rows, columns, [&](int, int) { return Number{random_number(), is_complex() ? random_number() : 0}; }};
}

Dense Solver::dominant(int rows, int columns) const {
  const Dense a = random(rows, columns);
  return {rows, columns, [&](int i, int j) { return a(i, j) + (i == j ? 1.0 * (rows + columns) : 0); }};
}

Dense Solver::hermitian(int n, double on_diagonal) const {
  const Dense a = random(n, n);
  return {n, n, [&](int i, int j) { return (a(i, j) + conj(a(j, i))) / 2.0 + (i == j ? on_diagonal : 0); }};
}

const DeviceMatrix& Solver::work() { return *workspaces_.emplace_back(new DeviceMatrix(type, lwork)); }
void* Solver::device_work() {
  return *workspaces_.emplace_back(new DeviceMatrix(CUDA_R_32F, static_cast<int>(device_bytes / 4 + 1)));
}

void* Solver::host_work() {
  on_host_.resize(std::max(on_host_.size(), host_bytes));
  return on_host_.data();
}

std::vector<int> Solver::take_infos(int count) {
  std::vector<int> numbers = info.read();
  const std::vector<int> fresh(most_infos, untouched);
  REQUIRE(cudaMemcpy(info, fresh.data(), most_infos * sizeof(int), cudaMemcpyHostToDevice) == cudaSuccess);
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  CHECK(numbers[count] == untouched);
  numbers.resize(count);
  return numbers;
}

void for_each_type(const std::function<void(Solver&)>& test) {
  for (const cudaDataType type : {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F}) {
    CAPTURE(type);
    Solver solver(type);
    test(solver);
  }
}

void require_success(cusolverStatus_t status, const char* call) {
  INFO(doctest::String(call));
  REQUIRE(status == CUSOLVER_STATUS_SUCCESS);
}
