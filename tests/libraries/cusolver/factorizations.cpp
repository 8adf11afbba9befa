// LU, Cholesky, LDL and QR, each checked by multiplying its factors together again.
#include "solver.hpp"

namespace {

// A value in the triangle that a function must neither use nor change.
constexpr double ignored = 1000;
const std::pair<int, int> shapes[] = {{7, 4}, {3, 6}, {5, 5}};

Dense product_of_lu(const Dense& factors) {
  const int k = std::min(factors.rows, factors.columns);
  const Dense l(factors.rows, k, [&](int i, int j) { return i > j ? factors(i, j) : Number(i == j); });
  return l * factors.triangle(upper).block(0, 0, k, factors.columns);
}

template <class Integer>
Dense exchanged(Dense a, const std::vector<Integer>& pivots) {
  for (size_t i = 0; i < pivots.size(); ++i)
    for (int j = 0; j < a.columns; ++j)
      std::swap(a.elements.at(i + j * a.rows), a.elements.at(pivots[i] - 1 + j * a.rows));
  return a;
}

// With `narrow` pivots or none, or through the generic function with `wide` ones or none.
void factor_lu(Solver& s, bool is_generic, const DeviceMatrix& a, int* narrow, int64_t* wide) {
  if (is_generic) {
    REQUIRE_CALL(cusolverDnXgetrf_bufferSize(s.handle, s.params, a.rows, a.columns, s.type, a, a.leading, SIZES));
    REQUIRE_CALL(cusolverDnXgetrf(s.handle, s.params, a.rows, a.columns, s.type, a, a.leading, wide, WORKSPACES));
  } else {
    ASK_SIZE(getrf, getrf, a.rows, a.columns, a, a.leading, &s.lwork);
    SOLVE(getrf, getrf, a.rows, a.columns, a, a.leading, s.work(), narrow, s.info);
  }
}

void factor_cholesky(Solver& s, bool is_generic, cublasFillMode_t fill, const DeviceMatrix& a) {
  if (is_generic) {
    REQUIRE_CALL(cusolverDnXpotrf_bufferSize(s.handle, s.params, fill, a.rows, s.type, a, a.leading, SIZES));
    REQUIRE_CALL(cusolverDnXpotrf(s.handle, s.params, fill, a.rows, s.type, a, a.leading, WORKSPACES));
  } else {
    ASK_SIZE(potrf, potrf, fill, a.rows, a, a.leading, &s.lwork);
    SOLVE(potrf, potrf, fill, a.rows, a, a.leading, s.work(), s.lwork, s.info);
  }
}

Dense product_of_cholesky(const Dense& factor, cublasFillMode_t fill) {
  const Dense triangle = factor.triangle(fill);
  return fill == lower ? triangle * triangle.adjoint() : triangle.adjoint() * triangle;
}

void factor_qr(Solver& s, bool is_generic, const DeviceMatrix& a, const DeviceMatrix& tau) {
  const int m = a.rows, n = a.columns;
  if (is_generic) {
    REQUIRE_CALL(cusolverDnXgeqrf_bufferSize(s.handle, s.params, m, n, s.type, a, a.leading, s.type, tau, SIZES));
    REQUIRE_CALL(cusolverDnXgeqrf(s.handle, s.params, m, n, s.type, a, a.leading, s.type, tau, WORKSPACES));
  } else {
    ASK_SIZE(geqrf, geqrf, m, n, a, a.leading, &s.lwork);
    SOLVE(geqrf, geqrf, m, n, a, a.leading, tau, s.work(), s.lwork, s.info);
  }
  CHECK(s.take_info() == 0);
}

// The whole of Q, as the product of its reflectors.
Dense q_of(const Dense& factors, const Dense& tau) {
  const int m = factors.rows;
  Dense q = identity(m);
  for (int k = 0; k < tau.rows; ++k) {
    const auto v = [&](int i) { return i > k ? factors(i, k) : Number(i == k); };
    q = q * Dense(m, m, [&](int i, int j) { return Number(i == j) - tau(k, 0) * v(i) * conj(v(j)); });
  }
  return q;
}

DeviceArray<void*> pointers_to(const DeviceMatrix& batch, int width) {
  std::vector<void*> pointers;
  for (int first = 0; first < batch.columns; first += width) pointers.push_back(batch.column(first));
  return DeviceArray<void*>(pointers);
}

struct AnyPointers {
  template <class T>
  operator T**() const {
    return reinterpret_cast<T**>(array.data());
  }

  DeviceArray<void*> array;
};

}  // namespace

