// The few kernels that fit CUDA's operands to what hipSPARSE takes. All counts may be zero.
#pragma once

#include <cuda_runtime.h>

#include "libraries/cusparse/operands.hpp"

namespace lockstep::detail::cusparse::backend {

Scalar constant(cudaDataType type, double value);
bool is_known_zero(const Scalar& scalar);

// to = alpha * from + beta * to, for any types and layouts. An operand whose factor is zero is not read.
void blend(cudaStream_t stream, const Scalar& alpha, const Dense& from, const Scalar& beta, const Dense& to);

inline void copy(cudaStream_t stream, const Dense& from, const Dense& to) {
  blend(stream, constant(CUDA_R_32F, 1), from, constant(CUDA_R_32F, 0), to);
}

inline void scale(cudaStream_t stream, const Scalar& beta, const Dense& array) {
  blend(stream, constant(CUDA_R_32F, 0), array, beta, array);
}

inline void clear(cudaStream_t stream, const Dense& array) { scale(stream, constant(CUDA_R_32F, 0), array); }

// Writes the offsets of a matrix in CSR that has no entries.
void clear_offsets(cudaStream_t stream, const Sparse& a);

// Replaces the diagonal's entries.
void set_diagonal(cudaStream_t stream, const Dense& diagonal, const Sparse& a);

// Lowers `first` to each row, in the base of `a`, whose diagonal entry is zero.
void find_zero_on_diagonal(cudaStream_t stream, const Sparse& a, unsigned* first);

// Adds to `total` how many multiplications the product takes.
void add_product_count(cudaStream_t stream, const Sparse& a, const Sparse& b, unsigned long long* total);

}  // namespace lockstep::detail::cusparse::backend
