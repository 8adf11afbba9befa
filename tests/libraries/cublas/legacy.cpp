// Each routine of cublas.h must do what its form with a handle does.
#include <cublas.h>

#include <cmath>
#include <functional>
#include <string>

#include "arrays.hpp"

namespace {

// These convert to the parameter of either form.
template <class Option>
struct Letter {
  operator char() const { return letter; }
  operator Option() const { return option; }
  char letter;
  Option option;
};

template <class T>
struct Scalar {
  operator T() const { return value; }
  operator const T*() const { return &value; }
  T value;
};

constexpr Letter<cublasOperation_t> plain{'n', CUBLAS_OP_N}, transposed{'T', CUBLAS_OP_T}, conjugated{'c', CUBLAS_OP_C};
constexpr Letter<cublasFillMode_t> lower{'L', CUBLAS_FILL_MODE_LOWER}, upper{'u', CUBLAS_FILL_MODE_UPPER};
constexpr Letter<cublasDiagType_t> unit{'U', CUBLAS_DIAG_UNIT}, non_unit{'n', CUBLAS_DIAG_NON_UNIT};
constexpr Letter<cublasSideMode_t> left{'l', CUBLAS_SIDE_LEFT}, right{'R', CUBLAS_SIDE_RIGHT};

// No two sizes are equal, so that an exchange of two arguments shows.
constexpr int m = 5, n = 4, k = 3, lda = 6, ldb = 7, ldc = 8, incx = 2, incy = -1, length = 256;

template <class T, class R>
struct Operands {
  static constexpr int parts = sizeof(T) == sizeof(R) ? 1 : 2;

  Operands() {
    REQUIRE(cublasCreate_v2(&handle) == CUBLAS_STATUS_SUCCESS);
    for (R& value : values) value = static_cast<R>(1.5 + random_number());
  }
  Operands(const Operands&) = delete;
  Operands& operator=(const Operands&) = delete;
  ~Operands() { cublasDestroy_v2(handle); }

  // The operands after the call, and what it left in `result`.
  std::vector<R> after(const std::function<void()>& call) {
    REQUIRE(cublasSetVector(4 * length, sizeof(T), values.data(), 1, a, 1) == CUBLAS_STATUS_SUCCESS);
    result = {};
    call();
    std::vector<R> all = memory.read();
    all.insert(all.end(), reinterpret_cast<R*>(&result), reinterpret_cast<R*>(&result + 1));
    return all;
  }

  void compare(const std::string& name, const std::function<void()>& legacy, const std::function<void()>& current) {
    CAPTURE(name);
    const std::vector<R> found = after(legacy), wanted = after(current);
    CHECK(cublasGetError() == CUBLAS_STATUS_SUCCESS);
    CHECK(wanted != after([] {}));
    CHECK(std::equal(found.begin(), found.end(), wanted.begin(),
                     [](R one, R other) { return std::abs(one - other) <= 1e-4 * (1 + std::abs(other)); }));
  }

  template <class Result>
  void keep(Result value) {
    if constexpr (std::is_same_v<Result, T>)
      result = value;
    else
      *reinterpret_cast<R*>(&result) = static_cast<R>(value);
  }

  Scalar<T> scalar(int index) const { return {reinterpret_cast<const T*>(values.data())[index]}; }

