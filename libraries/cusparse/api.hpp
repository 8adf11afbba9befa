// What the functions of cuSPARSE's table call.
#pragma once

#include <functional>
#include <tuple>

#include "arguments.hpp"

namespace lockstep::detail::cusparse {

struct TrianglePlan {
  std::shared_ptr<backend::Triangle> triangle;
  cudaDataType type;
  int64_t rows;
};

struct FactorPlan {
  std::shared_ptr<backend::Factors> factors;
  Sparse analysed;
  Boost boost;
};

}  // namespace lockstep::detail::cusparse

struct cusparseSpSVDescr : lockstep::detail::cusparse::TrianglePlan {};
struct cusparseSpSMDescr : lockstep::detail::cusparse::TrianglePlan {};
struct csrilu02Info : lockstep::detail::cusparse::FactorPlan {};
struct csric02Info : lockstep::detail::cusparse::FactorPlan {};

struct cusparseSpGEMMDescr {
  int64_t product_count = -1;  // Until the work has been estimated.
  std::shared_ptr<lockstep::detail::cusparse::backend::Product> product;
  lockstep::detail::cusparse::Sparse shape;  // Of the product, without arrays.
  bool has_values = false;
};

namespace lockstep::detail::cusparse {

inline cusparseStatus_t status_of(cudaError_t error) {
  return error == cudaErrorMemoryAllocation ? CUSPARSE_STATUS_ALLOC_FAILED : CUSPARSE_STATUS_EXECUTION_FAILED;
}

using Handle = cusparseHandle_t;
using Operation = cusparseOperation_t;
using SparseIn = cusparseConstSpMatDescr_t;
using DenseIn = cusparseConstDnMatDescr_t;

// products.cpp
void axpby(Handle handle, const void* alpha, cusparseConstSpVecDescr_t x, const void* beta, cusparseDnVecDescr_t y);
void gather(Handle handle, cusparseConstDnVecDescr_t y, cusparseSpVecDescr_t x);
void scatter(Handle handle, cusparseConstSpVecDescr_t x, cusparseDnVecDescr_t y);
void rotate(Handle handle, const void* c, const void* s, cusparseSpVecDescr_t x, cusparseDnVecDescr_t y);
void dot(Handle handle, Operation op, cusparseConstSpVecDescr_t x, cusparseConstDnVecDescr_t y, const void* result,
         cudaDataType compute_type, Workspace workspace);
void spmv(Handle handle, Operation op, const void* alpha, SparseIn a, cusparseConstDnVecDescr_t x, const void* beta,
          cusparseDnVecDescr_t y, cudaDataType compute_type, cusparseSpMVAlg_t algorithm, Workspace workspace);
void spmm(Handle handle, Operation op_a, Operation op_b, const void* alpha, SparseIn a, DenseIn b, const void* beta,
          DenseIn c, cudaDataType compute_type, cusparseSpMMAlg_t algorithm, Workspace workspace);
void sddmm(Handle handle, Operation op_a, Operation op_b, const void* alpha, DenseIn a, DenseIn b, const void* beta,
           SparseIn c, cudaDataType compute_type, cusparseSDDMMAlg_t algorithm, Workspace workspace);

// No backend has anything to prepare, so preprocessing checks the arguments, as a query of the buffer's size does.
template <class Argument>
auto as_query(Argument argument) {
  if constexpr (std::is_same_v<Argument, void*>) {
    size_t bytes = 0;
    return Workspace(&bytes);
  } else {
    return argument;
  }
}

inline const auto prepare_spmv = [](auto... arguments) { spmv(as_query(arguments)...); };
inline const auto prepare_spmm = [](auto... arguments) { spmm(as_query(arguments)...); };
inline const auto prepare_sddmm = [](auto... arguments) { sddmm(as_query(arguments)...); };

// sparse_products.cpp

// The arguments that all stages of SpGEMM share, checked.
struct ProductCall {
  ProductCall(Handle handle, Operation op_a, Operation op_b, SparseIn left, SparseIn right, cusparseSpMatDescr_t result,
              cusparseSpGEMMAlg_t algorithm, cusparseSpGEMMDescr_t descriptor);
  ProductCall(Handle handle, Operation op_a, Operation op_b, const void* alpha_given, SparseIn left, SparseIn right,
              const void* beta_given, cusparseSpMatDescr_t result, cudaDataType compute_type,
              cusparseSpGEMMAlg_t algorithm, cusparseSpGEMMDescr_t descriptor);

