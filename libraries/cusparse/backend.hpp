// What omp/ and hip/ each define. The arguments have been checked, and the work goes to the context's stream.
#pragma once

#include <cuda_runtime.h>

#include <memory>

#include "operands.hpp"

namespace lockstep::detail::cusparse::backend {

struct Library;   // The handle of the library beneath.
struct Triangle;  // An analysed triangular matrix, with its own copy of the values.
struct Product;   // A product of two sparse matrices, before it is copied to the program's arrays.
struct Factors;   // What an incomplete factorization has found.

struct Context {
  cudaStream_t stream = nullptr;
  bool has_device_scalars = false;  // It also says where single results go.
  std::shared_ptr<Library> library;
};

std::shared_ptr<Library> open_library();

// An output is not read if beta is zero. The type of alpha is the one to compute in.
void axpby(const Context& context, const Scalar& alpha, const SparseVector& x, const Scalar& beta, const Dense& y);
void gather(const Context& context, const Dense& y, const SparseVector& x);
void scatter(const Context& context, const SparseVector& x, const Dense& y);
void rotate(const Context& context, const Scalar& c, const Scalar& s, const SparseVector& x, const Dense& y);
void dot(const Context& context, bool conjugates, const SparseVector& x, const Dense& y, const Dense& result);

void multiply_vector(const Context& context, const Scalar& alpha, const Sparse& a, const Dense& x, const Scalar& beta,
                     const Dense& y);
void multiply_matrix(const Context& context, const Scalar& alpha, const Sparse& a, const Dense& b, const Scalar& beta,
                     const Dense& c);
void sample_product(const Context& context, const Scalar& alpha, const Dense& a, const Dense& b, const Scalar& beta,
                    const Sparse& c);

// The first two wait for the stream. A product that was found without values gets them from refresh_product.
int64_t count_products(const Context& context, const Sparse& a, const Sparse& b);
std::shared_ptr<Product> find_product(const Context& context, const Sparse& a, const Sparse& b, bool has_values,
                                      int64_t& nnz);
void refresh_product(const Context& context, const std::shared_ptr<Product>& product, const Sparse& a, const Sparse& b);
void copy_pattern(const Context& context, const std::shared_ptr<Product>& product, const Sparse& c);
void copy_values(const Context& context, const Scalar& alpha, const std::shared_ptr<Product>& product,
                 const Scalar& beta, const Sparse& c);

// `is_lower` is about the matrix as it is stored. Solves are expected to have `columns` right-hand sides.
std::shared_ptr<Triangle> analyse_triangle(const Context& context, const Sparse& a, bool is_lower, bool is_unit,
                                           int64_t columns);
void update_triangle(const Context& context, const std::shared_ptr<Triangle>& triangle, void* values, bool is_diagonal);
void solve_triangle(const Context& context, const Scalar& alpha, const std::shared_ptr<Triangle>& triangle,
                    const Dense& b, const Dense& c);
void solve_banded(const Context& context, const Banded& systems);

std::shared_ptr<Factors> analyse_factors(const Context& context, const Sparse& a, bool is_cholesky);
void factorize(const Context& context, const std::shared_ptr<Factors>& factors, const Sparse& a, const Boost& boost);
// It waits for the stream, and returns whether there is one.
bool find_zero_pivot(const Context& context, const std::shared_ptr<Factors>& factors, int* position);

// Only its offsets tell how many entries `c` has.
void count_sum(const Context& context, const Sparse& a, const Sparse& b, const Sparse& c, int* nnz);
void add(const Context& context, const Scalar& alpha, const Sparse& a, const Scalar& beta, const Sparse& b,
         const Sparse& c);

void to_dense(const Context& context, const Sparse& a, const Dense& b);
// It waits for the stream. The offsets of `b` are written by this or by from_dense, which needs an entry to run.
int64_t count_entries(const Context& context, const Dense& a, const Sparse& b);
void from_dense(const Context& context, const Dense& a, const Sparse& b);
void count_by_row(const Context& context, const Dense& a, int* counts, int* total);
void transpose(const Context& context, const Sparse& a, const Sparse& b, bool has_values);
// It writes the offsets of `b` from those of `a`. One is in CSR and the other in COO.
void convert_rows(const Context& context, const Sparse& a, const Sparse& b);
void make_identity(const Context& context, int count, int* permutation);
// The permutation, if there is one, moves as values would.
void sort(const Context& context, const Sparse& a, int* permutation);

}  // namespace lockstep::detail::cusparse::backend
