// What omp/ and hip/ each compute. The arguments have been checked, and only a sum may be empty.
#pragma once

#include <optional>

#include "libraries/common/calls.hpp"
#include "operands.hpp"

namespace lockstep::detail::cublas {
// What the backend keeps for a handle.
struct Beneath;
}  // namespace lockstep::detail::cublas

struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
  cublasAtomicsMode_t atomics_mode = CUBLAS_ATOMICS_NOT_ALLOWED;
  lockstep::detail::cublas::Beneath* beneath = nullptr;
};

namespace lockstep::detail::cublas {

using namespace libraries;

inline cublasContext& checked(cublasHandle_t handle) {
  require(handle != nullptr, CUBLAS_STATUS_NOT_INITIALIZED);
  return *handle;
}

// A handle's settings at the time of a call.
struct Context : cublasContext {
  Context(cublasHandle_t handle) : cublasContext(checked(handle)) {}

  bool has_device_scalars() const { return pointer_mode == CUBLAS_POINTER_MODE_DEVICE; }
};

enum class Reduction { largest, smallest, absolute_sum, norm };
enum class Conjugate : bool { no, yes };
enum class Solve : bool { no, yes };
// Whether a rank-k update is a a', a b', or a b' + b a'.
enum class Terms { square, one, two };

namespace backend {

Beneath* open();
void close(Beneath* beneath);

// Level 1. Vectors of 16-bit elements are computed in single precision.
void reduce(const Context& context, Reduction reduction, const Vector& x, const Array& result);
void dot(const Context& context, Conjugate conjugate, const Vector& x, const Vector& y, const Array& result);
void axpy(const Context& context, const Array& alpha, const Vector& x, const Vector& y);
void scal(const Context& context, const Array& alpha, const Vector& x);
void copy(const Context& context, const Vector& x, const Vector& y);
void swap(const Context& context, const Vector& x, const Vector& y);
void rot(const Context& context, const Vector& x, const Vector& y, const Array& c, const Array& s);
void rotm(const Context& context, const Vector& x, const Vector& y, const Array& param);
void rotg(const Context& context, const Array& a, const Array& b, const Array& c, const Array& s);
void rotmg(const Context& context, const Array& d1, const Array& d2, const Array& x1, const Array& y1,
           const Array& param);

// Level 2. A real matrix that is banded or packed counts as Hermitian, and not as symmetric.
void multiply_vector(const Context& context, const Array& alpha, const Factor& a, const Vector& x, const Array& beta,
                     const Vector& y, int count);
void apply_triangle(const Context& context, Solve solve, const Factor& a, const Vector& x);
void update(const Context& context, Conjugate conjugate, const Array& alpha, const Vector& x,
            const std::optional<Vector>& y, const Matrix& a);

// Level 3. The type of gemm's scalars is the one that it computes in.
void gemm(const Context& context, const Array& alpha, const Factor& a, const Factor& b, const Array& beta,
          const Matrix& c, int count);
void symm(const Context& context, Side side, const Array& alpha, const Matrix& a, const Matrix& b, const Array& beta,
          const Matrix& c);
void update(const Context& context, Terms terms, const Array& alpha, const Factor& a, const Factor& b,
            const Array& beta, const Matrix& c);
void trmm(const Context& context, Side side, const Array& alpha, const Factor& a, const Matrix& b, const Matrix& c);
void trsm(const Context& context, Side side, const Array& alpha, const Factor& a, const Matrix& b, int count);

void geam(const Context& context, const Array& alpha, const Factor& a, const Array& beta, const Factor& b,
          const Matrix& c);
void dgmm(const Context& context, Side side, const Matrix& a, const Vector& x, const Matrix& c);
// Between two ways of storing one shape.
void copy(const Context& context, const Matrix& from, const Matrix& to);

// Batches of factorizations. `info` is in device memory. Without `pivots`, no rows are exchanged.
void getrf(const Context& context, const Matrix& a, int* pivots, int* info, int count);
void getrs(const Context& context, const Factor& a, const int* pivots, const Matrix& b, int count);
void getri(const Context& context, const Matrix& a, const int* pivots, const Matrix& c, int* info, int count);
void matinv(const Context& context, const Matrix& a, const Matrix& c, int* info, int count);
void geqrf(const Context& context, const Matrix& a, const Array& tau, int count);
void gels(const Context& context, const Matrix& a, const Matrix& c, int* info, int count);

}  // namespace backend
}  // namespace lockstep::detail::cublas
