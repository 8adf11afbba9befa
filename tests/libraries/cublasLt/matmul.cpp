// cuBLASLt's descriptors, products and transforms.
#include <algorithm>
#include <string>

#include "product.hpp"

namespace {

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

TEST_CASE("ReLU saves a mask for its gradient") {
  in_both_modes([] {
    constexpr int64_t ld = 128, stride = ld * Product::n;
    const Product p(singles, transposed, as_is, 2);
    const DeviceArray<uint8_t> mask(2 * stride / 8);
    const Operand bias(single, random(single, p.m));
    p.point(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, mask);
    p.set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, ld);
    p.set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, stride);
    p.point(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
    p.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_RELU_AUX_BIAS);
    p.run(p.d);
    const std::vector<uint8_t> bits = mask.read();
    p.point(CUBLASLT_MATMUL_DESC_BIAS_POINTER, nullptr);
    p.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_DRELU);
    p.run(p.c);
    for (int member = 0; member < 2; ++member) {
      const Dense sum = p.sum(member), argument = sum + bias.value * constant(1, p.n, 1);
      const Dense kept = each(argument, [](double x) { return x >= 0; });
      const auto bit = [&](int i, int j) { return bits[(member * stride + j * ld + i) / 8] >> i % 8 & 1; };
      expect_near(single, {p.m, p.n, bit}, kept);
      p.d.expect({p.m, p.n, [&](int i, int j) { return kept(i, j) * argument(i, j); }}, member);
      p.c.expect({p.m, p.n, [&](int i, int j) { return kept(i, j) * sum(i, j); }}, member);
    }
  });
}

TEST_CASE("matmul repeats a C whose leading dimension is zero") {
  in_both_modes([] {
    const Product p(singles, transposed, as_is);
    p.c.set(CUBLASLT_MATRIX_LAYOUT_LD, int64_t{0});
    const Dense sum =
        p.alpha.value * p.product() + p.beta.value * Dense(p.m, p.n, [&](int i, int) { return p.c.value(i); });
    p.run(p.d);
    p.d.expect(sum);
    p.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_DEFAULT | CUBLASLT_EPILOGUE_RELU);
    p.run(p.d);
    p.d.expect(each(sum, [](double x) { return std::max(x, 0.0); }));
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
  const auto with = [&](const void* a, void* d) {
    return cublasLtMatmul(light(), p.descriptor, p.alpha, a, p.a.layout, p.b, p.b.layout, p.beta, p.c, p.c.layout, d,
                          p.d.layout, nullptr, nullptr, 0, nullptr);
  };
  gives(invalid, with(nullptr, p.d));
  gives(invalid, with(p.a, nullptr));
  p.d.set(CUBLASLT_MATRIX_LAYOUT_LD, int64_t{40});
  gives(invalid, with(p.a, p.c));
  p.d.set(CUBLASLT_MATRIX_LAYOUT_LD, int64_t{48});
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
