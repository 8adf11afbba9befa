// How a program chooses an algorithm of cuBLASLt's, and the orders of tiles that some of NVIDIA's take.
#include "product.hpp"

namespace {

// Has room for two bands of 32 columns and 64 rows.
struct Tiled {
  static constexpr int ld = 32 * 64;

  Tiled(const Described& plain, cublasLtOrder_t order) {
    ok(cublasLtMatrixLayoutInit(&layout, plain.type, plain.value.rows, plain.value.columns, ld));
    ok(cublasLtMatrixLayoutSetAttribute(&layout, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof(order)));
    copy(plain, plain.layout, bytes, &layout);
  }

  static void copy(const void* from, cublasLtMatrixLayout_t of_from, void* to, cublasLtMatrixLayout_t of_to) {
    cublasLtMatrixTransformDescOpaque_t transform;
    const float one = 1, zero = 0;
    ok(cublasLtMatrixTransformDescInit(&transform, single));
    ok(cublasLtMatrixTransform(light(), &transform, &one, from, of_from, &zero, nullptr, nullptr, to, of_to, nullptr));
  }

  DeviceArray<int8_t> bytes{std::vector<int8_t>(2 * sizeof(int) * ld, 99)};
  cublasLtMatrixLayoutOpaque_t layout = {};
};

// The bits of an element's place in its band, from the lowest up. A letter is a bit of the row, and a digit of the
// column.
int place_in_band(const char* bits, int i, int j) {
  int place = 0;
  for (int n = 0; bits[n] != 0; ++n)
    place |= (bits[n] >= 'a' ? i >> (bits[n] - 'a') & 1 : j >> (bits[n] - '0') & 1) << n;
  return place;
}

}  // namespace

TEST_CASE("algorithms are listed, configured and checked") {
  ok(cublasCreate(&handle));
  const Product p(singles, as_is, as_is);
  constexpr cublasComputeType_t compute = CUBLAS_COMPUTE_32F;
  int id = -1, found = 0;
  cublasLtMatmulAlgo_t algorithm;
  gives(invalid, cublasLtMatmulAlgoGetIds(light(), compute, single, single, single, single, single, 0, &id, &found));
  gives(unsupported,
        cublasLtMatmulAlgoGetIds(light(), compute, single, CUDA_R_64F, CUDA_R_64F, single, single, 1, &id, &found));
  ok(cublasLtMatmulAlgoGetIds(light(), compute, single, single, single, single, single, 1, &id, &found));
  CHECK(found == 1);
  gives(unsupported,
        cublasLtMatmulAlgoInit(light(), compute, single, CUDA_R_64F, CUDA_R_64F, single, single, id, &algorithm));
  ok(cublasLtMatmulAlgoInit(light(), compute, single, single, single, single, single, id, &algorithm));

  int tiles[100] = {CUBLASLT_MATMUL_TILE_UNDEFINED}, batches = 0, kept = -1, splits = 2;
  size_t size = 1;
  ok(cublasLtMatmulAlgoCapGetAttribute(&algorithm, CUBLASLT_ALGO_CAP_TILE_IDS, tiles, sizeof(tiles), &size));
  ok(cublasLtMatmulAlgoCapGetAttribute(&algorithm, CUBLASLT_ALGO_CAP_STRIDED_BATCH_SUPPORT, &batches, 4, nullptr));
  CHECK((size % 4 == 0 && batches == 1));
  gives(invalid, cublasLtMatmulAlgoCapGetAttribute(&algorithm, CUBLASLT_ALGO_CAP_SPLITK_SUPPORT, tiles, 8, &size));
  gives(invalid, cublasLtMatmulAlgoConfigSetAttribute(&algorithm, CUBLASLT_ALGO_CONFIG_ID, &id, 4));
  gives(invalid, cublasLtMatmulAlgoConfigSetAttribute(&algorithm, CUBLASLT_ALGO_CONFIG_TILE_ID, tiles, 8));
  ok(cublasLtMatmulAlgoConfigSetAttribute(&algorithm, CUBLASLT_ALGO_CONFIG_SPLITK_NUM, &splits, 4));
  ok(cublasLtMatmulAlgoConfigGetAttribute(&algorithm, CUBLASLT_ALGO_CONFIG_SPLITK_NUM, &kept, 4, nullptr));
  CHECK(kept == splits);
  ok(cublasLtMatmulAlgoConfigGetAttribute(&algorithm, CUBLASLT_ALGO_CONFIG_ID, &kept, 4, &size));
  CHECK((kept == id && size == 4));

  cublasLtMatmulPreferenceOpaque_t preference;
  cublasLtMatmulHeuristicResult_t best = {}, checked = {{}, 1, invalid, 0, {}};
  ok(cublasLtMatmulPreferenceInit(&preference));
  ok(cublasLtMatmulAlgoGetHeuristic(light(), p.descriptor, p.a.layout, p.b.layout, p.c.layout, p.d.layout, &preference,
                                    1, &best, &found));
  const auto check = [&](cublasLtMatrixLayout_t of_a) {
    return cublasLtMatmulAlgoCheck(light(), p.descriptor, of_a, p.b.layout, p.c.layout, p.d.layout, &best.algo,
                                   &checked);
  };
  ok(check(p.a.layout));
  ok(checked.state);
  CHECK(checked.workspaceSize == 0);
  gives(invalid, check(p.b.layout));
  ok(cublasDestroy(handle));
}