  void estimate_work(size_t* bytes, const void* buffer) const;
  void estimate_memory(float chunk_fraction, size_t* bytes, const void* buffer, size_t* compute_bytes) const;
  void find(bool has_values, size_t* bytes, const void* buffer) const;
  void copy_pattern(size_t* bytes, const void* buffer) const;
  void copy() const;
  void compute_again() const;

 private:
  void require_found() const;

  const backend::Context& context_;
  Sparse a_;
  Sparse b_;
  Sparse c_;
  int64_t& nnz_;  // In the descriptor of C.
  cusparseSpGEMMDescr& plan_;
  cusparseSpGEMMAlg_t algorithm_;
  Scalar alpha_{};
  Scalar beta_{};
};

// Makes a ProductCall of the first arguments, and calls `stage` with it and the others.
template <class Stage, class Arguments, size_t... shared, size_t... own>
void run_stage(Stage stage, const Arguments& arguments, std::index_sequence<shared...>, std::index_sequence<own...>) {
  std::invoke(stage, ProductCall(std::get<shared>(arguments)...), std::get<sizeof...(shared) + own>(arguments)...);
}

template <size_t own_count, class Stage>
constexpr auto product_stage(Stage stage) {
  return [stage](auto... arguments) {
    run_stage(stage, std::tuple(arguments...), std::make_index_sequence<sizeof...(arguments) - own_count>(),
              std::make_index_sequence<own_count>());
  };
}

void compute(const ProductCall& call, size_t* bytes, void* buffer);
void find_pattern(const ProductCall& call, size_t* bytes2, void* buffer2, size_t* bytes3, void* buffer3, size_t* bytes4,
                  void* buffer4);

inline constexpr auto estimate_work = product_stage<2>(&ProductCall::estimate_work);
inline constexpr auto estimate_memory = product_stage<4>(&ProductCall::estimate_memory);
inline constexpr auto compute_product = product_stage<2>(compute);
inline constexpr auto copy_product = product_stage<0>(&ProductCall::copy);
inline constexpr auto find_reused_pattern = product_stage<6>(find_pattern);
inline constexpr auto copy_reused_pattern = product_stage<2>(&ProductCall::copy_pattern);
inline constexpr auto compute_reused_product = product_stage<0>(&ProductCall::compute_again);
void get_product_count(cusparseSpGEMMDescr_t plan, int64_t* count);

// solvers.cpp
void analyse_spsv(Handle handle, Operation op, const void* alpha, SparseIn a, cusparseConstDnVecDescr_t x,
                  cusparseDnVecDescr_t y, cudaDataType compute_type, cusparseSpSVAlg_t algorithm, TrianglePlan* plan,
                  Workspace workspace);
void spsv(Handle handle, Operation op, const void* alpha, SparseIn a, cusparseConstDnVecDescr_t x,
          cusparseDnVecDescr_t y, cudaDataType compute_type, cusparseSpSVAlg_t algorithm, TrianglePlan* plan);
void analyse_spsm(Handle handle, Operation op_a, Operation op_b, const void* alpha, SparseIn a, DenseIn b, DenseIn c,
                  cudaDataType compute_type, cusparseSpSMAlg_t algorithm, TrianglePlan* plan, Workspace workspace);
void spsm(Handle handle, Operation op_a, Operation op_b, const void* alpha, SparseIn a, DenseIn b, DenseIn c,
          cudaDataType compute_type, cusparseSpSMAlg_t algorithm, TrianglePlan* plan);
void update_triangle(Handle handle, TrianglePlan* plan, void* values, int part);

void gtsv_columns(bool pivots, Handle handle, int m, int n, Values dl, Values d, Values du, Values b, int ldb,
                  Workspace workspace);
template <bool pivots, class... Arguments>
void gtsv(Arguments... arguments) {
  gtsv_columns(pivots, arguments...);
}
void gtsv_strided(Handle handle, int m, Values dl, Values d, Values du, Values x, int count, int stride,
                  Workspace workspace);
void gtsv_interleaved(Handle handle, int algorithm, int m, Values dl, Values d, Values du, Values x, int count,
                      Workspace workspace);
void gpsv_interleaved(Handle handle, int algorithm, int m, Values ds, Values dl, Values d, Values du, Values dw,
                      Values x, int count, Workspace workspace);

// Either kind of an incomplete factorization's info.
struct FactorInfo {
  FactorInfo(csrilu02Info_t info) : plan(info), is_cholesky(false) {}
  FactorInfo(csric02Info_t info) : plan(info), is_cholesky(true) {}

