// Settings, wrong arguments, empty problems, numbers that are not finite, and the order of a stream.
#include <cmath>
#include <future>

#include "solver.hpp"

namespace {

constexpr cusolverStatus_t success = CUSOLVER_STATUS_SUCCESS, invalid = CUSOLVER_STATUS_INVALID_VALUE;
constexpr cublasFillMode_t full = CUBLAS_FILL_MODE_FULL;
constexpr cudaDataType f64 = CUDA_R_64F;

// Arrays that are large enough for every call here.
struct Fixture {
  void expect(cusolverStatus_t status, cusolverStatus_t expected, int expected_info, const char* call) {
    INFO(doctest::String(call));
    CHECK(status == expected);
    CHECK(s.take_info() == expected_info);
  }

  static constexpr int lwork = 1 << 20;
  Solver s{f64};
  cusolverDnHandle_t h = s.handle;
  int* info = s.info;
  DeviceArray<double> a{64}, b{64}, c{64}, w{64}, work{lwork};
  DeviceArray<double*> batch{std::vector<double*>{a, b}};
  DeviceArray<int> pivots{8};
  int found = 0;
};

#define EXPECT(expected, expected_info, call) expect(cusolverDn##call, expected, expected_info, #call)

}  // namespace

TEST_CASE_FIXTURE(Fixture, "a handle keeps its settings") {
  cudaStream_t stream = nullptr;
  REQUIRE_CALL(cusolverDnGetStream(h, &stream));
  CHECK(stream == s.stream);
  cusolverDeterministicMode_t mode = CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS;
  REQUIRE_CALL(cusolverDnGetDeterministicMode(h, &mode));
  CHECK(mode == CUSOLVER_DETERMINISTIC_RESULTS);
  REQUIRE_CALL(cusolverDnSetDeterministicMode(h, CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS));
  REQUIRE_CALL(cusolverDnGetDeterministicMode(h, &mode));
  CHECK(mode == CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS);
  CHECK(cusolverDnSetAdvOptions(s.params, CUSOLVERDN_GETRF, CUSOLVER_ALG_1) == success);
  CHECK(cusolverDnSetAdvOptions(s.params, CUSOLVERDN_SYEVBATCHED, CUSOLVER_ALG_0) == invalid);

  int version = 0, major = 0;
  REQUIRE_CALL(cusolverGetVersion(&version));
  REQUIRE_CALL(cusolverGetProperty(MAJOR_VERSION, &major));
  CHECK(major == CUSOLVER_VER_MAJOR);
  CHECK(version / 1000 == major);
  CHECK(cusolverGetVersion(nullptr) == invalid);
}

