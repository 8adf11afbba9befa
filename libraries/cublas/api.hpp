// What the functions of cuBLAS's table call. These check the arguments and pass them to the backend.
#pragma once

#include "backend.hpp"

namespace lockstep::detail::cublas {

using Type = cudaDataType;

// A function with its first arguments fixed.
template <auto function, auto... fixed>
struct Variant {
  template <class... Arguments>
  void operator()(Arguments... arguments) const {
    function(fixed..., arguments...);
  }
};

// Handles and transfers.
cublasStatus_t status_of(cudaError_t error);
const char* status_name(cublasStatus_t status);
const char* status_string(cublasStatus_t status);
void create(cublasHandle_t* handle);
void destroy(cublasHandle_t handle);
void set_stream(cublasHandle_t handle, cudaStream_t stream);
void set_pointer_mode(cublasHandle_t handle, cublasPointerMode_t mode);
void set_math_mode(cublasHandle_t handle, cublasMath_t mode);
void set_atomics_mode(cublasHandle_t handle, cublasAtomicsMode_t mode);
void set_workspace(cublasHandle_t handle, void* workspace, size_t bytes);
void get_stream(const Context& context, cudaStream_t* stream);
void get_pointer_mode(const Context& context, cublasPointerMode_t* mode);
void get_math_mode(const Context& context, cublasMath_t* mode);
void get_atomics_mode(const Context& context, cublasAtomicsMode_t* mode);
void get_version(cublasHandle_t, int* version);
void get_property(libraryPropertyType property, int* value);
void transfer_matrix(int rows, int columns, int element_size, const void* a, int lda, void* b, int ldb,
                     std::optional<cudaStream_t> stream = {});
void transfer_vector(int n, int element_size, const void* x, int incx, void* y, int incy,
                     std::optional<cudaStream_t> stream = {});

// Level 1.
void reduce(Reduction reduction, const Context& context, int n, Array x, int incx, Array result);
void dot(Conjugate conjugate, const Context& context, int n, Array x, int incx, Array y, int incy, Array result);
void axpy(const Context& context, int n, Array alpha, Array x, int incx, Array y, int incy);
void scal(const Context& context, int n, Array alpha, Array x, int incx);
void copy(const Context& context, int n, Array x, int incx, Array y, int incy);
void swap(const Context& context, int n, Array x, int incx, Array y, int incy);
void rot(const Context& context, int n, Array x, int incx, Array y, int incy, Array c, Array s);
void rotm(const Context& context, int n, Array x, int incx, Array y, int incy, Array param);
void rotg(const Context& context, Array a, Array b, Array c, Array s);
void rotmg(const Context& context, Array d1, Array d2, Array x1, Array y1, Array param);
void axpy_ex(const Context& context, int n, const void* alpha, Type alpha_type, const void* x, Type x_type, int incx,
             void* y, Type y_type, int incy, Type execution_type);
void scal_ex(const Context& context, int n, const void* alpha, Type alpha_type, void* x, Type x_type, int incx,
             Type execution_type);
void dot_ex(Conjugate conjugate, const Context& context, int n, const void* x, Type x_type, int incx, const void* y,
            Type y_type, int incy, void* result, Type result_type, Type execution_type);
void nrm2_ex(const Context& context, int n, const void* x, Type x_type, int incx, void* result, Type result_type,
             Type execution_type);
void rot_ex(const Context& context, int n, void* x, Type x_type, int incx, void* y, Type y_type, int incy,
            const void* c, const void* s, Type cs_type, Type execution_type);
inline constexpr Variant<reduce, Reduction::largest> iamax;
inline constexpr Variant<reduce, Reduction::smallest> iamin;
inline constexpr Variant<reduce, Reduction::absolute_sum> asum;
inline constexpr Variant<reduce, Reduction::norm> nrm2;
inline constexpr Variant<dot, Conjugate::no> dotu;
inline constexpr Variant<dot, Conjugate::yes> dotc;
inline constexpr Variant<dot_ex, Conjugate::no> dotu_ex;
inline constexpr Variant<dot_ex, Conjugate::yes> dotc_ex;

// Level 2.
void gemv(const Context& context, Operation trans, int m, int n, Array alpha, Array a, int lda, Array x, int incx,
          Array beta, Array y, int incy, int count = 1);
void gemv_strided(const Context& context, Operation trans, int m, int n, Array alpha, Array a, int lda,
                  int64_t stride_a, Array x, int incx, int64_t stride_x, Array beta, Array y, int incy,
                  int64_t stride_y, int count);
void gbmv(const Context& context, Operation trans, int m, int n, int kl, int ku, Array alpha, Array a, int lda, Array x,
          int incx, Array beta, Array y, int incy);
void mirrored_mv(Shape shape, const Context& context, Fill uplo, int n, Array alpha, Array a, int lda, Array x,
                 int incx, Array beta, Array y, int incy);
void hbmv(const Context& context, Fill uplo, int n, int k, Array alpha, Array a, int lda, Array x, int incx, Array beta,
          Array y, int incy);
void hpmv(const Context& context, Fill uplo, int n, Array alpha, Array a, Array x, int incx, Array beta, Array y,
          int incy);
void full_triangle(Solve solve, const Context& context, Fill uplo, Operation trans, Diagonal diag, int n, Array a,
                   int lda, Array x, int incx);
void banded_triangle(Solve solve, const Context& context, Fill uplo, Operation trans, Diagonal diag, int n, int k,
                     Array a, int lda, Array x, int incx);
void packed_triangle(Solve solve, const Context& context, Fill uplo, Operation trans, Diagonal diag, int n, Array a,
                     Array x, int incx);
void ger(Conjugate conjugate, const Context& context, int m, int n, Array alpha, Array x, int incx, Array y, int incy,
         Array a, int lda);
void rank_1(Shape shape, const Context& context, Fill uplo, int n, Array alpha, Array x, int incx, Array a, int lda);
void rank_2(Shape shape, const Context& context, Fill uplo, int n, Array alpha, Array x, int incx, Array y, int incy,
            Array a, int lda);
void hpr(const Context& context, Fill uplo, int n, Array alpha, Array x, int incx, Array a);
void hpr2(const Context& context, Fill uplo, int n, Array alpha, Array x, int incx, Array y, int incy, Array a);
inline constexpr Variant<mirrored_mv, Shape::symmetric> symv;
inline constexpr Variant<mirrored_mv, Shape::hermitian> hemv;
inline constexpr Variant<full_triangle, Solve::no> trmv;
inline constexpr Variant<full_triangle, Solve::yes> trsv;
inline constexpr Variant<banded_triangle, Solve::no> tbmv;
inline constexpr Variant<banded_triangle, Solve::yes> tbsv;
inline constexpr Variant<packed_triangle, Solve::no> tpmv;
inline constexpr Variant<packed_triangle, Solve::yes> tpsv;
inline constexpr Variant<ger, Conjugate::no> geru;
inline constexpr Variant<ger, Conjugate::yes> gerc;
inline constexpr Variant<rank_1, Shape::symmetric> syr;
inline constexpr Variant<rank_1, Shape::hermitian> her;
inline constexpr Variant<rank_2, Shape::symmetric> syr2;
inline constexpr Variant<rank_2, Shape::hermitian> her2;

// Level 3.
void gemm(const Context& context, Operation transa, Operation transb, int m, int n, int k, Array alpha, Array a,
          int lda, Array b, int ldb, Array beta, Array c, int ldc, int count = 1);
void gemm_strided(const Context& context, Operation transa, Operation transb, int m, int n, int k, Array alpha, Array a,
                  int lda, int64_t stride_a, Array b, int ldb, int64_t stride_b, Array beta, Array c, int ldc,
                  int64_t stride_c, int count);
void gemm_grouped(const Context& context, const Operation* transa, const Operation* transb, const int* m, const int* n,
                  const int* k, Array alpha, Array a, const int* lda, Array b, const int* ldb, Array beta, Array c,
                  const int* ldc, int groups, const int* sizes);
void gemm_single_ex(const Context& context, Operation transa, Operation transb, int m, int n, int k, Array alpha,
                    const void* a, Type a_type, int lda, const void* b, Type b_type, int ldb, Array beta, void* c,
                    Type c_type, int ldc);
void gemm_ex(const Context& context, Operation transa, Operation transb, int m, int n, int k, const void* alpha,
             const void* a, Type a_type, int lda, const void* b, Type b_type, int ldb, const void* beta, void* c,
             Type c_type, int ldc, cublasComputeType_t compute_type, cublasGemmAlgo_t algorithm);
void gemm_batched_ex(const Context& context, Operation transa, Operation transb, int m, int n, int k, const void* alpha,
                     const void* a, Type a_type, int lda, const void* b, Type b_type, int ldb, const void* beta,
                     const void* c, Type c_type, int ldc, int count, cublasComputeType_t compute_type,
                     cublasGemmAlgo_t algorithm);
void gemm_strided_ex(const Context& context, Operation transa, Operation transb, int m, int n, int k, const void* alpha,
                     const void* a, Type a_type, int lda, int64_t stride_a, const void* b, Type b_type, int ldb,
                     int64_t stride_b, const void* beta, void* c, Type c_type, int ldc, int64_t stride_c, int count,
                     cublasComputeType_t compute_type, cublasGemmAlgo_t algorithm);
void gemm_grouped_ex(const Context& context, const Operation* transa, const Operation* transb, const int* m,
                     const int* n, const int* k, const void* alpha, const void* a, Type a_type, const int* lda,
                     const void* b, Type b_type, const int* ldb, const void* beta, const void* c, Type c_type,
                     const int* ldc, int groups, const int* sizes, cublasComputeType_t compute_type);
void mirrored_mm(Shape shape, const Context& context, Side side, Fill uplo, int m, int n, Array alpha, Array a, int lda,
                 Array b, int ldb, Array beta, Array c, int ldc);
void rank_2k(Shape shape, Terms terms, const Context& context, Fill uplo, Operation trans, int n, int k, Array alpha,
             Array a, int lda, Array b, int ldb, Array beta, Array c, int ldc);
void rank_k(Shape shape, const Context& context, Fill uplo, Operation trans, int n, int k, Array alpha, Array a,
            int lda, Array beta, Array c, int ldc);
void rank_k_ex(Shape shape, const Context& context, Fill uplo, Operation trans, int n, int k, Array alpha,
               const void* a, Type a_type, int lda, Array beta, void* c, Type c_type, int ldc);
void trmm(const Context& context, Side side, Fill uplo, Operation trans, Diagonal diag, int m, int n, Array alpha,
          Array a, int lda, Array b, int ldb, Array c, int ldc);
void trsm(const Context& context, Side side, Fill uplo, Operation trans, Diagonal diag, int m, int n, Array alpha,
          Array a, int lda, Array b, int ldb, int count = 1);
void geam(const Context& context, Operation transa, Operation transb, int m, int n, Array alpha, Array a, int lda,
          Array beta, Array b, int ldb, Array c, int ldc);
void dgmm(const Context& context, Side side, int m, int n, Array a, int lda, Array x, int incx, Array c, int ldc);
void tpttr(const Context& context, Fill uplo, int n, Array ap, Array a, int lda);
void trttp(const Context& context, Fill uplo, int n, Array a, int lda, Array ap);
inline constexpr Variant<mirrored_mm, Shape::symmetric> symm;
inline constexpr Variant<mirrored_mm, Shape::hermitian> hemm;
inline constexpr Variant<rank_k, Shape::symmetric> syrk;
inline constexpr Variant<rank_k, Shape::hermitian> herk;
inline constexpr Variant<rank_k_ex, Shape::symmetric> syrk_ex;
inline constexpr Variant<rank_k_ex, Shape::hermitian> herk_ex;
inline constexpr Variant<rank_2k, Shape::symmetric, Terms::one> syrkx;
inline constexpr Variant<rank_2k, Shape::hermitian, Terms::one> herkx;
inline constexpr Variant<rank_2k, Shape::symmetric, Terms::two> syr2k;
inline constexpr Variant<rank_2k, Shape::hermitian, Terms::two> her2k;

// Batches of factorizations.
void getrf(const Context& context, int n, Array a, int lda, int* pivots, int* info, int count);
void getrs(const Context& context, Operation trans, int n, int nrhs, Array a, int lda, const int* pivots, Array b,
           int ldb, int* info, int count);
void getri(const Context& context, int n, Array a, int lda, const int* pivots, Array c, int ldc, int* info, int count);
void matinv(const Context& context, int n, Array a, int lda, Array c, int ldc, int* info, int count);
void geqrf(const Context& context, int m, int n, Array a, int lda, Array tau, int* info, int count);
void gels(const Context& context, Operation trans, int m, int n, int nrhs, Array a, int lda, Array c, int ldc,
          int* info, int* device_info, int count);

// A function that takes sizes of 64 bits, as long as they fit the 32 of the libraries beneath.
template <auto function, auto... fixed>
struct Wide {
  template <class... Arguments>
  void operator()(Arguments... arguments) const {
    function(fixed..., narrow(arguments)...);
  }

  template <class T>
  static T narrow(T argument) {
    return argument;
  }
  static int narrow(int64_t size) {
    require(size == static_cast<int>(size), CUBLAS_STATUS_NOT_SUPPORTED);
    return static_cast<int>(size);
  }
};

inline constexpr Wide<reduce, Reduction::largest> iamax_64;
inline constexpr Wide<reduce, Reduction::norm> nrm2_64;
inline constexpr Wide<axpy> axpy_64;
inline constexpr Wide<dgmm> dgmm_64;

template <class... Arguments>
void gemv_64(Arguments... arguments) {
  Wide<gemv>()(arguments..., 1);
}

template <class... Arguments>
void gemm_64(Arguments... arguments) {
  Wide<gemm>()(arguments..., 1);
}

}  // namespace lockstep::detail::cublas
