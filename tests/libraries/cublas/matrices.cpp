// Level 3, its batched and mixed forms, and the other operations on matrices.
#include "operands.hpp"

namespace {

struct Sizes {
  int m;
  int n;
  int k;
};

// The operands of a batch of products. The factors' columns are a multiple of 4 apart, as bytes must be.
struct Product {
  Product(Type scalar, Type factors, Type sum, cublasOperation_t of_a, cublasOperation_t of_b, Sizes sizes,
          int members = 1)
      : transa(of_a),
        transb(of_b),
        m(sizes.m),
        n(sizes.n),
        k(sizes.k),
        count(members),
        ld((std::max({m, n, k}) + 4) / 4 * 4),
        alpha(scalar, 2, 0.5),
        beta(scalar, -1, 0.25),
        a(factors, several(count, [&] { return random(factors, transa, m, k); }), full(ld)),
        b(factors, several(count, [&] { return random(factors, transb, k, n); }), full(ld)),
        c(sum, several(count, [&] { return random(sum, m, n); }), full(ld)) {}

  void expect(cublasStatus_t status, Place place = HERE) const {
    ok(status, place);
    for (int i = 0; i < count; ++i)
      c.expect(
          alpha.value * (applied(transa, a.members[i]) * applied(transb, b.members[i])) + beta.value * c.members[i], i,
          place);
  }

  cublasOperation_t transa, transb;
  int m, n, k, count, ld;
  Scalar alpha, beta;
  Operand a, b, c;
};

#define SIZES p.transa, p.transb, p.m, p.n, p.k, p.alpha
#define PLAIN SIZES, p.a, p.ld, p.b, p.ld, p.beta, p.c, p.ld
#define LISTED SIZES, p.a.list(), p.ld, p.b.list(), p.ld, p.beta, p.c.list(), p.ld, p.count
#define STRIDED SIZES, p.a, p.ld, p.a.stride, p.b, p.ld, p.b.stride, p.beta, p.c, p.ld, p.c.stride, p.count
#define TYPED SIZES, p.a, p.a.type, p.ld, p.b, p.b.type, p.ld, p.beta, p.c, p.c.type, p.ld
#define TYPED_LISTED \
  SIZES, p.a.list(), p.a.type, p.ld, p.b.list(), p.b.type, p.ld, p.beta, p.c.list(), p.c.type, p.ld, p.count
#define TYPED_STRIDED                                                                                               \
  SIZES, p.a, p.a.type, p.ld, p.a.stride, p.b, p.b.type, p.ld, p.b.stride, p.beta, p.c, p.c.type, p.ld, p.c.stride, \
      p.count
// Makes the product `p` of the other arguments, and checks what the call does with it.
#define CHECK_GEMM(call, ...)     \
  [&] {                           \
    const Product p(__VA_ARGS__); \
    p.expect(call);               \
  }()

void check_rank_k(Type type, cublasFillMode_t fill, bool is_transposed, int n, int k) {
  const Scalar alpha(type, 1.5, 0.5), beta(type, -0.5, 1), real(real_of(type), 2);
  for (const auto mirror : {transposed, adjoint}) {
    const auto trans = is_transposed ? mirror : as_is;
    const Operand a(type, random(type, trans, n, k)), b(type, random(type, trans, n, k)), twice(type, 2.0 * a.value);
    const Operand c(type, mirrored(mirror, random(type, n, n)), triangle(fill, full(n + 2)));
    const Dense square = applied(trans, a.value) * applied(mirror, applied(trans, a.value));
    const Dense both =
        mirrored(mirror, alpha.value * (applied(trans, a.value) * applied(mirror, applied(trans, b.value))));
    if (mirror == transposed) {
      ok(BLAS(syrk, fill, trans, n, k, alpha, a, a.ld, beta, c, c.ld));
      ok(BLAS(syr2k, fill, trans, n, k, alpha, a, a.ld, b, b.ld, beta, c, c.ld));
      ok(BLAS(syrkx, fill, trans, n, k, alpha, a, a.ld, twice, a.ld, beta, c, c.ld));
    } else {
      ok(MIXED(syrk, herk, fill, trans, n, k, real, a, a.ld, real, c, c.ld));
      ok(MIXED(syr2k, her2k, fill, trans, n, k, alpha, a, a.ld, b, b.ld, real, c, c.ld));
      ok(MIXED(syrkx, herkx, fill, trans, n, k, Scalar(type, 2), a, a.ld, twice, a.ld, real, c, c.ld));
    }
    const Number scale = mirror == transposed ? alpha.value : real.value,
                 kept = mirror == transposed ? beta.value : real.value;
    c.expect(2.0 * scale * square + kept * (both + kept * (scale * square + kept * c.value)));
  }
}

// `variant` counts through the sides, triangles, operations and diagonals.
void check_sided(Type type, int variant, int m, int n) {
  CAPTURE(variant);
  const auto side = sides[variant / 2 % 2];
  const auto fill = fills[variant % 2];
  const auto trans = operations[variant % 3];
  const auto diagonal = variant % 5 < 3 ? non_unit : CUBLAS_DIAG_UNIT;
  const int order = side == left ? m : n;
  const auto times = [&](const Dense& a, const Dense& b) { return side == left ? a * b : b * a; };
  const Layout half = triangle(fill, full(order + 2));
  const Operand s(type, mirrored(transposed, random(type, order, order)), half),
      h(type, mirrored(adjoint, random(type, order, order)), half);
  const Operand t(type, triangular(random(type, order, order), fill, diagonal), triangle(fill, half, diagonal));
  const Operand b(type, random(type, m, n)), c(type, random(type, m, n));
  const Scalar alpha(type, 1.5, 0.5), beta(type, -0.5, 1);
  ok(BLAS(symm, side, fill, m, n, alpha, s, s.ld, b, b.ld, beta, c, c.ld));
  ok(MIXED(symm, hemm, side, fill, m, n, alpha, h, h.ld, b, b.ld, beta, c, c.ld));
  c.expect(alpha.value * times(h.value + beta.value * s.value, b.value) + beta.value * beta.value * c.value);
  ok(BLAS(trmm, side, fill, trans, diagonal, m, n, alpha, t, t.ld, b, b.ld, c, c.ld));
  b.expect(b.value);
  ok(BLAS(trmm, side, fill, trans, diagonal, m, n, alpha, t, t.ld, b, b.ld, b, b.ld));
  b.expect(alpha.value * times(applied(trans, t.value), b.value));
  ok(BLAS(trsm, side, fill, trans, diagonal, m, n, beta, t, t.ld, c, c.ld));
  c.expect(alpha.value * beta.value * b.value);
}

}  // namespace