TEST_CASE_FIXTURE(Fixture, "a factorisation names its wrong argument in info") {
  EXPECT(CUSOLVER_STATUS_NOT_INITIALIZED, Solver::untouched, Dgetrf(nullptr, 4, 3, a, 4, work, pivots, info));
  EXPECT(success, -4, Dgetrf(h, 4, 3, a, 3, work, pivots, info));
  EXPECT(invalid, Solver::untouched, Dgetrs(h, CUBLAS_OP_N, 4, 1, a, 4, pivots, b, 3, info));
  EXPECT(invalid, Solver::untouched, Dgetrs(h, CUBLAS_OP_CONJG, 4, 1, a, 4, pivots, b, 4, info));
  EXPECT(invalid, -1, Dpotrf(h, full, 4, a, 4, work, lwork, info));
  EXPECT(invalid, -2, Dpotrf(h, lower, -1, a, 4, work, lwork, info));
  EXPECT(invalid, -4, Dpotri(h, lower, 4, a, 3, work, lwork, info));
  EXPECT(invalid, -3, Dpotrs(h, lower, 4, -1, a, 4, b, 4, info));
  EXPECT(invalid, -7, Dpotrs(h, lower, 4, 1, a, 4, b, 3, info));
  EXPECT(invalid, 4, DpotrfBatched(h, lower, 4, batch, 3, info, 1));
  EXPECT(invalid, Solver::untouched, DpotrfBatched(h, lower, 4, batch, 4, info, 0));
  EXPECT(invalid, 3, DpotrsBatched(h, lower, 4, 2, batch, 4, batch, 4, info, 1));
  EXPECT(invalid, -7, Dsytrf(h, lower, 4, a, 4, pivots, work, 0, info));
  EXPECT(invalid, -1, Dgeqrf(h, -1, 3, a, 4, w, work, lwork, info));
  EXPECT(invalid, -4, Dgeqrf(h, 4, 3, a, 3, w, work, lwork, info));
  EXPECT(invalid, -2, Dorgqr(h, 4, 5, 3, a, 4, w, work, lwork, info));
  EXPECT(invalid, -3, Dorgqr(h, 4, 3, 4, a, 4, w, work, lwork, info));
  EXPECT(invalid, -2, Dormqr(h, CUBLAS_SIDE_LEFT, CUBLAS_OP_C, 4, 3, 3, a, 4, w, c, 4, work, lwork, info));
  EXPECT(invalid, -5, Dormqr(h, CUBLAS_SIDE_RIGHT, CUBLAS_OP_N, 4, 3, 4, a, 4, w, c, 4, work, lwork, info));
  EXPECT(invalid, -10, Dormqr(h, CUBLAS_SIDE_LEFT, CUBLAS_OP_N, 4, 3, 3, a, 4, w, c, 3, work, lwork, info));
  EXPECT(invalid, -4, Xpotrf(h, nullptr, lower, 4, f64, a, 3, f64, work, lwork, nullptr, 0, info));
  EXPECT(invalid, -2, Xgeqrf(h, nullptr, 4, -1, f64, a, 4, f64, w, f64, work, lwork, nullptr, 0, info));
  EXPECT(invalid, Solver::untouched, Xpotrs(h, nullptr, lower, 4, 1, f64, a, 4, CUDA_R_32F, b, 4, info));
  EXPECT(invalid, Solver::untouched,
         Xgetrs(h, nullptr, CUBLAS_OP_N, 4, 1, CUDA_R_16F, a, 4, nullptr, CUDA_R_16F, b, 4, info));
}

TEST_CASE_FIXTURE(Fixture, "an eigenproblem or a singular value problem names its wrong argument in info") {
  constexpr cusolverEigRange_t by_number = CUSOLVER_EIG_RANGE_I;
  constexpr cusolverEigType_t form = CUSOLVER_EIG_TYPE_1;
  EXPECT(invalid, Solver::untouched, Dsyevd_bufferSize(h, with_vectors, lower, -1, a, 4, w, &found));
  EXPECT(invalid, -2, Dsyevd(h, with_vectors, full, 4, a, 4, w, work, lwork, info));
  EXPECT(invalid, -5, Dsyevd(h, with_vectors, lower, 4, a, 3, w, work, lwork, info));
  EXPECT(invalid, -3, Dsyevj(h, with_vectors, lower, -1, a, 4, w, work, lwork, info, s.syevj));
  EXPECT(invalid, -5, DsyevjBatched(h, with_vectors, lower, 4, a, 3, w, work, lwork, info, s.syevj, 1));
  EXPECT(invalid, -8, Dsygvd(h, form, with_vectors, lower, 4, a, 4, b, 3, w, work, lwork, info));
  EXPECT(invalid, -3, Dsygvj(h, form, with_vectors, full, 4, a, 4, b, 4, w, work, lwork, info, s.syevj));
  EXPECT(invalid, -8,
         Dsyevdx(h, with_vectors, CUSOLVER_EIG_RANGE_V, lower, 4, a, 4, 2, 2, 0, 0, &found, w, work, lwork, info));
  EXPECT(invalid, -9, Dsyevdx(h, with_vectors, by_number, lower, 4, a, 4, 0, 0, 0, 3, &found, w, work, lwork, info));
  EXPECT(invalid, -13,
         Dsygvdx(h, form, with_vectors, by_number, lower, 4, a, 4, b, 4, 0, 0, 2, 5, &found, w, work, lwork, info));
  EXPECT(invalid, -7,
         Xsyevd(h, nullptr, with_vectors, lower, 4, f64, a, 3, f64, w, f64, work, lwork, nullptr, 0, info));
  EXPECT(invalid, -16,
         XsyevBatched(h, nullptr, with_vectors, lower, 4, f64, a, 4, f64, w, f64, work, lwork, nullptr, 0, info, 0));
  EXPECT(invalid, -1, Dgesvd(h, 'a', 'A', 4, 3, a, 4, w, b, 4, c, 3, work, lwork, nullptr, info));
  EXPECT(invalid, -2, Dgesvd(h, 'O', 'O', 4, 3, a, 4, w, b, 4, c, 3, work, lwork, nullptr, info));
  EXPECT(invalid, -11, Dgesvd(h, 'A', 'A', 4, 3, a, 4, w, b, 4, c, 2, work, lwork, nullptr, info));
  EXPECT(invalid, 0, Dgesvd(h, 'A', 'A', 2, 3, a, 4, w, b, 4, c, 3, work, lwork, nullptr, info));
  EXPECT(invalid, -9, Dgesvdj(h, without_vectors, 0, 4, 3, a, 4, w, b, 1, c, 3, work, lwork, info, s.gesvdj));
  EXPECT(invalid, -2, DgesvdjBatched(h, with_vectors, 33, 1, a, 33, w, b, 33, c, 1, work, lwork, info, s.gesvdj, 1));
}

