// The operands and descriptors of one of cuBLASLt's products.
#pragma once

#include <cublasLt.h>

#include "cublas/operands.hpp"

constexpr Type single = CUDA_R_32F;

inline cublasLtHandle_t light() { return reinterpret_cast<cublasLtHandle_t>(handle); }

// Matrices with their layout. NVIDIA's library wants the columns of some types to be a multiple of 16 apart.
struct Described : Operand {
  Described(Type element, const std::vector<Dense>& matrices, cublasLtOrder_t order = CUBLASLT_ORDER_COL)
      : Operand(element, matrices,
                [=](int i, int j) { return order == CUBLASLT_ORDER_COL ? i + 48 * j : j + 48 * i; }) {
    ok(cublasLtMatrixLayoutCreate(&layout, type, value.rows, value.columns, 48));
    set(CUBLASLT_MATRIX_LAYOUT_ORDER, order);
    set(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, static_cast<int>(members.size()));
    set(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, stride);
  }
  ~Described() { ok(cublasLtMatrixLayoutDestroy(layout)); }

  template <class T>
  void set(cublasLtMatrixLayoutAttribute_t attribute, T setting) const {
    ok(cublasLtMatrixLayoutSetAttribute(layout, attribute, &setting, sizeof(setting)));
  }

  cublasLtMatrixLayout_t layout = nullptr;
};

struct Types {
  cublasComputeType_t compute;
  Type scalar, factors, c, d;
};

constexpr Types singles = {CUBLAS_COMPUTE_32F, single, single, single, single};
constexpr Types halves = {CUBLAS_COMPUTE_32F, single, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F};
constexpr Types bfloats = {CUBLAS_COMPUTE_32F, single, CUDA_R_16BF, CUDA_R_16BF, CUDA_R_16BF};

struct Product {
  static constexpr int m = 32, n = 16, k = 32;

  Product(Types types, cublasOperation_t of_a, cublasOperation_t of_b, int count = 1,
          cublasLtOrder_t order = CUBLASLT_ORDER_COL)
      : transa(of_a),
        transb(of_b),
        alpha(types.scalar, types.scalar == CUDA_R_32I ? 2 : 0.5, 1),
        beta(types.scalar, -1, 0.5),
        a(types.factors, several(count, [&] { return random(types.factors, transa, m, k); }), order),
        b(types.factors, several(count, [&] { return random(types.factors, transb, k, n); }), order),
        c(types.c, several(count, [&] { return random(types.c, m, n); }), order),
        d(types.d, several(count, [&] { return constant(m, n, 1); }), order) {
    cublasPointerMode_t mode = CUBLAS_POINTER_MODE_HOST;
    ok(cublasGetPointerMode(handle, &mode));
    ok(cublasGetStream(handle, &stream));
    ok(cublasLtMatmulDescCreate(&descriptor, types.compute, types.scalar));
    set(CUBLASLT_MATMUL_DESC_POINTER_MODE, mode);
    set(CUBLASLT_MATMUL_DESC_TRANSA, transa);
    set(CUBLASLT_MATMUL_DESC_TRANSB, transb);
  }
  ~Product() { ok(cublasLtMatmulDescDestroy(descriptor)); }

  template <class T>
  void set(cublasLtMatmulDescAttributes_t attribute, T setting) const {
    ok(cublasLtMatmulDescSetAttribute(descriptor, attribute, &setting,
                                      sizeof(T)));  // NOLINT(bugprone-sizeof-expression)
  }
  void point(cublasLtMatmulDescAttributes_t attribute, const void* address) const { set(attribute, address); }

  void set_aux(const Described& aux) const {
    point(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, aux);
    set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t{48});
  }

  // Into D, or in place.
  void run(const Described& to, size_t workspace_bytes = 1 << 20, Place place = HERE) const {
    cublasLtMatmulPreference_t preference = nullptr;
    ok(cublasLtMatmulPreferenceCreate(&preference));
    ok(cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &workspace_bytes,
                                            sizeof(size_t)));
    cublasLtMatmulHeuristicResult_t best = {};
    int found = 0;
    ok(cublasLtMatmulAlgoGetHeuristic(light(), descriptor, a.layout, b.layout, c.layout, to.layout, preference, 1,
                                      &best, &found),
       place);
    CHECK(found == 1);
    ok(cublasLtMatmulPreferenceDestroy(preference));
    const DeviceArray<char> workspace(workspace_bytes);
    ok(cublasLtMatmul(light(), descriptor, alpha, a, a.layout, b, b.layout, beta, c, c.layout, to, to.layout,
                      &best.algo, workspace, workspace_bytes, stream),
       place);
    CHECK(cudaStreamSynchronize(stream) == cudaSuccess);
  }

  Dense product(int i = 0) const { return applied(transa, a.members[i]) * applied(transb, b.members[i]); }
  Dense sum(int i = 0) const { return alpha.value * product(i) + beta.value * c.members[i]; }

  cublasOperation_t transa, transb;
  Scalar alpha, beta;
  Described a, b, c, d;
  cublasLtMatmulDesc_t descriptor = nullptr;
  cudaStream_t stream = nullptr;
};