TEST_CASE("gemm multiplies") {
  for_each_type([](Type type) {
    for (const auto transa : operations)
      for (const auto transb : operations) CHECK_GEMM(BLAS(gemm, PLAIN), type, type, type, transa, transb, {5, 9, 4});
    CHECK_GEMM(BLAS(gemm, PLAIN), type, type, type, as_is, as_is, {3, 2, 0});
    CHECK_GEMM(BLAS(gemm_64, PLAIN), type, type, type, as_is, adjoint, {3, 2, 4});
    CHECK_GEMM(MIXED(gemm, gemm3m, PLAIN), type, type, type, adjoint, as_is, {3, 2, 4});
    CHECK_GEMM(BLAS(gemmBatched, LISTED), type, type, type, as_is, transposed, {17, 8, 3}, 3);
    CHECK_GEMM(BLAS(gemmBatched, LISTED), type, type, type, as_is, as_is, {32, 9, 3}, 2);
    CHECK_GEMM(BLAS(gemmStridedBatched, STRIDED), type, type, type, adjoint, as_is, {2, 3, 4}, 3);

    // A beta of zero keeps a NaN in c out of the result.
    const Operand a(type, random(type, 3, 3)), c(type, constant(3, 3, NAN));
    const Scalar zero(type), two(type, 2);
    ok(BLAS(gemm, as_is, as_is, 3, 3, 3, two, a, a.ld, a, a.ld, zero, c, c.ld));
    ok(BLAS(gemm, as_is, as_is, 3, 3, 3, zero, a, a.ld, a, a.ld, two, c, c.ld));
    c.expect(4.0 * a.value * a.value);
  });
}

