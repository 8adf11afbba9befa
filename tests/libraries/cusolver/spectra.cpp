// Eigenvalues and singular values. Vectors are checked by their residuals, since their signs are free.
#include <algorithm>

#include "solver.hpp"

namespace {

constexpr int n = 5;
constexpr double ignored = 1000;

bool ascends(const Dense& values) {
  return std::is_sorted(values.elements.begin(), values.elements.end(),
                        [](Number a, Number b) { return a.real() < b.real(); });
}

void check_eigenpairs(const Solver& s, const Dense& a, const Dense& values, const Dense& vectors) {
  CHECK(s.is_orthonormal(vectors));
  CHECK(s.is_near(a * vectors, vectors * diagonal(values)));
}

void check_singular_triples(const Solver& s, const Dense& a, const Dense& u, const Dense& values, const Dense& v) {
  CHECK(s.is_orthonormal(u));
  CHECK(s.is_orthonormal(v));
  CHECK(s.is_near(u.columns_from(0, values.rows) * diagonal(values) * v.columns_from(0, values.rows).adjoint(), a));
}

bool is_descending_and_positive(Dense values) {
  std::reverse(values.elements.begin(), values.elements.end());
  return ascends(values) && values(0, 0).real() > 0;
}

using EigenSolver =
    std::function<void(cusolverEigMode_t, cublasFillMode_t, const DeviceMatrix& a, const DeviceMatrix& w)>;

// The problems of a batch lie side by side.
void check_eigensolver(Solver& s, int count, const EigenSolver& solve) {
  for (const cublasFillMode_t fill : {lower, upper}) {
    std::vector<Dense> matrices, halves;
    for (int index = 0; index < count; ++index)
      halves.push_back(matrices.emplace_back(s.hermitian(n)).triangle(fill, ignored));
    const DeviceMatrix a = s.upload(side_by_side(halves)), w = s.reals(n, count), alone = s.reals(n, count);
    solve(without_vectors, fill, s.upload(side_by_side(halves)), alone);
    CHECK(s.take_infos(count) == std::vector<int>(count));
    solve(with_vectors, fill, a, w);
    CHECK(s.take_infos(count) == std::vector<int>(count));
    CHECK(s.is_near(alone.read(), w.read()));
    for (int index = 0; index < count; ++index) {
      const Dense values = w.read().columns_from(index, 1);
      CHECK(ascends(values));
      check_eigenpairs(s, matrices[index], values, a.read().columns_from(index * n, n));
    }
  }
}

void solve_batch(Solver& s, cusolverEigMode_t mode, cublasFillMode_t fill, const DeviceMatrix& a,
                 const DeviceMatrix& w) {
  ASK_SIZE(syevjBatched, heevjBatched, mode, fill, a.rows, a, a.leading, w, &s.lwork, s.syevj, w.columns);
  SOLVE(syevjBatched, heevjBatched, mode, fill, a.rows, a, a.leading, w, s.work(), s.lwork, s.info, s.syevj, w.columns);
}

// A Hermitian matrix whose eigenvalues are 1, 2, 3 and so on.
Dense with_known_values(const Solver& s) {
  const Dense v = s.random(n, 1);
  const Number length = (v.adjoint() * v)(0, 0);
  const Dense mirror(n, n, [&](int i, int j) { return Number(i == j) - 2.0 * v(i, 0) * conj(v(j, 0)) / length; });
  return mirror * diagonal({n, 1, [](int i, int) { return Number(i + 1); }}) * mirror;
}

struct Range {
  cusolverEigRange_t kind;
  double lower, upper;
  int first, count;
};

const Range ranges[] = {{CUSOLVER_EIG_RANGE_ALL, 0, 0, 1, n},
                        {CUSOLVER_EIG_RANGE_I, 0, 0, 2, 3},
                        {CUSOLVER_EIG_RANGE_V, 2.5, 9, 3, 3},
                        {CUSOLVER_EIG_RANGE_V, 1.25, 1.75, 1, 0}};

}  // namespace

TEST_CASE("syevd gives ascending eigenvalues and their vectors") {
  for_each_type([](Solver& s) {
    check_eigensolver(s, 1, [&](auto mode, auto fill, const auto& a, const auto& w) {
      ASK_SIZE(syevd, heevd, mode, fill, n, a, a.leading, w, &s.lwork);
      SOLVE(syevd, heevd, mode, fill, n, a, a.leading, w, s.work(), s.lwork, s.info);
    });
    check_eigensolver(s, 1, [&](auto mode, auto fill, const auto& a, const auto& w) {
      REQUIRE_CALL(
          cusolverDnXsyevd_bufferSize(s.handle, s.params, mode, fill, n, s.type, a, a.leading, w.type, w, SIZES));
      REQUIRE_CALL(cusolverDnXsyevd(s.handle, s.params, mode, fill, n, s.type, a, a.leading, w.type, w, WORKSPACES));
    });
    check_eigensolver(s, 2, [&](auto mode, auto fill, const auto& a, const auto& w) {
      REQUIRE_CALL(cusolverDnXsyevBatched_bufferSize(s.handle, s.params, mode, fill, n, s.type, a, a.leading, w.type, w,
                                                     SIZES, 2));
      REQUIRE_CALL(
          cusolverDnXsyevBatched(s.handle, s.params, mode, fill, n, s.type, a, a.leading, w.type, w, WORKSPACES, 2));
    });
  });
}

