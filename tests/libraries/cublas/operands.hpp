// Operands whose element type is chosen at run time, and plain linear algebra to check them against.
#pragma once

#include <cublas_v2.h>

#include <complex>
#include <functional>
#include <memory>

#include "arrays.hpp"

using Number = std::complex<double>;
using Type = cudaDataType;

// Calls the function of the precision that the variable `type` names, with the variable `handle`, and gives its status.
#define ONE_OF(s, d, c, z, ...)                          \
  (type == CUDA_R_32F   ? cublas##s(handle, __VA_ARGS__) \
   : type == CUDA_R_64F ? cublas##d(handle, __VA_ARGS__) \
   : type == CUDA_C_32F ? cublas##c(handle, __VA_ARGS__) \
                        : cublas##z(handle, __VA_ARGS__))
#define BLAS(name, ...) ONE_OF(S##name, D##name, C##name, Z##name, __VA_ARGS__)
#define MIXED(real, complex, ...) ONE_OF(S##real, D##real, C##complex, Z##complex, __VA_ARGS__)

constexpr cublasOperation_t as_is = CUBLAS_OP_N, transposed = CUBLAS_OP_T, adjoint = CUBLAS_OP_C;
constexpr cublasOperation_t operations[] = {as_is, transposed, adjoint};
constexpr cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER, upper = CUBLAS_FILL_MODE_UPPER, fills[] = {lower, upper};
constexpr cublasSideMode_t left = CUBLAS_SIDE_LEFT, sides[] = {left, CUBLAS_SIDE_RIGHT};
constexpr cublasDiagType_t non_unit = CUBLAS_DIAG_NON_UNIT;
constexpr cublasStatus_t invalid = CUBLAS_STATUS_INVALID_VALUE, unsupported = CUBLAS_STATUS_NOT_SUPPORTED;

// The checks are functions, which compile faster than doctest's macros. They report their caller's line.
struct Place {
  const char* file;
  int line;
};
#define HERE {__builtin_FILE(), __builtin_LINE()}

void gives(cublasStatus_t expected, cublasStatus_t status, Place place = HERE);
void ok(cublasStatus_t status, Place place = HERE);

bool is_complex(Type type);
Type real_of(Type type);
// BLAS's letter for the type, or I for integers and H for the other narrow ones. It names a test's subcase.
const char* letter_of(Type type);

struct Dense {
  Dense(int m, int n, const std::function<Number(int, int)>& element);
  Dense(Number scalar) : Dense(1, 1, [=](int, int) { return scalar; }) {}
  Number operator()(int i, int j = 0) const { return values[i + j * rows]; }

  int rows;
  int columns;
  std::vector<Number> values;
};

// Multiples of 1/8 up to 1, which every floating type holds exactly. Integers go up to 8.
Dense random(Type type, int rows, int columns = 1);
Dense constant(int rows, int columns, Number value);
Dense identity(int n);
Dense operator*(const Dense& a, const Dense& b);
Dense operator*(Number factor, const Dense& a);
Dense operator+(const Dense& a, const Dense& b);
Dense applied(cublasOperation_t operation, const Dense& a);
// A matrix that has these sizes after the operation.
Dense random(Type type, cublasOperation_t operation, int rows, int columns);
Dense band(const Dense& a, int below, int above);
// Symmetric or Hermitian, as the operation says.
Dense mirrored(cublasOperation_t operation, const Dense& a);
// It is well conditioned.
Dense triangular(const Dense& a, cublasFillMode_t fill, cublasDiagType_t diagonal);
void expect_near(Type type, const Dense& found, const Dense& expected, Place place = HERE);

// Where each element is stored, or -1 if it is not.
using Layout = std::function<int(int, int)>;
Layout full(int ld);
Layout strided(int n, int increment);
Layout banded(int below, int above, int ld);
Layout packed(cublasFillMode_t fill, int n);
Layout triangle(cublasFillMode_t fill, const Layout& layout, cublasDiagType_t diagonal = non_unit);

// Matrices in device memory, which lie `stride` elements apart. The gaps hold a value that must stay there.
class Operand {
 public:
  Operand(Type element, const std::vector<Dense>& matrices, const Layout& layout);
  Operand(Type element, const Dense& matrix, const Layout& layout)
      : Operand(element, std::vector<Dense>{matrix}, layout) {}
  // These leave two elements between the columns.
  Operand(Type element, const std::vector<Dense>& matrices) : Operand(element, matrices, full(matrices[0].rows + 2)) {}
  Operand(Type element, const Dense& matrix) : Operand(element, std::vector<Dense>{matrix}) {}

  template <class T>
  operator T*() const {
    return reinterpret_cast<T*>(bytes_->data());
  }

  struct List {
    template <class T>
    operator T* const*() const {
      return reinterpret_cast<T* const*>(first);
    }
    void* first;
  };
  List list() const { return {list_->data()}; }

  // Elements that are not stored come back as zero.
  Dense read(int member = 0, Place place = HERE) const;
  void expect(const Dense& expected, int member = 0, Place place = HERE) const;

  Type type;
  std::vector<Dense> members;
  Dense value;  // Of the first member, at the start.
  int ld;
  long long stride = 0;

 private:
  Layout layout_;
  size_t member_bytes_ = 0;
  std::unique_ptr<DeviceArray<char>> bytes_;
  std::unique_ptr<DeviceArray<char*>> list_;
};

std::vector<Dense> several(int count, const std::function<Dense()>& make);

// Scalars in the memory that the pointer mode of the running test names.
class Scalar {
 public:
  Scalar(Type type, const Dense& values);
  // A real type drops the imaginary part.
  Scalar(Type type, double real = 0, double imaginary = 0)
      : Scalar(type, Number(real, is_complex(type) ? imaginary : 0)) {}

  template <class T>
  operator T*() const {
    return static_cast<T*>(address());
  }
  Number read(int i = 0) const;
  void expect(Number expected, Place place = HERE) const { expect_near(type_, read(), expected, place); }

  Number value;

 private:
  void* address() const;

  Type type_;
  mutable std::vector<char> host_;
  DeviceArray<char> device_;
};

// The handle of the running test.
inline cublasHandle_t handle = nullptr;

// Runs the body with host scalars on the default stream, and with device scalars on another.
void in_both_modes(const std::function<void()>& body);
// Does so for the four standard types, each as a subcase.
void for_each_type(const std::function<void(Type)>& body);