TEST_CASE("gemm takes mixed types") {
  in_both_modes([] {
    constexpr Type half = CUDA_R_16F, single = CUDA_R_32F, complex = CUDA_C_32F;
    constexpr Sizes sizes = {8, 4, 4};
    constexpr auto any = CUBLAS_GEMM_DEFAULT;
    struct Mix {
      cublasComputeType_t compute;
      Type scalar, factors, sum;
    };
    for (const Mix mix : {Mix{CUBLAS_COMPUTE_16F, half, half, half},
                          {CUBLAS_COMPUTE_32F, single, half, half},
                          {CUBLAS_COMPUTE_32F, single, half, single},
                          {CUBLAS_COMPUTE_32F, single, CUDA_R_16BF, CUDA_R_16BF},
                          {CUBLAS_COMPUTE_32F, single, CUDA_R_16BF, single},
                          {CUBLAS_COMPUTE_32I, CUDA_R_32I, CUDA_R_8I, CUDA_R_32I},
                          {CUBLAS_COMPUTE_32F_FAST_TF32, single, single, single},
                          {CUBLAS_COMPUTE_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F}}) {
      SUBCASE(letter_of(mix.factors)) {
        CHECK_GEMM(cublasGemmEx(handle, TYPED, mix.compute, any), mix.scalar, mix.factors, mix.sum, transposed, as_is,
                   sizes);
        CHECK_GEMM(cublasGemmEx(handle, TYPED, mix.scalar, CUBLAS_GEMM_DEFAULT_TENSOR_OP), mix.scalar, mix.factors,
                   mix.sum, as_is, transposed, sizes);
        CHECK_GEMM(cublasGemmBatchedEx(handle, TYPED_LISTED, mix.scalar, any), mix.scalar, mix.factors, mix.sum,
                   transposed, as_is, sizes, 2);
        CHECK_GEMM(cublasGemmStridedBatchedEx(handle, TYPED_STRIDED, mix.scalar, any), mix.scalar, mix.factors, mix.sum,
                   transposed, as_is, sizes, 2);
      }
    }
    CHECK_GEMM(cublasHgemm(handle, PLAIN), half, half, half, as_is, as_is, {3, 5, 2});
    CHECK_GEMM(cublasHgemmBatched(handle, LISTED), half, half, half, transposed, transposed, sizes, 2);
    CHECK_GEMM(cublasHgemmStridedBatched(handle, STRIDED), half, half, half, as_is, transposed, sizes, 2);
    CHECK_GEMM(cublasSgemmEx(handle, TYPED), single, half, single, as_is, as_is, sizes);
    CHECK_GEMM(cublasCgemmEx(handle, TYPED), complex, complex, complex, as_is, adjoint, sizes);
    const Product p(single, half, CUDA_R_64F, as_is, as_is, sizes);
    gives(unsupported, cublasGemmEx(handle, TYPED, CUBLAS_COMPUTE_32F, any));

    const Operand a(complex, random(complex, 4, 3)), c(complex, constant(4, 4, 0), triangle(lower, full(6)));
    const Scalar one(complex, 1), real(single, 1);
    ok(cublasCherkEx(handle, lower, as_is, 4, 3, real, a, complex, a.ld, real, c, complex, c.ld));
    ok(cublasCherk3mEx(handle, lower, as_is, 4, 3, real, a, complex, a.ld, real, c, complex, c.ld));
    ok(cublasCsyrkEx(handle, lower, as_is, 4, 3, one, a, complex, a.ld, one, c, complex, c.ld));
    ok(cublasCsyrk3mEx(handle, lower, as_is, 4, 3, one, a, complex, a.ld, one, c, complex, c.ld));
    c.expect(2.0 * a.value * (applied(adjoint, a.value) + applied(transposed, a.value)));
  });
}

