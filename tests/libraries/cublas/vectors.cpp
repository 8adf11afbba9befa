// Levels 1 and 2.
#include "operands.hpp"

namespace {

Operand vector(Type type, int n, int increment) { return {type, random(type, n), strided(n, increment)}; }
double norm(const Dense& x) { return std::sqrt((applied(adjoint, x) * x)(0).real()); }

void check_reductions(Type type, int n, int step) {
  const Operand x = vector(type, n, step), y = vector(type, n, -2);
  const auto magnitude = [&](int i) { return std::abs(x.value(i).real()) + std::abs(x.value(i).imag()); };
  int largest = 0, smallest = 0;
  double sum = 0;
  for (int i = 0; i < n; sum += magnitude(i++)) {
    if (magnitude(i) > magnitude(largest)) largest = i;
    if (magnitude(i) < magnitude(smallest)) smallest = i;
  }
  const Scalar index(CUDA_R_32I), wide(CUDA_R_64I, -1), real(real_of(type)), product(type);
  ok(ONE_OF(Isamax, Idamax, Icamax, Izamax, n, x, step, index));
  index.expect(largest + 1);
  ok(ONE_OF(Isamax_64, Idamax_64, Icamax_64, Izamax_64, n, x, step, wide));
  wide.expect(largest + 1);
  ok(ONE_OF(Isamin, Idamin, Icamin, Izamin, n, x, step, index));
  index.expect(smallest + 1);
  ok(ONE_OF(Snrm2, Dnrm2, Scnrm2, Dznrm2, n, x, step, real));
  real.expect(norm(x.value));
  ok(ONE_OF(Sasum, Dasum, Scasum, Dzasum, n, x, step, real));
  real.expect(sum);
  ok(ONE_OF(Snrm2_64, Dnrm2_64, Scnrm2_64, Dznrm2_64, n, y, 2, real));
  real.expect(norm(y.value));
  ok(MIXED(dot, dotu, n, x, step, y, -2, product));
  product.expect((applied(transposed, x.value) * y.value)(0));
  ok(MIXED(dot, dotc, n, y, -2, x, step, product));
  product.expect((applied(adjoint, y.value) * x.value)(0));

  ok(MIXED(dot, dotc, 0, x, 1, y, 1, product));
  product.expect(0);
  ok(ONE_OF(Isamax, Idamax, Icamax, Izamax, n, x, -1, index));
  index.expect(0);
  ok(ONE_OF(Sasum, Dasum, Scasum, Dzasum, -1, x, 1, real));
  real.expect(0);
}

void check_updates(Type type, int n, int incx, int incy) {
  const Operand x = vector(type, n, incx), y = vector(type, n, incy);
  const Scalar alpha(type, 0.5, -2), c(real_of(type), 0.75), s(type, 0.5, 0.25), real(real_of(type), -1.5);
  ok(BLAS(axpy, n, alpha, x, incx, y, incy));
  ok(BLAS(axpy, 0, alpha, x, incx, y, incy));
  ok(BLAS(axpy_64, n, alpha, x, incx, y, incy));
  ok(BLAS(swap, n, x, incx, y, incy));
  Dense u = 2.0 * alpha.value * x.value + y.value, v = x.value;
  const auto expect = [&](Number h11, Number h21, Number h12, Number h22, Place place = HERE) {
    x.expect(h11 * u + h12 * v, 0, place);
    y.expect(h21 * u + h22 * v, 0, place);
    u = x.read(), v = y.read();
  };
  expect(1, 0, 0, 1);
  ok(BLAS(scal, n, alpha, x, std::abs(incx)));
  ok(MIXED(scal, scal, n, alpha, y, -1));
  ok(ONE_OF(Sscal, Dscal, Csscal, Zdscal, n, real, y, std::abs(incy)));
  expect(alpha.value, 0, 0, real.value);
  ok(BLAS(rot, n, x, incx, y, incy, c, s));
  expect(c.value, -std::conj(s.value), s.value, c.value);
  ok(ONE_OF(Srot, Drot, Csrot, Zdrot, n, x, incx, y, incy, c, real));
  expect(c.value, -real.value, real.value, c.value);
  for (int flag = -2; flag <= 1 && !is_complex(type); ++flag) {
    const Scalar param(type, Dense(5, 1, [&](int i, int) { return i == 0 ? flag : i / 8.0; }));
    ok(type == CUDA_R_32F ? cublasSrotm(handle, n, x, incx, y, incy, param)
                          : cublasDrotm(handle, n, x, incx, y, incy, param));
    const double matrices[][4] = {{1, 0, 0, 1}, {0.125, 0.25, 0.375, 0.5}, {1, 0.25, 0.375, 1}, {0.125, -1, 1, 0.5}};
    const double* h = matrices[flag + 2];
    expect(h[0], h[1], h[2], h[3]);
  }
  ok(BLAS(copy, n, x, incx, y, incy));
  expect(1, 1, 0, 0);
}

// `call` multiplies x by the matrix and adds it to y. Their increments are -2 and 3.
void check_product(
    Type type, const Dense& a,
    const std::function<cublasStatus_t(const Scalar&, const Operand&, const Scalar&, const Operand&)>& call,
    Place place = HERE) {
  const Operand x = vector(type, a.columns, -2), y = vector(type, a.rows, 3);
  const Scalar alpha(type, 1.5, 0.5), beta(type, -0.5, 1);
  ok(call(alpha, x, beta, y), place);
  y.expect(alpha.value * (a * x.value) + beta.value * y.value, 0, place);
}
#define CHECK_PRODUCT(a, call) \
  check_product(type, a,       \
                [&](const Scalar& alpha, const Operand& x, const Scalar& beta, const Operand& y) { return call; })

}  // namespace

