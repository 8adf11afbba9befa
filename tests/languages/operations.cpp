// Every operation of the C header, in every type, leaves the bytes that the C++ call leaves.
#include <doctest/doctest.h>
#include <lockstep/lockstep.h>

#include <cstring>
#include <random>
#include <tuple>
#include <vector>

#include <lockstep/lockstep.hpp>

namespace {

using namespace lockstep;

// No two extents or strides are equal, so that arguments in the wrong order show.
constexpr size_t n = 1000, planes = 4, rows = 7, columns = 11, depth = 5;
constexpr size_t x_stride = 13, y_stride = 14, z_stride = 17;

// The C function for the type T.
#define REAL(name) std::get<std::is_same_v<T, double>>(std::make_tuple(lks_##name##_f32, lks_##name##_f64))
#define INTEGER(name)                                    \
  std::get<(sizeof(T) / 8 * 2) + std::is_unsigned_v<T>>( \
      std::make_tuple(lks_##name##_i32, lks_##name##_u32, lks_##name##_i64, lks_##name##_u64))
#define NUMBER(name) std::get<std::is_integral_v<T>>(std::make_tuple(REAL(name), INTEGER(name)))

// Half of them have the top bit set, so signed and unsigned order differ.
template <class T>
Buffer<T> random_buffer(unsigned seed) {
  std::mt19937_64 random(seed);
  std::vector<T> values(n);
  for (T& value : values) {
    const auto bits = static_cast<int64_t>(random());
    value = std::is_integral_v<T> ? static_cast<T>(bits) : static_cast<T>(static_cast<double>(bits) * 0x1p-63);
  }
  return Buffer<T>(values);
}

// C writes z, and C++ writes `expected`. They start equal.
template <class T>
struct Operands {
  Buffer<T> x_buffer = random_buffer<T>(1), y_buffer = random_buffer<T>(2);
  Buffer<T> z_buffer = random_buffer<T>(3), expected = random_buffer<T>(3);
  Stream owner;
  lks_stream stream = reinterpret_cast<lks_stream>(static_cast<cudaStream_t>(owner));

  bool agree() const {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are what is compared.
    return std::memcmp(z_buffer.to_vector().data(), expected.to_vector().data(), n * sizeof(T)) == 0;
  }
};

#define OPERANDS                                           \
  Operands<T> operands;                                    \
  auto& [xs, ys, zs, expected, owner, stream] = operands;  \
  [[maybe_unused]] const T *x = xs.data(), *y = ys.data(); \
  T* z = zs.data()

#define SAME(c_call, cpp_call)      \
  REQUIRE((c_call) == LKS_SUCCESS); \
  cpp_call;                         \
  CHECK(operands.agree())

// The waiting form gives `expected`, and so does its twin.
template <class Result, class Waiting, class... Inputs>
bool reduces_to(Result expected, lks_stream stream, Waiting waiting, Waiting queued, Inputs... inputs) {
  Result result{};
  Buffer<Result> stored(std::vector<Result>(1));
  return waiting(n, inputs..., &result, stream) == LKS_SUCCESS && result == expected &&
         queued(n, inputs..., stored.data(), stream) == LKS_SUCCESS && stored.to_vector()[0] == expected;
}

}  // namespace

TEST_CASE_TEMPLATE("the operations on numbers", T, float, double, int32_t, uint32_t, int64_t, uint64_t) {
  OPERANDS;
  SAME(NUMBER(fill)(n, z, 7, stream), fill(expected, 7));
  SAME(NUMBER(copy)(n, x, z, stream), copy(xs, expected));
  SAME(NUMBER(scale)(n, 3, x, z, stream), scale(3, xs, expected));
  SAME(NUMBER(add)(n, x, y, z, stream), add(xs, ys, expected));
  SAME(NUMBER(axpy)(n, 3, x, z, stream), axpy(3, xs, expected));
  SAME(NUMBER(triad)(n, 5, x, y, z, stream), triad(5, xs, ys, expected));
  SAME(NUMBER(inclusive_scan)(n, x, z, stream), inclusive_scan(xs, expected));
  SAME(NUMBER(exclusive_scan)(n, x, z, stream), exclusive_scan(xs, expected));
  SAME(NUMBER(transpose)(rows, columns, x, x_stride, z, z_stride, stream),
       transpose(matrix(xs, rows, columns, x_stride), matrix(expected, columns, rows, z_stride)));

  CHECK(reduces_to(sum(xs), stream, NUMBER(sum), NUMBER(sum_async), x));
  CHECK(reduces_to(dot(xs, ys), stream, NUMBER(dot), NUMBER(dot_async), x, y));
  CHECK(reduces_to(lockstep::min(xs), stream, NUMBER(min), NUMBER(min_async), x));
  CHECK(reduces_to(lockstep::max(xs), stream, NUMBER(max), NUMBER(max_async), x));
  CHECK(reduces_to(argmin(xs), stream, NUMBER(argmin), NUMBER(argmin_async), x));
  CHECK(reduces_to(argmax(xs), stream, NUMBER(argmax), NUMBER(argmax_async), x));
}

TEST_CASE_TEMPLATE("the histograms", T, int32_t, uint32_t, int64_t, uint64_t) {
  OPERANDS;
  const auto bytes = random_buffer<uint8_t>(4);
  const auto floats = random_buffer<float>(5);
  const auto doubles = random_buffer<double>(6);
  SAME(INTEGER(histogram_u8)(n, bytes.data(), z, stream), histogram(bytes, expected.subview(0, 256)));
  SAME(INTEGER(histogram_f32)(n, floats.data(), -0.5f, 0.75f, 30, z, stream),
       histogram(floats, -0.5f, 0.75f, expected.subview(0, 30)));
  SAME(INTEGER(histogram_f64)(n, doubles.data(), -0.25, 0.5, 20, z, stream),
       histogram(doubles, -0.25, 0.5, expected.subview(0, 20)));
}

TEST_CASE_TEMPLATE("the operations on reals", T, float, double) {
  OPERANDS;
  CHECK(reduces_to(norm(xs), stream, REAL(norm), REAL(norm_async), x));

  const auto a = matrix(xs, rows, columns, x_stride), c = matrix(expected, rows, columns, z_stride);
  SAME(REAL(gemv)(0, rows, columns, 2, x, x_stride, y, 3, z, stream),
       gemv(2, a, ys.subview(0, columns), 3, expected.subview(0, rows)));
  SAME(REAL(gemv)(1, rows, columns, 2, x, x_stride, y, 3, z, stream),
       gemv(2, transposed(a), ys.subview(0, rows), 3, expected.subview(0, columns)));

  const Factor<T> left[] = {matrix(xs, rows, depth, x_stride), transposed(matrix(xs, depth, rows, x_stride))};
  const Factor<T> right[] = {matrix(ys, depth, columns, y_stride), transposed(matrix(ys, columns, depth, y_stride))};
  for (const int i : {0, 1}) {
    for (const int j : {0, 1}) {
      SAME(REAL(gemm)(i, j, rows, columns, depth, 2, x, x_stride, y, y_stride, 3, z, z_stride, stream),
           gemm(2, left[i], right[j], 3, c));
    }
  }

  SAME(REAL(convolve)(n, x, 5, y, z, stream), convolve(xs, ys.subview(0, 5), expected));
  SAME(REAL(convolve_2d)(rows, columns, x, x_stride, 3, 5, y, y_stride, z, z_stride, stream),
       convolve(a, matrix(ys, 3, 5, y_stride), c));
  const T weights[] = {1, 2, 3, 4, 5, 6, 7};
  SAME(REAL(stencil_2d)(rows, columns, x, x_stride, weights, z, z_stride, stream), stencil(a, {1, 2, 3, 4, 5}, c));
  SAME(REAL(stencil_3d)(planes, rows, columns, x, x_stride, weights, z, z_stride, stream),
       stencil(volume(xs, planes, rows, columns, x_stride), {1, 2, 3, 4, 5, 6, 7},
               volume(expected, planes, rows, columns, z_stride)));
}
