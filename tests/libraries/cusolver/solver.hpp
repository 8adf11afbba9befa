// A plain reference for matrices, and what lets one test call cuSOLVER in each of its four element types.
#pragma once

#include <cusolverDn.h>

#include <complex>
#include <functional>
#include <memory>

#include "arrays.hpp"

#ifdef OVER_HIPSOLVER
constexpr bool over_hipsolver = true;
#else
constexpr bool over_hipsolver = false;
#endif

using Number = std::complex<double>;

constexpr cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER, upper = CUBLAS_FILL_MODE_UPPER;
constexpr cusolverEigMode_t with_vectors = CUSOLVER_EIG_MODE_VECTOR, without_vectors = CUSOLVER_EIG_MODE_NOVECTOR;

struct Dense {
  Dense(int rows, int columns, const std::function<Number(int row, int column)>& element);
  // By columns.
  Dense(int rows, int columns, std::vector<Number> elements = {});

  Number operator()(int row, int column) const { return elements.at(row + column * rows); }
  Dense block(int row, int column, int height, int width) const;
  Dense columns_from(int first, int count) const { return block(0, first, rows, count); }
  Dense under(cublasOperation_t operation) const;
  Dense adjoint() const { return under(CUBLAS_OP_C); }
  // The rest becomes `others`.
  Dense triangle(cublasFillMode_t fill, Number others = 0) const;

  int rows, columns;
  std::vector<Number> elements;
};

Dense operator*(const Dense& a, const Dense& b);
Dense identity(int n);
Dense diagonal(const Dense& column);
Dense side_by_side(const std::vector<Dense>& matrices);
// In Frobenius's norm.
double distance(const Dense& a, const Dense& b);

// A matrix on the device with spare rows, or a vector. It becomes whichever pointer a function takes.
class DeviceMatrix {
 public:
  DeviceMatrix(cudaDataType type, const Dense& values, int spare_rows);
  // Of zeros.
  DeviceMatrix(cudaDataType type, int length);

  template <class T>
  operator T*() const {
    return static_cast<T*>(column(0));
  }
  void* column(int index) const;

  Dense read_with_spare_rows() const;
  // Fails the test if a spare row has changed.
  Dense read() const;

  const cudaDataType type;
  const int rows, columns, leading;

 private:
  DeviceArray<char> bytes_;
};

// A handle on a stream of its own, and what most calls need besides.
class Solver {
 public:
  explicit Solver(cudaDataType type);
  ~Solver();

  bool is_complex() const { return type == CUDA_C_32F || type == CUDA_C_64F; }
  bool is_single() const { return real_type == CUDA_R_32F; }
  double tolerance() const { return is_single() ? 2e-4 : 1e-11; }
  bool is_near(const Dense& a, const Dense& b) const;
  bool is_orthonormal(const Dense& q) const { return is_near(q.adjoint() * q, identity(q.columns)); }

  Dense random(int rows, int columns) const;
  // Its diagonal outweighs the rest.
  Dense dominant(int rows, int columns) const;
  Dense hermitian(int n, double on_diagonal = 0) const;
  Dense positive(int n) const { return hermitian(n, 2 * n); }

  DeviceMatrix upload(const Dense& values) const { return {type, values, 2}; }
  DeviceMatrix vector(int length) const { return {type, length}; }
  DeviceMatrix reals(int length, int count = 1) const { return {real_type, Dense(length, count), 0}; }

  // Workspaces of the sizes that the last bufferSize call has put into `lwork`, or the two numbers of bytes.
  const DeviceMatrix& work();
  void* device_work();
  void* host_work();

  // What the last call has left in `info`, which then becomes `untouched` again.
  std::vector<int> take_infos(int count);
  int take_info() { return take_infos(1)[0]; }
  static constexpr int untouched = 77;

  const cudaDataType type, real_type;
  cusolverDnHandle_t handle = nullptr;
  cusolverDnParams_t params = nullptr;
  syevjInfo_t syevj = nullptr;
  gesvdjInfo_t gesvdj = nullptr;
  cudaStream_t stream = nullptr;
  DeviceArray<int> info;
  int lwork = 0;
  size_t device_bytes = 0, host_bytes = 0;

 private:
  std::vector<std::unique_ptr<DeviceMatrix>> workspaces_;
  std::vector<char> on_host_;
};

void for_each_type(const std::function<void(Solver&)>& test);
void require_success(cusolverStatus_t status, const char* call);

// The first three call the function for the type of the Solver `s`.
#define STATUS_OF(real, complex, ...)                                   \
  (s.type == CUDA_R_32F   ? cusolverDnS##real(s.handle, __VA_ARGS__)    \
   : s.type == CUDA_R_64F ? cusolverDnD##real(s.handle, __VA_ARGS__)    \
   : s.type == CUDA_C_32F ? cusolverDnC##complex(s.handle, __VA_ARGS__) \
                          : cusolverDnZ##complex(s.handle, __VA_ARGS__))
#define SOLVE(real, complex, ...) require_success(STATUS_OF(real, complex, __VA_ARGS__), #real)
#define ASK_SIZE(real, complex, ...) SOLVE(real##_bufferSize, complex##_bufferSize, __VA_ARGS__)
#define REQUIRE_CALL(call) require_success(call, #call)

// The arguments that end most generic functions and their bufferSize functions.
#define SIZES s.type, &s.device_bytes, &s.host_bytes
#define WORKSPACES s.type, s.device_work(), s.device_bytes, s.host_work(), s.host_bytes, s.info