TEST_CASE("level 1 reduces vectors") {
  for_each_type([](Type type) { check_reductions(type, 13, 3); });
}

TEST_CASE("level 1 updates vectors") {
  for_each_type([](Type type) { check_updates(type, 7, -2, 3); });
}

TEST_CASE("large vectors are handled in parts") {
  in_both_modes([] {
    check_reductions(CUDA_C_32F, 9000, 1);
    check_updates(CUDA_C_64F, 4200, 1, -1);
    const int n = 200000;
    const DeviceArray<float> x(std::vector<float>(n, 0.5F));
    const Scalar alpha(CUDA_R_32F, 3), product(CUDA_R_32F);
    ok(cublasSscal(handle, n, alpha, x, 1));
    ok(cublasSdot(handle, n, x, 1, x, 1, product));
    product.expect(2.25 * n);
  });
}

TEST_CASE("level 1 makes rotations") {
  for_each_type([](Type type) {
    const Scalar a(type, 3, 1), b(type, -4, 2), c(real_of(type)), s(type);
    ok(BLAS(rotg, a, b, c, s));
    a.expect(c.read() * a.value + s.read() * b.value);
    expect_near(type, c.read() * b.value, std::conj(s.read()) * a.value);
    expect_near(type, Number(std::norm(c.read()) + std::norm(s.read())), Number(1));
    if (is_complex(type)) return;
    const Scalar d1(type, 4), d2(type, 1), x1(type, 2), y1(type, 1), param(type, constant(5, 1, 0));
    ok(type == CUDA_R_32F ? cublasSrotmg(handle, d1, d2, x1, y1, param) : cublasDrotmg(handle, d1, d2, x1, y1, param));
    expect_near(type, Dense(5, 1, [&](int i, int) { return param.read(i); }), Dense(5, 1, [](int i, int) {
                  return i == 2 ? -0.5 : i == 3 ? 0.125 : 0;
                }));
    d1.expect(64.0 / 17);
    x1.expect(2.125);
  });
}

