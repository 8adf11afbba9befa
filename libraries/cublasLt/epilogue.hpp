// What cuBLASLt does beside gemm, element by element. omp/ and hip/ each run it.
#pragma once

#include <cublasLt.h>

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

// A matrix that is stored by columns, or in tiles that are 32 columns wide.
struct Ordered : Factor {
  Ordered(const Factor& a, cublasLtOrder_t stored = CUBLASLT_ORDER_COL) : Factor(a), order(stored) {}

  __host__ __device__ bool is_tiled() const { return order != CUBLASLT_ORDER_COL; }

  // Where a member's stored element is, in elements from its first.
  __host__ __device__ int64_t place(int64_t i, int64_t j) const {
    if (!is_tiled()) return i + j * ld;
    const int64_t band = j / 32 * ld, column = j % 32;
    if (order == CUBLASLT_ORDER_COL32) return band + i * 32 + column;
    if (order == CUBLASLT_ORDER_COL4_4R2_8C)
      return band + i / 8 * 256 + i % 2 * 128 + column / 4 * 16 + i % 8 / 2 * 4 + column % 4;
    return band + (i / 32 * 32 + i % 8 / 2 * 8 + i % 32 / 8 * 2 + i % 2) * 32 + column;
  }

  cublasLtOrder_t order;
};

// The same for an element of the matrix after its operation.
__host__ __device__ inline int64_t offset(const Ordered& a, int64_t row, int64_t column) {
  return a.is_transposed() ? a.place(column, row) : a.place(row, column);
}

__host__ __device__ inline double element(const Ordered& a, int64_t member, int64_t row, int64_t column) {
  return load(a.member(member), a.type, offset(a, row, column));
}

enum class Activation { none, relu, relu_gradient, gelu, gelu_gradient };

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
  Epilogue(const Ordered& from, const Ordered& to, int members) : a(from), c(to), d(to), aux(to), count(members) {
    aux.first = nullptr;
  }

  __host__ __device__ bool saves_mask() const { return activation == Activation::relu && aux.first != nullptr; }

  // Computes a stretch of one of D's stored columns, and returns the greatest magnitude before d_scale. Where a mask is
  // saved, a stretch holds whole bytes of it.
  __host__ __device__ float compute(int64_t member, int64_t line, int64_t first, int64_t end) const {
    float greatest = 0;
    unsigned bits = 0;
    for (int64_t along = first; along < end; ++along) {
      const int64_t i = d.is_transposed() ? line : along, j = d.is_transposed() ? along : line;
      const double argument = sum(member, i, j), value = activated(argument, member, i, j);
      if (saves_mask()) {
        bits = (i % 8 == 0 ? 0 : bits) | (argument < 0 ? 0U : 1U) << i % 8;
        mask(member, i, j) = static_cast<uint8_t>(bits);
      }
      store(d.member(member), d.type, offset(d, i, j), value * d_scale());
      const auto magnitude = static_cast<float>(fabs(value));
      if (magnitude > greatest) greatest = magnitude;
    }
    return greatest;
  }

  __host__ __device__ double sum(int64_t member, int64_t i, int64_t j) const {
    const double of_a = alpha(member, i), of_c = beta(member, i);
    double value = of_a == 0 ? 0 : of_a * a_scale() * b_scale() * element(a, member, i, j);
    if (of_c != 0) value += of_c * c_scale() * element(c, member, i, j);
    return bias.first == nullptr ? value : value + load(bias.member(member), bias.type, i);
  }

  __host__ __device__ double activated(double value, int64_t member, int64_t i, int64_t j) const {
    if (activation == Activation::none) return value;
    if (activation == Activation::relu) return value < 0 ? 0 : value;
    if (activation == Activation::relu_gradient) return (mask(member, i, j) >> i % 8 & 1) != 0 ? value : 0;
    if (activation == Activation::gelu_gradient) return value * curve(element(aux, member, i, j), true);
    if (aux.first != nullptr) store(aux.member(member), aux.type, offset(aux, i, j), value);
    return curve(value, false);
  }

  __host__ __device__ uint8_t& mask(int64_t member, int64_t i, int64_t j) const {
    return static_cast<uint8_t*>(aux.member(member))[aux.place(i / 8, j)];
  }

  __host__ __device__ double curve(double x, bool derivative) const {
    return d.type == CUDA_R_64F ? gelu(x, derivative) : gelu(static_cast<float>(x), derivative);
  }

  Ordered a, c, d;
  // What an activation saves for its gradient: GELU's argument, or a mask with a bit for each element that ReLU kept.
  Ordered aux;
  int count;
  Scale alpha, beta = {0};
  Scale a_scale, b_scale, c_scale, d_scale;
  Array bias;
  Activation activation = Activation::none;
  float* largest = nullptr;  // Gets the greatest magnitude before d_scale.
};

void run(cudaStream_t stream, const Epilogue& epilogue);

// Gives `sums` the sum of each row, for each member.
void sum_rows(cudaStream_t stream, const Ordered& a, const Array& sums, int count);

}  // namespace lockstep::detail::cublasLt