TEST_CASE("syevj tells its residual and sweeps, except for a batch") {
  for_each_type([](Solver& s) {
    constexpr int most_sweeps = 30;
    double residual = -1;
    int sweeps = -1;
    REQUIRE_CALL(cusolverDnXsyevjSetTolerance(s.syevj, s.tolerance() / 100));
    REQUIRE_CALL(cusolverDnXsyevjSetMaxSweeps(s.syevj, most_sweeps));
    check_eigensolver(s, 1, [&](auto mode, auto fill, const auto& a, const auto& w) {
      ASK_SIZE(syevj, heevj, mode, fill, n, a, a.leading, w, &s.lwork, s.syevj);
      SOLVE(syevj, heevj, mode, fill, n, a, a.leading, w, s.work(), s.lwork, s.info, s.syevj);
      REQUIRE_CALL(cusolverDnXsyevjGetResidual(s.handle, s.syevj, &residual));
      REQUIRE_CALL(cusolverDnXsyevjGetSweeps(s.handle, s.syevj, &sweeps));
      CHECK((residual >= 0 && residual < s.tolerance() && sweeps >= 0 && sweeps <= most_sweeps));
    });
    check_eigensolver(s, 3,
                      [&](auto mode, auto fill, const auto& a, const auto& w) { solve_batch(s, mode, fill, a, w); });
    CHECK(cusolverDnXsyevjGetResidual(s.handle, s.syevj, &residual) == CUSOLVER_STATUS_NOT_SUPPORTED);
    CHECK(cusolverDnXsyevjGetSweeps(s.handle, s.syevj, &sweeps) == CUSOLVER_STATUS_NOT_SUPPORTED);
  });
}

TEST_CASE("without sorting, syevjBatched keeps the order of a nearly diagonal matrix") {
  for_each_type([](Solver& s) {
    const Dense matrix(3, 3, {3, 0.01, 0, 0.01, 1, 0.02, 0, 0.02, 2});
    const DeviceMatrix a = s.upload(matrix), w = s.reals(3);
    REQUIRE_CALL(cusolverDnXsyevjSetSortEig(s.syevj, 0));
    solve_batch(s, with_vectors, lower, a, w);
    CHECK(distance(w.read(), {3, 1, {3, 1, 2}}) < 0.01);
    check_eigenpairs(s, matrix, w.read(), a.read());
  });
}

TEST_CASE("syevdx and sygvdx choose eigenvalues by number or by interval") {
  enum Function { typed, generic, generalized };
  for_each_type([](Solver& s) {
    for (const Function function : {typed, generic, generalized})
      for (const Range& r : ranges) {
        const Dense matrix = with_known_values(s);
        const DeviceMatrix a = s.upload(matrix), b = s.upload(identity(n)), w = s.reals(n);
        const int last = r.first + r.count - 1;
        int found = -1;
        if (function == typed) {
          ASK_SIZE(syevdx, heevdx, with_vectors, r.kind, lower, n, a, a.leading, r.lower, r.upper, r.first, last,
                   &found, w, &s.lwork);
          SOLVE(syevdx, heevdx, with_vectors, r.kind, lower, n, a, a.leading, r.lower, r.upper, r.first, last, &found,
                w, s.work(), s.lwork, s.info);
        } else if (function == generalized) {
          ASK_SIZE(sygvdx, hegvdx, CUSOLVER_EIG_TYPE_1, with_vectors, r.kind, upper, n, a, a.leading, b, b.leading,
                   r.lower, r.upper, r.first, last, &found, w, &s.lwork);
          SOLVE(sygvdx, hegvdx, CUSOLVER_EIG_TYPE_1, with_vectors, r.kind, upper, n, a, a.leading, b, b.leading,
                r.lower, r.upper, r.first, last, &found, w, s.work(), s.lwork, s.info);
        } else {
          double wide[] = {r.lower, r.upper};
          float narrow[] = {static_cast<float>(r.lower), static_cast<float>(r.upper)};
          const auto bound = [&](int index) {
            return s.is_single() ? static_cast<void*>(narrow + index) : wide + index;
          };
          int64_t count = -1;
          REQUIRE_CALL(cusolverDnXsyevdx_bufferSize(s.handle, s.params, with_vectors, r.kind, upper, n, s.type, a,
                                                    a.leading, bound(0), bound(1), r.first, last, &count, w.type, w,
                                                    SIZES));
          REQUIRE_CALL(cusolverDnXsyevdx(s.handle, s.params, with_vectors, r.kind, upper, n, s.type, a, a.leading,
                                         bound(0), bound(1), r.first, last, &count, w.type, w, WORKSPACES));
          found = static_cast<int>(count);
        }
        CHECK(s.take_info() == 0);
        REQUIRE(found == r.count);
        const Dense values = w.read().block(0, 0, found, 1);
        CHECK(s.is_near(values, {found, 1, [&](int i, int) { return Number(r.first + i); }}));
        check_eigenpairs(s, matrix, values, a.read().columns_from(0, found));
      }
  });
}