TEST_CASE("level 1 takes mixed types") {
  in_both_modes([] {
    for (const Type type : {CUDA_R_16F, CUDA_R_32F, CUDA_C_64F}) {
      CAPTURE(type);
      const int n = 6;
      const Type wide = type == CUDA_R_16F ? CUDA_R_32F : type;
      const Operand x = vector(type, n, 2), y = vector(type, n, -1);
      const Scalar alpha(wide, 0.5, 1), product(type), length(real_of(type)), c(type, 0.75), s(type, 0.5, 0.25);
      ok(cublasDotEx(handle, n, x, type, 2, y, type, -1, product, type, wide));
      product.expect((applied(transposed, x.value) * y.value)(0));
      ok(cublasDotcEx(handle, n, y, type, -1, x, type, 2, product, type, wide));
      product.expect((applied(adjoint, y.value) * x.value)(0));
      ok(cublasNrm2Ex(handle, n, x, type, 2, length, real_of(type), real_of(wide)));
      length.expect(norm(x.value));
      ok(cublasAxpyEx(handle, n, alpha, wide, x, type, 2, y, type, -1, wide));
      ok(cublasScalEx(handle, n, alpha, wide, x, type, 2, wide));
      ok(cublasRotEx(handle, n, x, type, 2, y, type, -1, c, s, type, wide));
      const Dense u = alpha.value * x.value, v = u + y.value;
      x.expect(c.value * u + s.value * v);
      y.expect(-std::conj(s.value) * u + c.value * v);
      gives(unsupported, cublasAxpyEx(handle, n, alpha, wide, x, type, 2, y, CUDA_R_8I, -1, wide));
      gives(unsupported, cublasDotEx(handle, n, x, type, 2, y, type, -1, product, type, CUDA_R_32I));
    }
  });
}

TEST_CASE("level 2 multiplies by general and mirrored matrices") {
  for_each_type([](Type type) {
    const int m = 4, n = 6, k = 2;
    const Operand a(type, random(type, m, n)), b(type, band(a.value, 1, k), banded(1, k, 5));
    for (const auto trans : operations) {
      CHECK_PRODUCT(applied(trans, a.value), BLAS(gemv, trans, m, n, alpha, a, a.ld, x, -2, beta, y, 3));
      CHECK_PRODUCT(applied(trans, b.value), BLAS(gbmv, trans, m, n, 1, k, alpha, b, 5, x, -2, beta, y, 3));
    }
    CHECK_PRODUCT(a.value, BLAS(gemv_64, as_is, m, n, alpha, a, a.ld, x, -2, beta, y, 3));
    const Operand repeated(type, Number(2)), sums(type, constant(m, 1, NAN));
    ok(BLAS(gemv, as_is, m, n, Scalar(type, 1), a, a.ld, repeated, 0, Scalar(type), sums, 1));
    sums.expect(a.value * constant(n, 1, 2));
    for (const auto fill : fills) {
      const Operand s(type, mirrored(transposed, random(type, n, n)), triangle(fill, full(n + 2)));
      const Operand h(type, mirrored(adjoint, random(type, n, n)), triangle(fill, full(n + 2)));
      const Operand p(type, h.value, packed(fill, n));
      const Operand narrow(type, band(h.value, k, k), fill == upper ? banded(0, k, 4) : banded(k, 0, 4));
      CHECK_PRODUCT(s.value, BLAS(symv, fill, n, alpha, s, s.ld, x, -2, beta, y, 3));
      CHECK_PRODUCT(h.value, MIXED(symv, hemv, fill, n, alpha, h, h.ld, x, -2, beta, y, 3));
      CHECK_PRODUCT(p.value, MIXED(spmv, hpmv, fill, n, alpha, p, x, -2, beta, y, 3));
      CHECK_PRODUCT(narrow.value, MIXED(sbmv, hbmv, fill, n, k, alpha, narrow, 4, x, -2, beta, y, 3));
    }
  });
}

