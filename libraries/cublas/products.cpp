// The arguments of gemm, in its batched and mixed forms too.
#include "api.hpp"
#include "checks.hpp"

namespace lockstep::detail::cublas {
namespace {

Type scalar_type(cublasComputeType_t compute, Type c, cublasGemmAlgo_t algorithm) {
  const auto is_between = [&](int first, int last) { return first <= algorithm && algorithm <= last; };
  require_valid(is_between(CUBLAS_GEMM_DEFAULT, CUBLAS_GEMM_ALGO23) || algorithm == CUBLAS_GEMM_AUTOTUNE ||
                is_between(CUBLAS_GEMM_DEFAULT_TENSOR_OP, CUBLAS_GEMM_ALGO15_TENSOR_OP));
  return cublas::scalar_type(compute, c);
}

}  // namespace

Type scalar_type(cublasComputeType_t compute, Type c) {
  switch (compute) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC: return CUDA_R_16F;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC: return CUDA_R_32I;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
    case CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT: return is_complex(c) ? CUDA_C_64F : CUDA_R_64F;
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32:
    case CUBLAS_COMPUTE_32F_EMULATED_16BFX9: return is_complex(c) ? CUDA_C_32F : CUDA_R_32F;
  }
  refuse(CUBLAS_STATUS_NOT_SUPPORTED);
}

bool is_product(Type scalar, Type a, Type b, Type c) {
  if (a != b) return false;
  if (scalar == CUDA_R_32F && is_half(a)) return c == a || c == scalar;
  if (a == CUDA_R_8I) return c == scalar && (c == CUDA_R_32I || c == CUDA_R_32F);
  return a == scalar && c == scalar && scalar != CUDA_R_32I;
}

void gemm(const Context& context, Operation transa, Operation transb, int m, int n, int k, Array alpha, Array a,
          int lda, Array b, int ldb, Array beta, Array c, int ldc, int count) {
  const Factor left = factor(transa, a, m, k, lda), right = factor(transb, b, k, n, ldb);
  const Matrix sum = general(c, m, n, ldc);
  require_valid(count >= 0);
  if (sum.is_empty() || count == 0) return;
  require_supported(is_product(alpha.type, a.type, b.type, c.type));
  present(alpha);
  present(beta);
  // A matrix may be null where a scalar keeps it from being used.
  if (!context.has_device_scalars()) {
    const bool multiplies = k > 0 && !equals(alpha, 0);
    if (!multiplies && equals(beta, 1)) return;
    require_valid(c.first != nullptr && (!multiplies || (a.first != nullptr && b.first != nullptr)));
  }
  backend::gemm(context, alpha, left, right, beta, sum, count);
}

void gemm_strided(const Context& context, Operation transa, Operation transb, int m, int n, int k, Array alpha, Array a,
                  int lda, int64_t stride_a, Array b, int ldb, int64_t stride_b, Array beta, Array c, int ldc,
                  int64_t stride_c, int count) {
  gemm(context, transa, transb, m, n, k, alpha, strided(a, stride_a), lda, strided(b, stride_b), ldb, beta,
       strided(c, stride_c), ldc, count);
}

void gemm_grouped(const Context& context, const Operation* transa, const Operation* transb, const int* m, const int* n,
                  const int* k, Array alpha, Array a, const int* lda, Array b, const int* ldb, Array beta, Array c,
                  const int* ldc, int groups, const int* sizes) {
  require_valid(groups >= 0);
  if (groups == 0) return;
  require_supported(!context.has_device_scalars());
  for (const void* list :
       std::initializer_list<const void*>{transa, transb, m, n, k, lda, ldb, ldc, sizes, alpha.first, beta.first})
    require_valid(list != nullptr);
  // The first pass has empty batches, so that a bad group is refused before any work begins.
  for (const bool computes : {false, true}) {
    int64_t done = 0;
    const auto rest = [&](const Array& list) {
      return Array::list_of(static_cast<void**>(list.first) + done, list.type);
    };
    for (int i = 0; i < groups; done += sizes[i++]) {
      gemm(context, transa[i], transb[i], m[i], n[i], k[i], {alpha.at(i), alpha.type}, rest(a), lda[i], rest(b), ldb[i],
           {beta.at(i), beta.type}, rest(c), ldc[i], computes ? sizes[i] : std::min(sizes[i], 0));
    }
  }
}

void gemm_single_ex(const Context& context, Operation transa, Operation transb, int m, int n, int k, Array alpha,
                    const void* a, Type a_type, int lda, const void* b, Type b_type, int ldb, Array beta, void* c,
                    Type c_type, int ldc) {
  gemm(context, transa, transb, m, n, k, alpha, {a, a_type}, lda, {b, b_type}, ldb, beta, {c, c_type}, ldc);
}

void gemm_ex(const Context& context, Operation transa, Operation transb, int m, int n, int k, const void* alpha,
             const void* a, Type a_type, int lda, const void* b, Type b_type, int ldb, const void* beta, void* c,
             Type c_type, int ldc, cublasComputeType_t compute_type, cublasGemmAlgo_t algorithm) {
  const Type scalar = scalar_type(compute_type, c_type, algorithm);
  gemm(context, transa, transb, m, n, k, {alpha, scalar}, {a, a_type}, lda, {b, b_type}, ldb, {beta, scalar},
       {c, c_type}, ldc);
}

void gemm_batched_ex(const Context& context, Operation transa, Operation transb, int m, int n, int k, const void* alpha,
                     const void* a, Type a_type, int lda, const void* b, Type b_type, int ldb, const void* beta,
                     const void* c, Type c_type, int ldc, int count, cublasComputeType_t compute_type,
                     cublasGemmAlgo_t algorithm) {
  const Type scalar = scalar_type(compute_type, c_type, algorithm);
  gemm(context, transa, transb, m, n, k, {alpha, scalar}, Array::list_of(a, a_type), lda, Array::list_of(b, b_type),
       ldb, {beta, scalar}, Array::list_of(c, c_type), ldc, count);
}

void gemm_strided_ex(const Context& context, Operation transa, Operation transb, int m, int n, int k, const void* alpha,
                     const void* a, Type a_type, int lda, int64_t stride_a, const void* b, Type b_type, int ldb,
                     int64_t stride_b, const void* beta, void* c, Type c_type, int ldc, int64_t stride_c, int count,
                     cublasComputeType_t compute_type, cublasGemmAlgo_t algorithm) {
  const Type scalar = scalar_type(compute_type, c_type, algorithm);
  gemm(context, transa, transb, m, n, k, {alpha, scalar}, {a, a_type, stride_a}, lda, {b, b_type, stride_b}, ldb,
       {beta, scalar}, {c, c_type, stride_c}, ldc, count);
}

void gemm_grouped_ex(const Context& context, const Operation* transa, const Operation* transb, const int* m,
                     const int* n, const int* k, const void* alpha, const void* a, Type a_type, const int* lda,
                     const void* b, Type b_type, const int* ldb, const void* beta, const void* c, Type c_type,
                     const int* ldc, int groups, const int* sizes, cublasComputeType_t compute_type) {
  const Type scalar = scalar_type(compute_type, c_type);
  gemm_grouped(context, transa, transb, m, n, k, {alpha, scalar}, Array::list_of(a, a_type), lda,
               Array::list_of(b, b_type), ldb, {beta, scalar}, Array::list_of(c, c_type), ldc, groups, sizes);
}

}  // namespace lockstep::detail::cublas