  FactorPlan* plan;
  bool is_cholesky;
};

void size_factorization(Handle handle, int m, int nnz, cusparseMatDescr_t description, Values values,
                        const int* offsets, const int* indices, FactorInfo info, int* bytes);
void analyse_factorization(Handle handle, int m, int nnz, cusparseMatDescr_t description, Values values,
                           const int* offsets, const int* indices, FactorInfo info, int policy, void* buffer);
void factorize(Handle handle, int m, int nnz, cusparseMatDescr_t description, Values values, const int* offsets,
               const int* indices, FactorInfo info, int policy, void* buffer);
void get_zero_pivot(Handle handle, FactorPlan* plan, int* position);
void set_boost(Handle handle, FactorPlan* plan, int enable, const double* tolerance, Values value);

// conversions.cpp
void count_sum(Handle handle, int m, int n, cusparseMatDescr_t description_a, int nnz_a, const int* offsets_a,
               const int* indices_a, cusparseMatDescr_t description_b, int nnz_b, const int* offsets_b,
               const int* indices_b, cusparseMatDescr_t description_c, int* offsets_c, int* nnz_c, void* buffer);
void add(Handle handle, int m, int n, Values alpha, cusparseMatDescr_t description_a, int nnz_a, Values values_a,
         const int* offsets_a, const int* indices_a, Values beta, cusparseMatDescr_t description_b, int nnz_b,
         Values values_b, const int* offsets_b, const int* indices_b, cusparseMatDescr_t description_c, Values values_c,
         const int* offsets_c, const int* indices_c, Workspace workspace);
void sparse_to_dense(Handle handle, SparseIn a, DenseIn b, int algorithm, Workspace workspace);
void analyse_dense(Handle handle, DenseIn a, cusparseSpMatDescr_t b, int algorithm, Workspace workspace);
void dense_to_sparse(Handle handle, DenseIn a, SparseIn b, int algorithm, void* buffer);
void csr_to_csc(Handle handle, int m, int n, int nnz, const void* values, const int* offsets, const int* indices,
                void* csc_values, int* csc_offsets, int* csc_indices, cudaDataType type, cusparseAction_t action,
                cusparseIndexBase_t base, int algorithm, Workspace workspace);
void coo_to_csr(Handle handle, const int* row_indices, int nnz, int m, int* offsets, cusparseIndexBase_t base);
void csr_to_coo(Handle handle, const int* offsets, int nnz, int m, int* row_indices, cusparseIndexBase_t base);
void count_nonzeros(Handle handle, cusparseDirection_t direction, int m, int n, cusparseMatDescr_t description,
                    Values a, int lda, int* counts, int* total);
void make_identity(Handle handle, int n, int* permutation);
void size_sort(Handle handle, int m, int n, int nnz, const int* offsets, const int* indices, size_t* bytes);
void sort_csr(Handle handle, int m, int n, int nnz, cusparseMatDescr_t description, const int* offsets, int* indices,
              int* permutation, void* buffer);
void sort_by_row(Handle handle, int m, int n, int nnz, int* row_indices, int* column_indices, int* permutation,
                 void* buffer);

template <class... Others>
void sort_csc(Handle handle, int m, int n, Others... others) {
  sort_csr(handle, n, m, others...);
}

inline void sort_by_column(Handle handle, int m, int n, int nnz, int* rows, int* columns, int* permutation,
                           void* buffer) {
  sort_by_row(handle, n, m, nnz, columns, rows, permutation, buffer);
}

}  // namespace lockstep::detail::cusparse