TEST_CASE("level 2 multiplies and solves with triangles") {
  for_each_type([](Type type) {
    const int n = 5, k = 2;
    for (int variant = 0; variant < 6; ++variant) {
      CAPTURE(variant);
      const auto fill = fills[variant % 2];
      const auto trans = operations[variant % 3];
      const auto diagonal = variant < 3 ? non_unit : CUBLAS_DIAG_UNIT;
      const Dense t = triangular(random(type, n, n), fill, diagonal);
      const Operand a(type, t, triangle(fill, full(n + 2), diagonal)),
          p(type, t, triangle(fill, packed(fill, n), diagonal));
      const Operand b(type, band(t, k, k), triangle(fill, fill == upper ? banded(0, k, 4) : banded(k, 0, 4), diagonal));
      const Operand x = vector(type, n, -2);
      ok(BLAS(trmv, fill, trans, diagonal, n, a, a.ld, x, -2));
      ok(BLAS(tbmv, fill, trans, diagonal, n, k, b, 4, x, -2));
      ok(BLAS(tpmv, fill, trans, diagonal, n, p, x, -2));
      x.expect(applied(trans, t * b.value * t) * x.value);
      ok(BLAS(trsv, fill, trans, diagonal, n, a, a.ld, x, -2));
      ok(BLAS(tbsv, fill, trans, diagonal, n, k, b, 4, x, -2));
      ok(BLAS(tpsv, fill, trans, diagonal, n, p, x, -2));
      x.expect(x.value);
    }
  });
}

TEST_CASE("level 2 adds outer products") {
  for_each_type([](Type type) {
    const int m = 3, n = 5;
    const Operand x = vector(type, n, -2), y = vector(type, n, 3), z = vector(type, m, 1), a(type, random(type, m, n));
    const Scalar alpha(type, 1.5, -0.5), real(real_of(type), 2);
    ok(MIXED(ger, geru, m, n, alpha, z, 1, x, -2, a, a.ld));
    ok(MIXED(ger, gerc, m, n, alpha, z, 1, y, 3, a, a.ld));
    a.expect(a.value + alpha.value * z.value * (applied(transposed, x.value) + applied(adjoint, y.value)));
    for (const auto fill : fills) {
      const Operand s(type, random(type, n, n), triangle(fill, full(n + 2)));
      const Operand h(type, mirrored(adjoint, s.value), triangle(fill, full(n + 2))), p(type, h.value, packed(fill, n));
      ok(BLAS(syr, fill, n, alpha, x, -2, s, s.ld));
      ok(BLAS(syr2, fill, n, alpha, x, -2, y, 3, s, s.ld));
      s.expect(s.value + alpha.value * (x.value * applied(transposed, x.value) +
                                        mirrored(transposed, x.value * applied(transposed, y.value))));
      ok(MIXED(syr, her, fill, n, real, x, -2, h, h.ld));
      ok(MIXED(syr2, her2, fill, n, alpha, x, -2, y, 3, h, h.ld));
      ok(MIXED(spr, hpr, fill, n, real, x, -2, p));
      ok(MIXED(spr2, hpr2, fill, n, alpha, x, -2, y, 3, p));
      const Dense sum = h.value + real.value * x.value * applied(adjoint, x.value) +
                        mirrored(adjoint, alpha.value * x.value * applied(adjoint, y.value));
      h.expect(sum);
      p.expect(sum);
    }
  });
}

TEST_CASE("gemv takes batches") {
  for_each_type([](Type type) {
    const int m = 3, n = 5, count = 3;
    const Operand a(type, several(count, [&] { return random(type, m, n); }));
    const Operand x(type, several(count, [&] { return random(type, m); }), strided(m, 2));
    const Operand y(type, several(count, [&] { return constant(n, 1, NAN); }));
    const Scalar alpha(type, 2, 1), zero(type), one(type, 1);
    ok(BLAS(gemvBatched, adjoint, m, n, alpha, a.list(), a.ld, x.list(), 2, zero, y.list(), 1, count));
    ok(BLAS(gemvStridedBatched, transposed, m, n, one, a, a.ld, a.stride, x, 2, 0, one, y, 1, y.stride, count));
    for (int i = 0; i < count; ++i)
      y.expect(
          alpha.value * applied(adjoint, a.members[i]) * x.members[i] + applied(transposed, a.members[i]) * x.value, i);
  });
}

TEST_CASE("large gemv is handled in parts") {
  const Type type = CUDA_R_64F;
  in_both_modes([&] {
    const Operand a(type, random(type, 420, 330)), x = vector(type, 420, 1), y = vector(type, 330, -2);
    const Scalar one(type, 1);
    ok(BLAS(gemv, transposed, 420, 330, one, a, a.ld, x, 1, one, y, -2));
    y.expect(applied(transposed, a.value) * x.value + y.value);
  });
}