TEST_CASE("getrf factors every shape, with and without pivots") {
  for_each_type([](Solver& s) {
    for (const bool is_generic : {false, true})
      for (const auto& [m, n] : shapes) {
        const Dense any = s.random(m, n), dominant = s.dominant(m, n);
        const DeviceMatrix a = s.upload(any), b = s.upload(dominant);
        const DeviceArray<int> narrow(std::min(m, n));
        const DeviceArray<int64_t> wide(std::vector<int64_t>(std::min(m, n), -1));
        factor_lu(s, is_generic, a, narrow, wide);
        CHECK(s.take_info() == 0);
        CHECK(s.is_near(product_of_lu(a.read()),
                        is_generic ? exchanged(any, wide.read()) : exchanged(any, narrow.read())));
        factor_lu(s, is_generic, b, nullptr, nullptr);
        CHECK(s.take_info() == 0);
        CHECK(s.is_near(product_of_lu(b.read()), dominant));
      }
  });
}

TEST_CASE("getrs solves with the matrix, its transpose and its adjoint") {
  for_each_type([](Solver& s) {
    constexpr int n = 5, count = 2;
    for (const bool is_generic : {false, true})
      for (const bool has_pivots : {true, false}) {
        const Dense matrix = exchanged(s.dominant(n, n), has_pivots ? std::vector{3, 5, 4} : std::vector<int>());
        const DeviceMatrix a = s.upload(matrix);
        const DeviceArray<int> narrow_pivots(n);
        const DeviceArray<int64_t> wide_pivots(n);
        int* const narrow = has_pivots ? narrow_pivots.data() : nullptr;
        int64_t* const wide = has_pivots ? wide_pivots.data() : nullptr;
        factor_lu(s, is_generic, a, narrow, wide);
        for (const cublasOperation_t operation : {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C}) {
          const Dense x = s.random(n, count);
          const DeviceMatrix b = s.upload(matrix.under(operation) * x);
          if (is_generic)
            REQUIRE_CALL(cusolverDnXgetrs(s.handle, s.params, operation, n, count, s.type, a, a.leading, wide, s.type,
                                          b, b.leading, s.info));
          else
            SOLVE(getrs, getrs, operation, n, count, a, a.leading, narrow, b, b.leading, s.info);
          CHECK(s.take_info() == 0);
          CHECK(s.is_near(b.read(), x));
        }
      }
  });
}

TEST_CASE("getrf and potrf name the first pivot that fails") {
  for_each_type([](Solver& s) {
    const DeviceArray<int> pivots(3);
    for (int* const given : {pivots.data(), static_cast<int*>(nullptr)}) {
      factor_lu(s, false, s.upload({3, 3, {1, 2, 4, 2, 4, 8, 1, 1, 1}}), given, nullptr);
      CHECK(s.take_info() == 2);
    }
    factor_cholesky(s, false, lower, s.upload({3, 3, {4, 2, 0, 2, 2, 3, 0, 3, 1}}));
    CHECK(s.take_info() == 3);
  });
}

TEST_CASE("potrf, potrs and potri use one triangle") {
  for_each_type([](Solver& s) {
    constexpr int n = 6, count = 3;
    for (const bool is_generic : {false, true})
      for (const cublasFillMode_t fill : {lower, upper}) {
        const Dense matrix = s.positive(n), x = s.random(n, count);
        const DeviceMatrix a = s.upload(matrix.triangle(fill, ignored)), b = s.upload(matrix * x);
        factor_cholesky(s, is_generic, fill, a);
        CHECK(s.take_info() == 0);
        const Dense factor = a.read();
        CHECK(s.is_near(product_of_cholesky(factor, fill), matrix));
        CHECK(s.is_near(factor, factor.triangle(fill, ignored)));

        if (is_generic)
          REQUIRE_CALL(
              cusolverDnXpotrs(s.handle, s.params, fill, n, count, s.type, a, a.leading, s.type, b, b.leading, s.info));
        else
          SOLVE(potrs, potrs, fill, n, count, a, a.leading, b, b.leading, s.info);
        CHECK(s.take_info() == 0);
        CHECK(s.is_near(b.read(), x));

        ASK_SIZE(potri, potri, fill, n, a, a.leading, &s.lwork);
        SOLVE(potri, potri, fill, n, a, a.leading, s.work(), s.lwork, s.info);
        CHECK(s.take_info() == 0);
        const Dense half = fill == lower ? a.read() : a.read().adjoint();
        CHECK(s.is_near(Dense(n, n, [&](int i, int j) { return i >= j ? half(i, j) : conj(half(j, i)); }) * matrix,
                        identity(n)));
      }
  });
}