TEST_CASE("sygvd and sygvj solve the three generalized forms") {
  for_each_type([](Solver& s) {
    for (const bool is_jacobi : {false, true}) {
      const auto solve = [&](cusolverEigType_t form, cublasFillMode_t fill, auto&& a, auto&& b, auto&& w) {
        if (is_jacobi) {
          ASK_SIZE(sygvj, hegvj, form, with_vectors, fill, n, a, a.leading, b, b.leading, w, &s.lwork, s.syevj);
          SOLVE(sygvj, hegvj, form, with_vectors, fill, n, a, a.leading, b, b.leading, w, s.work(), s.lwork, s.info,
                s.syevj);
        } else {
          ASK_SIZE(sygvd, hegvd, form, with_vectors, fill, n, a, a.leading, b, b.leading, w, &s.lwork);
          SOLVE(sygvd, hegvd, form, with_vectors, fill, n, a, a.leading, b, b.leading, w, s.work(), s.lwork, s.info);
        }
        return s.take_info();
      };
      for (const cusolverEigType_t form : {CUSOLVER_EIG_TYPE_1, CUSOLVER_EIG_TYPE_2, CUSOLVER_EIG_TYPE_3})
        for (const cublasFillMode_t fill : {lower, upper}) {
          const Dense first = s.hermitian(n), second = s.hermitian(n, 4);
          const DeviceMatrix a = s.upload(first.triangle(fill, ignored)), w = s.reals(n);
          CHECK(solve(form, fill, a, s.upload(second.triangle(fill, ignored)), w) == 0);
          const Dense x = a.read(), scaled = x * diagonal(w.read());
          CHECK(ascends(w.read()));
          if (form == CUSOLVER_EIG_TYPE_1) CHECK(s.is_near(first * x, second * scaled));
          if (form == CUSOLVER_EIG_TYPE_2) CHECK(s.is_near(first * second * x, scaled));
          if (form == CUSOLVER_EIG_TYPE_3) CHECK(s.is_near(second * first * x, scaled));
          CHECK((form == CUSOLVER_EIG_TYPE_3 ? s.is_near(x * x.adjoint(), second)
                                             : s.is_near(x.adjoint() * second * x, identity(n))));
        }
      const Dense indefinite = diagonal({n, 1, {1, -1, 1, 1, 1}});
      if (!is_jacobi)
        CHECK(solve(CUSOLVER_EIG_TYPE_1, lower, s.upload(identity(n)), s.upload(indefinite), s.reals(n)) == n + 2);
    }
  });
}

TEST_CASE("gesvd gives all, some or none of the vectors, in their arrays or in A") {
  for_each_type([](Solver& s) {
    constexpr int m = 7, k = 4;
    const Dense matrix = s.random(m, k);
    std::vector<Dense> values;
    for (const char* jobs : {"AA", "SS", "OS", "SO", "AN", "NA", "NN"}) {
      CAPTURE(doctest::String(jobs));
      const DeviceMatrix a = s.upload(matrix), u = s.upload({m, jobs[0] == 'A' ? m : k}), vt = s.upload({k, k}),
                         w = s.reals(k);
      if (values.size() % 3 == 1) {
        REQUIRE_CALL(cusolverDnXgesvd_bufferSize(s.handle, s.params, jobs[0], jobs[1], m, k, s.type, a, a.leading,
                                                 w.type, w, s.type, u, u.leading, s.type, vt, vt.leading, SIZES));
        REQUIRE_CALL(cusolverDnXgesvd(s.handle, s.params, jobs[0], jobs[1], m, k, s.type, a, a.leading, w.type, w,
                                      s.type, u, u.leading, s.type, vt, vt.leading, WORKSPACES));
      } else {
        ASK_SIZE(gesvd, gesvd, m, k, &s.lwork);
        SOLVE(gesvd, gesvd, jobs[0], jobs[1], m, k, a, a.leading, w, u, u.leading, vt, vt.leading, s.work(), s.lwork,
              nullptr, s.info);
      }
      CHECK(s.take_info() == 0);
      CHECK(is_descending_and_positive(values.emplace_back(w.read())));
      CHECK(s.is_near(values.back(), values.front()));
      const Dense left = (jobs[0] == 'O' ? a : u).read(),
                  right = (jobs[1] == 'O' ? a : vt).read().block(0, 0, k, k).adjoint();
      const Dense squares = diagonal(values.back()) * values.back();
      if (jobs[0] != 'N') check_eigenpairs(s, matrix * matrix.adjoint(), squares, left.columns_from(0, k));
      if (jobs[1] != 'N') check_eigenpairs(s, matrix.adjoint() * matrix, squares, right);
      if (jobs[0] != 'N' && jobs[1] != 'N') check_singular_triples(s, matrix, left, values.back(), right);
    }
  });
}

