// What cuBLASLt does beside gemm, element by element. omp/ and hip/ each run it.
#pragma once

#include <cmath>

#include "libraries/cublas/operands.hpp"

namespace lockstep::detail::cublasLt {

using cublas::Array;
using cublas::Factor;
using cublas::load;
using cublas::Matrix;
using cublas::store;

// A scalar that was read at the call, or one in device memory, or one there for each row.
struct Scale {
  __host__ __device__ double operator()(int64_t member = 0, int64_t row = 0) const {
    return place.first == nullptr ? value : load(place.member(member), place.type, is_vector ? row : 0);
  }

  double value = 1;
  Array place = {};
  bool is_vector = false;
};

// Where a member's element is, in elements from its first.
__host__ __device__ inline int64_t offset(const Factor& a, int64_t row, int64_t column) {
  return a.is_transposed() ? column + row * a.ld : row + column * a.ld;
}

__host__ __device__ inline double element(const Factor& a, int64_t member, int64_t row, int64_t column) {
  return load(a.member(member), a.type, offset(a, row, column));
}

enum class Activation { none, relu, gelu, gelu_gradient };

// GELU in its approximation by tanh, or the derivative of that. Both are written with the logistic function, which is
// cheaper and does not cancel.
template <class Real>
__host__ __device__ Real gelu(Real x, bool derivative) {
  constexpr Real slope = 1.5957691216057308, cubic = 0.044715;  // The first is twice the root of 2 / pi.
  const Real gate = 1 / (1 + std::exp(-slope * x * (1 + cubic * x * x)));
  return derivative ? gate + gate * (1 - gate) * slope * x * (1 + 3 * cubic * x * x) : x * gate;
}

// d = d_scale activation(alpha a_scale b_scale a + beta c_scale c + bias). A term whose scalar is zero is not read.
struct Epilogue {
  Epilogue(const Factor& from, const Factor& to, int members) : a(from), c(to), d(to), aux(to), count(members) {
    aux.first = nullptr;
  }

  // Returns the element's magnitude before d_scale.
  __host__ __device__ float compute(int64_t member, int64_t i, int64_t j) const {
    const double of_a = alpha(member, i), of_c = beta(member, i);
    double value = of_a == 0 ? 0 : of_a * a_scale() * b_scale() * element(a, member, i, j);
    if (of_c != 0) value += of_c * c_scale() * element(c, member, i, j);
    if (bias.first != nullptr) value += load(bias.member(member), bias.type, i);
    if (activation == Activation::relu && value < 0) value = 0;
    if (activation == Activation::gelu_gradient) value *= curve(element(aux, member, i, j), true);
    if (activation == Activation::gelu) {
      if (aux.first != nullptr) store(aux.member(member), aux.type, offset(aux, i, j), value);
      value = curve(value, false);
    }
    store(d.member(member), d.type, offset(d, i, j), value * d_scale());
    return static_cast<float>(fabs(value));
  }

  __host__ __device__ double curve(double x, bool derivative) const {
    return d.type == CUDA_R_64F ? gelu(x, derivative) : gelu(static_cast<float>(x), derivative);
  }

  Factor a, c, d;
  Factor aux;  // GELU's argument, which one activation saves and the other uses.
  int count;
  Scale alpha, beta = {0};
  Scale a_scale, b_scale, c_scale, d_scale;
  Array bias;
  Activation activation = Activation::none;
  float* largest = nullptr;  // Gets the greatest of those magnitudes.
};

void run(cudaStream_t stream, const Epilogue& epilogue);

// Gives `sums` the sum of each row, for each member.
void sum_rows(cudaStream_t stream, const Factor& a, const Array& sums, int count);

}  // namespace lockstep::detail::cublasLt