  std::vector<R> values = std::vector<R>(4 * length * parts);
  DeviceArray<R> memory{values.size()};
  T *a = reinterpret_cast<T*>(memory.data()), *b = a + length, *x = b + length, *y = x + length;
  T result = {};
  cublasHandle_t handle = nullptr;
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SAME(name, ...) \
  o.compare(#name, [&] { cublas##name(__VA_ARGS__); }, [&] { cublas##name##_v2(o.handle, __VA_ARGS__); });
#define SAME_RESULT(name, ...)                            \
  o.compare(                                              \
      #name, [&] { o.keep(cublas##name(__VA_ARGS__)); },  \
      [&] {                                               \
        decltype(cublas##name(__VA_ARGS__)) value = {};   \
        cublas##name##_v2(o.handle, __VA_ARGS__, &value); \
        o.keep(value);                                    \
      });

#define MIRRORED_VECTOR(full, part)                                         \
  SAME(full##mv, lower, n, alpha, o.a, lda, o.x, incx, beta, o.y, incy)     \
  SAME(part##bmv, upper, n, k, alpha, o.a, lda, o.x, incx, beta, o.y, incy) \
  SAME(part##pmv, lower, n, alpha, o.a, o.x, incx, beta, o.y, incy)         \
  SAME(full##r, upper, n, real, o.x, incx, o.a, lda)                        \
  SAME(part##pr, lower, n, real, o.x, incx, o.a)                            \
  SAME(full##r2, lower, n, alpha, o.x, incx, o.y, incy, o.a, lda)           \
  SAME(part##pr2, upper, n, alpha, o.x, incx, o.y, incy, o.a)

#define MIRRORED_MATRIX(full, operation, factor, kept)                          \
  SAME(full##mm, right, lower, m, n, alpha, o.a, lda, o.b, ldb, beta, o.y, ldc) \
  SAME(full##rk, upper, operation, n, k, factor, o.a, lda, kept, o.y, ldc)      \
  SAME(full##r2k, lower, plain, n, k, alpha, o.a, lda, o.b, ldb, kept, o.y, ldc)

#define TRIANGLE(P, job)                                                \
  SAME(P##tr##job, lower, conjugated, non_unit, n, o.a, lda, o.x, incx) \
  SAME(P##tb##job, upper, plain, unit, n, k, o.a, lda, o.x, incx)       \
  SAME(P##tp##job, upper, transposed, non_unit, n, o.a, o.x, incx)

#define ANY(P, p, norm, T, R)                                                                                        \
  Operands<T, R> o;                                                                                                  \
  const Scalar<T> alpha = o.scalar(0), beta = o.scalar(1);                                                           \
  const Scalar<R> real = {0.5};                                                                                      \
  SAME_RESULT(I##p##amax, n, o.x, incx)                                                                              \
  SAME_RESULT(I##p##amin, n, o.x, incx)                                                                              \
  SAME_RESULT(norm##asum, n, o.x, incx)                                                                              \
  SAME_RESULT(norm##nrm2, n, o.x, incx)                                                                              \
  SAME(P##scal, n, alpha, o.x, incx)                                                                                 \
  SAME(P##axpy, n, alpha, o.x, incx, o.y, incy)                                                                      \
  SAME(P##copy, n, o.x, incx, o.y, incy)                                                                             \
  SAME(P##swap, n, o.x, incx, o.y, incy)                                                                             \
  SAME(P##rot, n, o.x, incx, o.y, incy, real, beta)                                                                  \
  SAME(P##gemv, transposed, m, n, alpha, o.a, lda, o.x, incx, beta, o.y, incy)                                       \
  SAME(P##gbmv, plain, m, n, 1, k, alpha, o.a, lda, o.x, incx, beta, o.y, incy)                                      \
  TRIANGLE(P, mv)                                                                                                    \
  TRIANGLE(P, sv)                                                                                                    \
  MIRRORED_MATRIX(P##sy, transposed, alpha, beta)                                                                    \
  SAME(P##gemm, conjugated, plain, m, n, k, alpha, o.a, lda, o.b, ldb, beta, o.y, ldc)                               \
  SAME(P##trsm, left, lower, plain, unit, m, n, alpha, o.a, lda, o.b, ldb)                                           \
  o.compare(                                                                                                         \
      #P "trmm", [&] { cublas##P##trmm(right, upper, transposed, non_unit, m, n, alpha, o.a, lda, o.b, ldb); },      \
      [&] {                                                                                                          \
        cublas##P##trmm_v2(o.handle, right, upper, transposed, non_unit, m, n, alpha, o.a, lda, o.b, ldb, o.b, ldb); \
      });

#define REAL(P, p, T)                                                  \
  ANY(P, p, P, T, T)                                                   \
  SAME_RESULT(P##dot, n, o.x, incx, o.y, incy)                         \
  SAME(P##ger, m, n, alpha, o.x, incx, o.y, incy, o.a, lda)            \
  MIRRORED_VECTOR(P##sy, P##s)                                         \
  T given[] = {3, 4, 2, 1}, rotation[] = {3, 4, 0, 0}, param[5] = {};  \
  cublas##P##rotg(rotation, rotation + 1, rotation + 2, rotation + 3); \
  CHECK(rotation[2] == doctest::Approx(0.6));                          \
  CHECK(rotation[3] == doctest::Approx(0.8));                          \
  cublas##P##rotmg(given, given + 1, given + 2, given + 3, param);     \
  CHECK(param[2] == doctest::Approx(-0.5));                            \
  SAME(P##rotm, n, o.x, incx, o.y, incy, param)

#define COMPLEX(P, p, norm, mixed, T, R)                        \
  ANY(P, p, norm, T, R)                                         \
  SAME_RESULT(P##dotu, n, o.x, incx, o.y, incy)                 \
  SAME_RESULT(P##dotc, n, o.x, incx, o.y, incy)                 \
  SAME(mixed##scal, n, real, o.x, incx)                         \
  SAME(mixed##rot, n, o.x, incx, o.y, incy, real, Scalar<R>{2}) \
  SAME(P##geru, m, n, alpha, o.x, incx, o.y, incy, o.a, lda)    \
  SAME(P##gerc, m, n, alpha, o.x, incx, o.y, incy, o.a, lda)    \
  MIRRORED_VECTOR(P##he, P##h)                                  \
  MIRRORED_MATRIX(P##he, conjugated, real, Scalar<R>{2})        \
  T first = {3, 0}, sine = {};                                  \
  R cosine = 0;                                                 \
  cublas##P##rotg(&first, {4, 0}, &cosine, &sine);              \
  CHECK(cosine == doctest::Approx(0.6));                        \
  CHECK(sine.x == doctest::Approx(0.8));
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace

TEST_CASE("the legacy routines agree with those that take a handle") {
  SUBCASE("S"){REAL(S, s, float)} SUBCASE("D"){REAL(D, d, double)} SUBCASE("C"){
      COMPLEX(C, c, Sc, Cs, cuComplex, float)} SUBCASE("Z") {
    COMPLEX(Z, z, Dz, Zd, cuDoubleComplex, double)
  }
}

TEST_CASE("the legacy API keeps a stream and the last status") {
  REQUIRE(cublasInit() == CUBLAS_STATUS_SUCCESS);
  int version = 0;
  CHECK(cublasGetVersion(&version) == CUBLAS_STATUS_SUCCESS);
  CHECK(version >= 110000);
  float* x = nullptr;
  CHECK(cublasAlloc(0, sizeof(float), reinterpret_cast<void**>(&x)) == CUBLAS_STATUS_INVALID_VALUE);
  REQUIRE(cublasAlloc(length, sizeof(float), reinterpret_cast<void**>(&x)) == CUBLAS_STATUS_SUCCESS);

  cudaStream_t stream = nullptr;
  REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  CHECK(cublasSetKernelStream(stream) == CUBLAS_STATUS_SUCCESS);
  const float values[] = {3, -4};
  CHECK(cublasSetVectorAsync(2, sizeof(float), values, 1, x, 1, stream) == CUBLAS_STATUS_SUCCESS);
  cublasSscal(2, 2, x, 1);
  CHECK(cublasSasum(2, x, 1) == 14);

  cublasSgemm('X', 'N', 1, 1, 1, 1, x, 1, x, 1, 0, x + 1, 1);
  CHECK(cublasGetError() == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(cublasGetError() == CUBLAS_STATUS_SUCCESS);
  cublasStrsm('L', 'L', 'N', 'X', 1, 1, 1, x, 1, x + 1, 1);
  CHECK(cublasGetError() == CUBLAS_STATUS_INVALID_VALUE);

  CHECK(cublasFree(x) == CUBLAS_STATUS_SUCCESS);
  CHECK(cublasSetKernelStream(nullptr) == CUBLAS_STATUS_SUCCESS);
  CHECK(cublasShutdown() == CUBLAS_STATUS_SUCCESS);
  CHECK(cudaStreamDestroy(stream) == cudaSuccess);
}
