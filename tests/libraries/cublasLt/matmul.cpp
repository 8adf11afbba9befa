// cuBLASLt's descriptors, products and transforms.
#include <cublasLt.h>

#include <algorithm>
#include <string>

#include "cublas/operands.hpp"

namespace {

constexpr Type single = CUDA_R_32F;

cublasLtHandle_t light() { return reinterpret_cast<cublasLtHandle_t>(handle); }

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

Dense each(const Dense& a, const std::function<double(double)>& function) {
  return {a.rows, a.columns, [&](int i, int j) { return function(a(i, j).real()); }};
}

double gelu(double x) { return x / 2 * (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))); }
Dense row_sums(const Dense& a) { return a * constant(a.columns, 1, 1); }

}  // namespace

TEST_CASE("descriptors keep their attributes") {
  cublasLtMatrixLayoutOpaque_t layout;
  cublasLtMatmulDescOpaque_t matmul;
  cublasLtMatrixTransformDescOpaque_t transform;
  cublasLtMatmulPreferenceOpaque_t preference;
  ok(cublasLtMatrixLayoutInit(&layout, single, 2, 3, 4));
  ok(cublasLtMatmulDescInit(&matmul, CUBLAS_COMPUTE_32F, single));
  ok(cublasLtMatrixTransformDescInit(&transform, CUDA_R_64F));
  ok(cublasLtMatmulPreferenceInit(&preference));
  int64_t ld = 0;
  int32_t epilogue = 0, type = 0, alignment = 0;
  size_t size = 0;
  ok(cublasLtMatrixLayoutGetAttribute(&layout, CUBLASLT_MATRIX_LAYOUT_LD, nullptr, 0, &size));
  ok(cublasLtMatrixLayoutGetAttribute(&layout, CUBLASLT_MATRIX_LAYOUT_LD, &ld, size, nullptr));
  ok(cublasLtMatmulDescGetAttribute(&matmul, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, 4, &size));
  ok(cublasLtMatrixTransformDescGetAttribute(&transform, CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE, &type, 4, &size));
  ok(cublasLtMatmulPreferenceGetAttribute(&preference, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, &alignment, 4,
                                          &size));
  CHECK((ld == 4 && epilogue == CUBLASLT_EPILOGUE_DEFAULT && type == CUDA_R_64F && alignment == 256 && size == 4));
  gives(invalid, cublasLtMatrixLayoutSetAttribute(&layout, CUBLASLT_MATRIX_LAYOUT_LD, &ld, 4));
  gives(invalid, cublasLtMatmulDescSetAttribute(&matmul, CUBLASLT_MATMUL_DESC_TRANSA, nullptr, 4));
  gives(invalid, cublasLtMatmulDescGetAttribute(&matmul, CUBLASLT_MATMUL_DESC_TRANSA, &ld, 2, &size));
  int major = 0;
  ok(cublasLtGetProperty(MAJOR_VERSION, &major));
  CHECK((major == CUBLAS_VER_MAJOR && cublasLtGetVersion() / 10000 == CUBLAS_VER_MAJOR));
  CHECK(std::string(cublasLtGetStatusName(invalid)) == "CUBLAS_STATUS_INVALID_VALUE");
  CHECK(std::string(cublasLtGetStatusString(invalid)) != cublasLtGetStatusString(unsupported));
}

TEST_CASE("matmul takes types, orders and batches") {
  in_both_modes([] {
    constexpr Type half = CUDA_R_16F, complex = CUDA_C_64F, integer = CUDA_R_32I;
    for (const Types types : {singles,
                              halves,
                              {CUBLAS_COMPUTE_16F, half, half, half, half},
                              {CUBLAS_COMPUTE_64F, complex, complex, complex, complex},
                              {CUBLAS_COMPUTE_32I, integer, CUDA_R_8I, integer, integer}}) {
      SUBCASE(letter_of(types.factors)) {
        const Product p(types, transposed, as_is, 2);
        p.run(p.d);
        p.run(p.c);
        for (int i = 0; i < 2; ++i)
          for (const Described* result : {&p.c, &p.d}) result->expect(p.sum(i), i);
      }
    }
    for (const auto transb : {as_is, transposed}) {
      const Product p(singles, as_is, transb, 1, CUBLASLT_ORDER_ROW);
      p.run(p.d);
      p.d.expect(p.sum());
    }
  });
}