TEST_CASE("gemm takes groups of batches") {
  ok(cublasCreate(&handle));
  for (int variant = 0; variant < 3; ++variant) {
    const Type type = variant == 0 ? CUDA_R_32F : CUDA_R_64F;
    const Product p(type, type, type, as_is, as_is, {3, 3, 3}, 3);
    const cublasOperation_t transa[] = {as_is, transposed}, transb[] = {as_is, as_is};
    const int n[] = {3, 3}, ld[] = {p.ld, p.ld}, sizes[] = {1, 2};
    const Scalar alpha(type, Dense(2, 1, [](int i, int) { return 2.0 + i; })),
        beta(type, Dense(2, 1, [](int i, int) { return 0.5 - i; }));
#define GROUPS(...)                                                                                           \
  handle, transa, transb, n, n, n, alpha, p.a.list(), __VA_ARGS__, p.b.list(), __VA_ARGS__, beta, p.c.list(), \
      __VA_ARGS__, 2, sizes
    if (variant == 0) ok(cublasSgemmGroupedBatched(GROUPS(ld)));
    if (variant == 1) ok(cublasDgemmGroupedBatched(GROUPS(ld)));
    if (variant == 2) ok(cublasGemmGroupedBatchedEx(GROUPS(type, ld), CUBLAS_COMPUTE_64F));
    for (int i = 0; i < 3; ++i) {
      const int group = std::min(i, 1);
      p.c.expect(alpha.read(group) * applied(transa[group], p.a.members[i]) * p.b.members[i] +
                     beta.read(group) * p.c.members[i],
                 i);
    }
  }
  ok(cublasDestroy(handle));
}

TEST_CASE("level 3 adds products to a triangle") {
  for_each_type([](Type type) {
    for (int variant = 0; variant < 4; ++variant) check_rank_k(type, fills[variant % 2], variant >= 2, 5, 3);
  });
}

TEST_CASE("level 3 multiplies and solves from either side") {
  for_each_type([](Type type) {
    for (int variant = 0; variant < 6; ++variant) check_sided(type, variant, 4, 3);
    const Operand a(type, several(2, [&] { return triangular(random(type, 3, 3), upper, non_unit); }));
    const Operand b(type, several(2, [&] { return random(type, 3, 2); }));
    const Scalar alpha(type, 2, 1);
    ok(BLAS(trsmBatched, left, upper, adjoint, non_unit, 3, 2, alpha, a.list(), a.ld, b.list(), b.ld, 2));
    for (int i = 0; i < 2; ++i)
      expect_near(type, applied(adjoint, a.members[i]) * b.read(i), alpha.value * b.members[i]);
  });
}

TEST_CASE("large matrices are handled in tiles") {
  ok(cublasCreate(&handle));
  const Type type = CUDA_C_32F;
  CHECK_GEMM(BLAS(gemm, PLAIN), type, type, type, adjoint, as_is, {150, 70, 60});
  CHECK_GEMM(cublasSgemmStridedBatched(handle, STRIDED), CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, as_is, transposed,
             {40, 90, 60}, 3);
  CHECK_GEMM(cublasSgemmEx(handle, TYPED), CUDA_R_32F, CUDA_R_16F, CUDA_R_16F, as_is, transposed, {20, 50, 600});
  CHECK_GEMM(cublasGemmEx(handle, TYPED, CUDA_R_32I, CUBLAS_GEMM_DEFAULT), CUDA_R_32I, CUDA_R_8I, CUDA_R_32I, as_is,
             as_is, {1040, 4, 8});
  for (const auto fill : fills) check_rank_k(type, fill, fill == lower, 130, 17);
  for (const int variant : {1, 2}) check_sided(CUDA_C_64F, variant, 70, 66);
  ok(cublasDestroy(handle));
}

TEST_CASE("geam, dgmm and the packing functions go element by element") {
  for_each_type([](Type type) {
    const int m = 3, n = 18;
    const Scalar alpha(type, 1.5, 0.5), beta(type, -0.5, 1), zero(type);
    const Operand c(type, constant(m, n, NAN)), unread(type, c.value);
    for (int i = 0; i < 3; ++i) {
      const auto transa = operations[i], transb = operations[(i + 1) % 3];
      const Operand a(type, random(type, transa, m, n)), b(type, random(type, transb, m, n));
      ok(BLAS(geam, transa, as_is, m, n, alpha, a, a.ld, zero, unread, c.ld, c, c.ld));
      ok(BLAS(geam, as_is, transb, m, n, alpha, c, c.ld, beta, b, b.ld, c, c.ld));
      c.expect(alpha.value * alpha.value * applied(transa, a.value) + beta.value * applied(transb, b.value));
    }
    const Operand a(type, random(type, m, n)), x(type, random(type, m), strided(m, -2)), y(type, random(type, n));
    ok(BLAS(dgmm, left, m, n, a, a.ld, x, -2, c, c.ld));
    ok(BLAS(dgmm_64, CUBLAS_SIDE_RIGHT, m, n, c, c.ld, y, 1, c, c.ld));
    c.expect({m, n, [&](int i, int j) { return x.value(i) * a.value(i, j) * y.value(j); }});
    for (const auto fill : fills) {
      const Operand from(type, random(type, 4, 4)), between(type, constant(4, 4, 0), packed(fill, 4));
      const Operand to(type, between.value, triangle(fill, full(6)));
      ok(BLAS(trttp, fill, 4, from, from.ld, between));
      ok(BLAS(tpttr, fill, 4, between, to, to.ld));
      between.expect(from.value);
      to.expect(from.value);
    }
  });
}