TEST_CASE_FIXTURE(Fixture, "empty problems succeed") {
  // After an empty getrf, NVIDIA's library fails a later call of the same thread.
  const auto empty_getrf = [&] { return cusolverDnDgetrf(h, 0, 3, a, 4, work, pivots, info); };
  expect(std::async(std::launch::async, empty_getrf).get(), success, 0, "getrf");
  EXPECT(success, Solver::untouched, Dgetrs(h, CUBLAS_OP_N, 4, 0, a, 4, pivots, b, 4, info));
  EXPECT(success, 0, Dpotrf(h, lower, 0, a, 1, work, lwork, info));
  EXPECT(success, 0, Dpotrs(h, lower, 0, 2, a, 4, b, 4, info));
  EXPECT(success, Solver::untouched, Dpotri(h, lower, 0, a, 1, work, lwork, info));
  EXPECT(success, Solver::untouched, Dsytrf(h, lower, 0, a, 1, pivots, work, lwork, info));
  EXPECT(success, 0, DpotrsBatched(h, lower, 0, 1, batch, 1, batch, 1, info, 1));
  EXPECT(success, 0, Dgeqrf(h, 4, 0, a, 4, w, work, lwork, info));
  EXPECT(success, 0, Dormqr(h, CUBLAS_SIDE_LEFT, CUBLAS_OP_N, 4, 3, 0, a, 4, w, c, 4, work, lwork, info));
  EXPECT(success, 0, Dsyevd(h, with_vectors, lower, 0, a, 1, w, work, lwork, info));
  EXPECT(success, 0, Dsyevj(h, with_vectors, lower, 0, a, 1, w, work, lwork, info, s.syevj));
  EXPECT(success, 0, Dsygvd(h, CUSOLVER_EIG_TYPE_1, with_vectors, lower, 0, a, 1, b, 1, w, work, lwork, info));
  EXPECT(success, 0, Dgesvd(h, 'A', 'A', 0, 3, a, 1, w, b, 1, c, 3, work, lwork, nullptr, info));
}