TEST_CASE("a batch of Cholesky factorisations goes on past a matrix that is not positive") {
  for_each_type([](Solver& s) {
    constexpr int n = 4;
    for (const cublasFillMode_t fill : {lower, upper}) {
      const std::vector<Dense> matrices = {s.positive(n), diagonal({n, 1, {1, -1, 1, 1}}), s.positive(n)};
      const Dense x = s.random(n, 1);
      const DeviceMatrix a = s.upload(side_by_side(matrices));
      const DeviceMatrix b = s.upload(side_by_side({matrices[0] * x, x, matrices[2] * x}));
      const AnyPointers to_a = {pointers_to(a, n)}, to_b = {pointers_to(b, 1)};
      SOLVE(potrfBatched, potrfBatched, fill, n, to_a, a.leading, s.info, 3);
      CHECK(s.take_infos(3) == std::vector{0, 2, 0});
      SOLVE(potrsBatched, potrsBatched, fill, n, 1, to_a, a.leading, to_b, b.leading, s.info, 3);
      CHECK(s.take_info() == 0);
      for (const int index : {0, 2}) {
        CHECK(s.is_near(product_of_cholesky(a.read().columns_from(index * n, n), fill), matrices[index]));
        CHECK(s.is_near(b.read().columns_from(index, 1), x));
      }
    }
  });
}

TEST_CASE("sytrf factors a symmetric matrix, with a block of two where the diagonal is too small") {
  for_each_type([](Solver& s) {
    const Number c = s.is_complex() ? Number(4, 1) : 4;
    const Dense matrix(3, 3, {0, c, 1, c, 0, 2, 1, 2, 5});
    for (const cublasFillMode_t fill : {lower, upper}) {
      // The upper form works from the last row, so it gets the matrix turned round.
      const auto turned = [&](const Dense& a) {
        return fill == lower ? a : Dense(3, 3, [&](int i, int j) { return a(2 - i, 2 - j); });
      };
      const DeviceMatrix a = s.upload(turned(matrix.triangle(lower, ignored)));
      const DeviceArray<int> pivots(3);
      ASK_SIZE(sytrf, sytrf, 3, a, a.leading, &s.lwork);
      SOLVE(sytrf, sytrf, fill, 3, a, a.leading, pivots, s.work(), s.lwork, s.info);
      CHECK(s.take_info() == 0);
      CHECK(pivots.read() == (fill == lower ? std::vector{-2, -2, 3} : std::vector{1, -2, -2}));
      const Dense f = turned(a.read());
      const Dense l(3, 3, {1, 0, f(2, 0), 0, 1, f(2, 1), 0, 0, 1});
      const Dense d(3, 3, {f(0, 0), f(1, 0), 0, f(1, 0), f(1, 1), 0, 0, 0, f(2, 2)});
      CHECK(s.is_near(l * d * l.under(CUBLAS_OP_T), matrix));
    }
  });
}

TEST_CASE("geqrf gives R and the reflectors of Q") {
  for_each_type([](Solver& s) {
    for (const bool is_generic : {false, true})
      for (const auto& [m, n] : shapes) {
        const Dense matrix = s.random(m, n);
        const DeviceMatrix a = s.upload(matrix), tau = s.vector(std::min(m, n));
        factor_qr(s, is_generic, a, tau);
        const Dense q = q_of(a.read(), tau.read());
        CHECK(s.is_orthonormal(q));
        CHECK(s.is_near(q * a.read().triangle(upper), matrix));
      }
  });
}

TEST_CASE("ormqr applies Q from either side, and orgqr forms it") {
  for_each_type([](Solver& s) {
    constexpr int m = 6, k = 3, other = 4;
    const DeviceMatrix a = s.upload(s.random(m, other)), tau = s.vector(other);
    factor_qr(s, false, a, tau);
    const Dense q = q_of(a.read(), tau.read().block(0, 0, k, 1));
    for (const cublasSideMode_t side : {CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT})
      for (const cublasOperation_t operation : {CUBLAS_OP_N, s.is_complex() ? CUBLAS_OP_C : CUBLAS_OP_T}) {
        const Dense matrix = side == CUBLAS_SIDE_LEFT ? s.random(m, other) : s.random(other, m);
        const DeviceMatrix c = s.upload(matrix);
        ASK_SIZE(ormqr, unmqr, side, operation, c.rows, c.columns, k, a, a.leading, tau, c, c.leading, &s.lwork);
        SOLVE(ormqr, unmqr, side, operation, c.rows, c.columns, k, a, a.leading, tau, c, c.leading, s.work(), s.lwork,
              s.info);
        CHECK(s.take_info() == 0);
        CHECK(
            s.is_near(c.read(), side == CUBLAS_SIDE_LEFT ? q.under(operation) * matrix : matrix * q.under(operation)));
      }
    ASK_SIZE(orgqr, ungqr, m, other, k, a, a.leading, tau, &s.lwork);
    SOLVE(orgqr, ungqr, m, other, k, a, a.leading, tau, s.work(), s.lwork, s.info);
    CHECK(s.take_info() == 0);
    CHECK(s.is_near(a.read(), q.columns_from(0, other)));
  });
}