TEST_CASE("batched LU solves and inverts") {
  for_each_type([](Type type) {
    const int n = 4, count = 2;
    const DeviceArray<int> rows(n * count), info(std::vector<int>(count, -1));
    for (int* const pivots : {rows.data(), static_cast<int*>(nullptr)}) {
      // The large elements lie off the diagonal where rows may be exchanged.
      const Dense large(n, n, [&](int i, int j) { return (pivots != nullptr ? (i + 1) % n : i) == j ? 6 : 0; });
      const Operand a(type, several(count, [&] { return random(type, n, n) + large; }));
      const Operand inverse(type, several(count, [&] { return constant(n, n, 0); })), direct(type, inverse.members);
      ok(BLAS(matinvBatched, n, a.list(), a.ld, direct.list(), direct.ld, info, count));
      ok(BLAS(getrfBatched, n, a.list(), a.ld, pivots, info, count));
      if (pivots != nullptr) CHECK(rows.read()[n] == n);
      ok(BLAS(getriBatched, n, a.list(), a.ld, pivots, inverse.list(), inverse.ld, info, count));
      CHECK(info.read() == std::vector<int>(count));
      for (int i = 0; i < count; ++i)
        for (const Operand* found : {&inverse, &direct}) expect_near(type, a.members[i] * found->read(i), identity(n));
      for (const auto trans : operations) {
        const Operand b(type, several(count, [&] { return random(type, n, 2); }));
        int of_arguments = 1;
        ok(BLAS(getrsBatched, trans, n, 2, a.list(), a.ld, pivots, b.list(), b.ld, &of_arguments, count));
        CHECK(of_arguments == 0);
        for (int i = 0; i < count; ++i) expect_near(type, applied(trans, a.members[i]) * b.read(i), b.members[i]);
      }
    }
    const Operand singular(type, std::vector<Dense>{identity(2), constant(2, 2, 1)});
    ok(BLAS(getrfBatched, 2, singular.list(), singular.ld, rows, info, count));
    CHECK(info.read() == std::vector<int>{0, 2});
  });
}

TEST_CASE("batched QR factorizes and fits") {
  for_each_type([](Type type) {
    const int m = 5, n = 3, count = 2;
    const Operand a(type, several(count, [&] { return random(type, m, n) + band(constant(m, n, 3), 0, 0); })),
        system(type, a.members);
    const Operand tau(type, several(count, [&] { return constant(n, 1, 0); })),
        c(type, several(count, [&] { return random(type, m, 2); }));
    const DeviceArray<int> statuses(std::vector<int>(count, -1));
    int info = 1;
    ok(BLAS(geqrfBatched, m, n, a.list(), a.ld, tau.list(), &info, count));
    ok(BLAS(gelsBatched, as_is, m, n, 2, system.list(), a.ld, c.list(), c.ld, &info, statuses, count));
    CHECK((info == 0 && statuses.read() == std::vector<int>(count)));
    for (int member = 0; member < count; ++member) {
      const Dense factors = a.read(member), scales = tau.read(member), solved = c.read(member),
                  &original = a.members[member];
      Dense product = band(factors, 0, n);
      for (int j = n - 1; j >= 0; --j) {
        const Dense v(m, 1, [&](int i, int) { return i > j ? factors(i, j) : Number(i == j ? 1 : 0); });
        product = product + -scales(j) * v * applied(adjoint, v) * product;
      }
      expect_near(type, product, original);
      const Dense x(n, 2, [&](int i, int j) { return solved(i, j); });
      expect_near(type, applied(adjoint, original) * original * x, applied(adjoint, original) * c.members[member]);
    }
  });
}