TEST_CASE("matmul adds a bias and applies an activation") {
  in_both_modes([] {
    for (const Types types : {singles, bfloats}) {
      for (const auto epilogue :
           {CUBLASLT_EPILOGUE_BIAS, CUBLASLT_EPILOGUE_RELU, CUBLASLT_EPILOGUE_RELU_BIAS, CUBLASLT_EPILOGUE_GELU,
            CUBLASLT_EPILOGUE_GELU_BIAS, CUBLASLT_EPILOGUE_GELU_AUX_BIAS}) {
        CAPTURE(types.d);
        CAPTURE(epilogue);
        const Product p(types, transposed, as_is);
        const Operand bias(types.d, random(types.d, p.m));
        const Described aux(types.d, p.d.members);
        p.set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
        if (epilogue & CUBLASLT_EPILOGUE_BIAS) p.point(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
        if (epilogue == CUBLASLT_EPILOGUE_GELU_AUX_BIAS) p.set_aux(aux);
        p.run(p.d);
        p.run(p.c, 0);
        Dense expected = p.sum();
        if (epilogue & CUBLASLT_EPILOGUE_BIAS) expected = expected + bias.value * constant(1, p.n, 1);
        aux.expect(epilogue == CUBLASLT_EPILOGUE_GELU_AUX_BIAS ? expected : aux.value);
        if (epilogue & CUBLASLT_EPILOGUE_RELU) expected = each(expected, [](double x) { return std::max(x, 0.0); });
        if (epilogue & CUBLASLT_EPILOGUE_GELU) expected = each(expected, gelu);
        p.d.expect(expected);
        p.c.expect(expected);
      }
    }
  });
}

TEST_CASE("matmul computes gradients") {
  in_both_modes([] {
    for (const auto epilogue :
         {CUBLASLT_EPILOGUE_DGELU, CUBLASLT_EPILOGUE_DGELU_BGRAD, CUBLASLT_EPILOGUE_BGRADA, CUBLASLT_EPILOGUE_BGRADB}) {
      CAPTURE(epilogue);
      const bool is_gelu = epilogue < CUBLASLT_EPILOGUE_BGRADA;
      const Product p(singles, as_is, is_gelu ? as_is : transposed);
      const Operand sums(single, constant(epilogue == CUBLASLT_EPILOGUE_BGRADB ? p.n : p.m, 1, 7));
      const Described aux(single, {random(single, p.m, p.n)});
      p.set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
      if (epilogue != CUBLASLT_EPILOGUE_DGELU) p.point(CUBLASLT_MATMUL_DESC_BIAS_POINTER, sums);
      if (is_gelu) p.set_aux(aux);
      p.run(p.d);
      const Dense sum = p.sum(),
                  slopes = each(aux.value, [](double x) { return (gelu(x + 1e-5) - gelu(x - 1e-5)) / 2e-5; });
      const Dense expected(p.m, p.n, [&](int i, int j) { return is_gelu ? sum(i, j) * slopes(i, j) : sum(i, j); });
      p.d.expect(expected);
      if (epilogue == CUBLASLT_EPILOGUE_DGELU)
        sums.expect(sums.value);
      else
        sums.expect(row_sums(is_gelu ? expected : epilogue == CUBLASLT_EPILOGUE_BGRADA ? p.a.value : p.b.value));
    }
  });
}

TEST_CASE("matmul scales 8-bit floats") {
  in_both_modes([] {
    const Product p({CUBLAS_COMPUTE_32F, single, CUDA_R_8F_E4M3, CUDA_R_16BF, CUDA_R_8F_E4M3}, transposed, as_is);
    const Operand of_a(single, Number(2)), of_b(single, Number(3)), of_d(single, Number(0.25)),
        largest(single, Number(99));
    p.point(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, of_a);
    p.point(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, of_b);
    p.point(CUBLASLT_MATMUL_DESC_D_SCALE_POINTER, of_d);
    p.point(CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, largest);
    p.run(p.d);
    const Dense sum = 6.0 * p.alpha.value * p.product() + p.beta.value * p.c.value;
    double expected = 0;
    for (const Number value : sum.values) expected = std::max(expected, std::abs(value));
    p.d.expect(0.25 * sum);
    largest.expect(Number(expected));
  });
}

TEST_CASE("matmul scales each row of a product of bytes") {
  ok(cublasCreate(&handle));
  const DeviceArray<char> workspace(1 << 22);
  const Product p({CUBLAS_COMPUTE_32I, single, CUDA_R_8I, CUDA_R_8I, CUDA_R_8I}, transposed, as_is);
  const Operand alpha(single, random(single, p.m));
  p.set(CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST);
  ok(cublasLtMatmul(light(), p.descriptor, alpha, p.a, p.a.layout, p.b, p.b.layout, p.beta, p.c, p.c.layout, p.d,
                    p.d.layout, nullptr, workspace, 1 << 22, nullptr));
  const Dense product = p.product();
  p.d.expect({p.m, p.n, [&](int i, int j) {
                return std::clamp(std::rint((alpha.value(i) * product(i, j) + p.beta.value * p.c.value(i, j)).real()),
                                  -128.0, 127.0);
              }});
  ok(cublasDestroy(handle));
}

TEST_CASE("matmul takes lists of matrices") {
  ok(cublasCreate(&handle));
  const Product listed(singles, as_is, as_is, 2);
  const Described &a = listed.a, &b = listed.b, &c = listed.c;
  for (const Described* matrix : {&a, &b, &c})
    matrix->set(CUBLASLT_MATRIX_LAYOUT_BATCH_MODE, CUBLASLT_BATCH_MODE_POINTER_ARRAY);
  ok(cublasLtMatmul(light(), listed.descriptor, listed.alpha, a.list().first, a.layout, b.list().first, b.layout,
                    listed.beta, c.list().first, c.layout, c.list().first, c.layout, nullptr, nullptr, 0, nullptr));
  for (int i = 0; i < 2; ++i) c.expect(listed.sum(i), i);
  ok(cublasDestroy(handle));
}

TEST_CASE("matmul refuses bad arguments") {
  ok(cublasCreate(&handle));
  const Product p(singles, as_is, as_is);
  const auto status = [&](cublasLtHandle_t given, cublasLtMatrixLayout_t of_a, const void* alpha) {
    return cublasLtMatmul(given, p.descriptor, alpha, p.a, of_a, p.b, p.b.layout, p.beta, p.c, p.c.layout, p.d,
                          p.d.layout, nullptr, nullptr, 0, nullptr);
  };
#ifndef LOCKSTEP_NVIDIA_LIBRARY  // It crashes on null pointers.
  gives(CUBLAS_STATUS_NOT_INITIALIZED, status(nullptr, p.a.layout, p.alpha));
  gives(invalid, status(light(), nullptr, p.alpha));
  gives(invalid, status(light(), p.a.layout, nullptr));
#endif
  gives(invalid, status(light(), p.b.layout, p.alpha));
  p.a.set(CUBLASLT_MATRIX_LAYOUT_TYPE, CUDA_R_16F);
  gives(invalid, status(light(), p.a.layout, p.alpha));
  p.a.set(CUBLASLT_MATRIX_LAYOUT_TYPE, single);
  p.a.set(CUBLASLT_MATRIX_LAYOUT_LD, int64_t{8});
  gives(invalid, status(light(), p.a.layout, p.alpha));
  p.a.set(CUBLASLT_MATRIX_LAYOUT_LD, int64_t{48});
#ifndef LOCKSTEP_NVIDIA_LIBRARY  // It fails on an empty product.
  for (const Described* matrix : {&p.b, &p.c, &p.d}) matrix->set(CUBLASLT_MATRIX_LAYOUT_COLS, uint64_t{0});
  ok(status(light(), p.a.layout, p.alpha));
#endif
  p.d.expect(p.d.value);
  ok(cublasDestroy(handle));
}

TEST_CASE("a transform changes order and type") {
  cublasLtHandle_t own = nullptr;
  cublasLtMatrixTransformDesc_t descriptor = nullptr;
  ok(cublasLtCreate(&own));
  ok(cublasLtMatrixTransformDescCreate(&descriptor, single));
  ok(cublasLtMatrixTransformDescSetAttribute(descriptor, CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, &transposed,
                                             sizeof(transposed)));
  const Described a(single, {random(single, 3, 5)}), b(single, {random(single, 5, 3)});
  const Described c(single, {constant(5, 3, 0)}, CUBLASLT_ORDER_ROW), narrow(CUDA_R_16F, c.members);
  const float alpha = 2, beta = -1, zero = 0;
  ok(cublasLtMatrixTransform(own, descriptor, &alpha, a, a.layout, &beta, b, b.layout, c, c.layout, nullptr));
  ok(cublasLtMatrixTransform(own, descriptor, &alpha, a, a.layout, &zero, nullptr, nullptr, narrow, narrow.layout,
                             nullptr));
  gives(invalid,
        cublasLtMatrixTransform(own, descriptor, &alpha, b, b.layout, &zero, nullptr, nullptr, c, c.layout, nullptr));
  c.expect(2.0 * applied(transposed, a.value) + -1.0 * b.value);
  narrow.expect(2.0 * applied(transposed, a.value));
  ok(cublasLtMatrixTransformDescDestroy(descriptor));
  ok(cublasLtDestroy(own));
}