TEST_CASE("gesvdj and gesvdp give V itself, for tall and wide matrices") {
  for_each_type([](Solver& s) {
    REQUIRE_CALL(cusolverDnXgesvdjSetTolerance(s.gesvdj, s.tolerance() / 1000));
    REQUIRE_CALL(cusolverDnXgesvdjSetMaxSweeps(s.gesvdj, 30));
    for (const bool is_polar : {false, true})
      for (const int m : {6, 3})
        for (const int thin : {0, 1}) {
          const int k = std::min(m, n);
          const Dense matrix = s.random(m, n);
          const DeviceMatrix u = s.upload({m, thin ? k : m}), v = s.upload({n, thin ? k : n});
          const auto solve = [&](cusolverEigMode_t mode) {
            const DeviceMatrix a = s.upload(matrix), w = s.reals(k);
            double error = -1;
            int sweeps = 0;
            if (is_polar) {
              REQUIRE_CALL(cusolverDnXgesvdp_bufferSize(s.handle, s.params, mode, thin, m, n, s.type, a, a.leading,
                                                        w.type, w, s.type, u, u.leading, s.type, v, v.leading, SIZES));
              REQUIRE_CALL(cusolverDnXgesvdp(s.handle, s.params, mode, thin, m, n, s.type, a, a.leading, w.type, w,
                                             s.type, u, u.leading, s.type, v, v.leading, WORKSPACES, &error));
            } else {
              ASK_SIZE(gesvdj, gesvdj, mode, thin, m, n, a, a.leading, w, u, u.leading, v, v.leading, &s.lwork,
                       s.gesvdj);
              SOLVE(gesvdj, gesvdj, mode, thin, m, n, a, a.leading, w, u, u.leading, v, v.leading, s.work(), s.lwork,
                    s.info, s.gesvdj);
              REQUIRE_CALL(cusolverDnXgesvdjGetResidual(s.handle, s.gesvdj, &error));
              REQUIRE_CALL(cusolverDnXgesvdjGetSweeps(s.handle, s.gesvdj, &sweeps));
            }
            CHECK(s.take_info() == 0);
            CHECK((error >= 0 && error < s.tolerance() && sweeps >= 0 && sweeps <= 30));
            return w.read();
          };
          const Dense alone = solve(without_vectors), values = solve(with_vectors);
          CHECK(is_descending_and_positive(values));
          CHECK(s.is_near(alone, values));
          // NVIDIA's library writes to the spare rows here.
          check_singular_triples(s, matrix, u.read_with_spare_rows().block(0, 0, m, u.columns), values,
                                 v.read_with_spare_rows().block(0, 0, n, v.columns));
        }
  });
}

TEST_CASE("gesvdjBatched solves problems that follow each other") {
  for_each_type([](Solver& s) {
    for (const int m : {6, 3}) {
      const int sorts = m > n, k = std::min(m, n);
      const Dense matrices = s.random(m, 2 * n);
      const DeviceMatrix a = s.upload(matrices), u = s.upload({m, 2 * m}), v = s.upload({n, 2 * n}), w = s.reals(k, 2);
      REQUIRE_CALL(cusolverDnXgesvdjSetSortEig(s.gesvdj, sorts));
      ASK_SIZE(gesvdjBatched, gesvdjBatched, with_vectors, m, n, a, a.leading, w, u, u.leading, v, v.leading, &s.lwork,
               s.gesvdj, 2);
      SOLVE(gesvdjBatched, gesvdjBatched, with_vectors, m, n, a, a.leading, w, u, u.leading, v, v.leading, s.work(),
            s.lwork, s.info, s.gesvdj, 2);
      CHECK(s.take_infos(2) == std::vector{0, 0});
      for (const int index : {0, 1}) {
        const Dense values = w.read().columns_from(index, 1);
        if (sorts) CHECK(is_descending_and_positive(values));
        check_singular_triples(s, matrices.columns_from(index * n, n), u.read().columns_from(index * m, m), values,
                               v.read().columns_from(index * n, n));
      }
    }
  });
}