TEST_CASE("calls follow their stream, and info may be null") {
  Solver s(f64);
  const DeviceArray<double> source(std::vector<double>{4, 2, 2, 2, 8, 6}), system(6);
  s.lwork = 1 << 10;
  double* const work = s.work();
  REQUIRE(cudaMemcpyAsync(system, source, 6 * sizeof(double), cudaMemcpyDeviceToDevice, s.stream) == cudaSuccess);
  REQUIRE_CALL(cusolverDnDpotrf(s.handle, lower, 2, system, 2, work, s.lwork, s.info));
  REQUIRE_CALL(cusolverDnDpotrs(s.handle, lower, 2, 1, system, 2, system + 4, 2, nullptr));
  REQUIRE(cudaMemcpyAsync(source, system + 4, 2 * sizeof(double), cudaMemcpyDeviceToDevice, s.stream) == cudaSuccess);
  const std::vector<double> x = source.read();
  CHECK(s.is_near({2, 1, {x[0], x[1]}}, {2, 1, {1, 2}}));
}

TEST_CASE("destroying a handle waits for the device") {
  cusolverDnHandle_t handle = nullptr;
  REQUIRE(cusolverDnCreate(&handle) == success);
  CHECK(waits_for_device([=] { CHECK(cusolverDnDestroy(handle) == success); }));
}

// ROCm 5.5's potrf and gesvd may take NaN for a number, so there they only have to end.
TEST_CASE("a matrix with NaN gives NaN, and no endless iteration") {
  for_each_type([](Solver& s) {
    constexpr int n = 3;
    Dense matrix = s.positive(n);
    matrix.elements[1] = std::nan("");
    const auto has_nan = [](const DeviceMatrix& result) { return std::isnan(distance(result.read(), result.read())); };
    const DeviceMatrix a = s.upload(matrix), b = s.upload(matrix), w = s.reals(n), singular = s.reals(n);
    ASK_SIZE(syevd, heevd, with_vectors, lower, n, a, a.leading, w, &s.lwork);
    SOLVE(syevd, heevd, with_vectors, lower, n, a, a.leading, w, s.work(), s.lwork, s.info);
    CHECK((s.take_info() > 0 || has_nan(w)));
    ASK_SIZE(gesvd, gesvd, n, n, &s.lwork);
    SOLVE(gesvd, gesvd, 'N', 'N', n, n, b, b.leading, singular, nullptr, 1, nullptr, 1, s.work(), s.lwork, nullptr,
          s.info);
    CHECK((s.take_info() > 0 || has_nan(singular) || over_hipsolver));
    ASK_SIZE(potrf, potrf, lower, n, a, a.leading, &s.lwork);
    SOLVE(potrf, potrf, lower, n, s.upload(matrix), a.leading, s.work(), s.lwork, s.info);
    CHECK((s.take_info() == 2 || over_hipsolver));
  });
}

// NVIDIA's library crashes or fails on these, or does more than ours.
#ifndef OVER_NVIDIA
TEST_CASE_FIXTURE(Fixture, "null objects and sizes beyond 32 bits are refused") {
  constexpr cusolverStatus_t no_handle = CUSOLVER_STATUS_NOT_INITIALIZED, unsupported = CUSOLVER_STATUS_NOT_SUPPORTED;
  CHECK(cusolverDnCreate(nullptr) == invalid);
  CHECK(cusolverDnDestroy(nullptr) == no_handle);
  CHECK(cusolverDnSetStream(nullptr, nullptr) == no_handle);
  CHECK(cusolverDnXsyevjSetMaxSweeps(nullptr, 1) == invalid);
  CHECK(cusolverDnDgetrf_bufferSize(h, 4, 4, a, 4, nullptr) == invalid);
  EXPECT(success, 0, Dorgqr(h, 4, 0, 0, a, 4, w, work, lwork, info));
  EXPECT(invalid, -1, Dgetrf(h, -1, 3, a, 4, work, pivots, info));
  EXPECT(invalid, Solver::untouched, Dsyevj(h, with_vectors, lower, 4, a, 4, w, work, lwork, info, nullptr));
  EXPECT(unsupported, Solver::untouched, Dsytrf(h, lower, 4, a, 4, nullptr, work, lwork, info));
  EXPECT(unsupported, Solver::untouched, Xpotrs(h, nullptr, lower, 4, 1, f64, a, int64_t{1} << 32, f64, b, 4, info));
}
#endif