TEST_CASE("a transform writes and reads tiles") {
  ok(cublasCreate(&handle));
  const Described a(CUDA_R_8I, {random(CUDA_R_8I, 37, 41)});
  const char* const bits[] = {"01234abcdef", "01bc234adef", "01234adebcf"};
  for (const auto order : {CUBLASLT_ORDER_COL32, CUBLASLT_ORDER_COL4_4R2_8C, CUBLASLT_ORDER_COL32_2R_4R4}) {
    CAPTURE(order);
    Tiled tiled(a, order);
    const std::vector<int8_t> stored = tiled.bytes.read();
    const auto element = [&](int i, int j) {
      return stored[j / 32 * Tiled::ld + place_in_band(bits[order - CUBLASLT_ORDER_COL32], i, j)];
    };
    expect_near(a.type, {37, 41, element}, a.value);
    CHECK(element(36, 63) == 0);
#ifdef LOCKSTEP_NVIDIA_LIBRARY  // It only writes the other two.
    if (order != CUBLASLT_ORDER_COL32) continue;
#endif
    const Described back(a.type, {constant(37, 41, 0)});
    Tiled::copy(tiled.bytes, &tiled.layout, back, back.layout);
    back.expect(a.value);
  }
  ok(cublasDestroy(handle));
}

#ifndef LOCKSTEP_NVIDIA_LIBRARY  // It takes tiles only on some of NVIDIA's GPUs.
TEST_CASE("matmul takes tiles") {
  ok(cublasCreate(&handle));
  const Product p({CUBLAS_COMPUTE_32I, CUDA_R_32I, CUDA_R_8I, CUDA_R_32I, CUDA_R_32I}, as_is, transposed);
  Tiled a(p.a, CUBLASLT_ORDER_COL32), b(p.b, CUBLASLT_ORDER_COL4_4R2_8C), c(p.c, CUBLASLT_ORDER_COL32);
  ok(cublasLtMatmul(light(), p.descriptor, p.alpha, a.bytes, &a.layout, b.bytes, &b.layout, p.beta, c.bytes, &c.layout,
                    c.bytes, &c.layout, nullptr, nullptr, 0, nullptr));
  Tiled::copy(c.bytes, &c.layout, p.d, p.d.layout);
  p.d.expect(p.sum());
  ok(cublasDestroy(handle));
}
#endif
