#include "operands.hpp"

#include <cuda_fp8.h>

#include <cstring>
#include <utility>

namespace {

constexpr double gap = 96;
bool has_device_scalars = false;

// Calls `body` with a zero of the type's real part.
template <class Body>
void with_real(Type type, Body body) {
  switch (real_of(type)) {
    case CUDA_R_8I: return body(int8_t{});
    case CUDA_R_32I: return body(int32_t{});
    case CUDA_R_64I: return body(int64_t{});
    case CUDA_R_8F_E4M3: return body(__nv_fp8_e4m3{});
    case CUDA_R_16F: return body(__half{});
    case CUDA_R_16BF: return body(__nv_bfloat16{});
    case CUDA_R_32F: return body(float{});
    default: return body(double{});
  }
}

std::vector<char> encode(Type type, const std::vector<Number>& values) {
  std::vector<char> bytes;
  with_real(type, [&](auto part) {
    const int parts = is_complex(type) ? 2 : 1;
    bytes.resize(values.size() * parts * sizeof(part));
    for (size_t i = 0; i < values.size() * parts; ++i) {
      part = static_cast<decltype(part)>(i % parts == 0 ? values[i / parts].real() : values[i / parts].imag());
      std::memcpy(&bytes[i * sizeof(part)], &part, sizeof(part));
    }
  });
  return bytes;
}

std::vector<Number> decode(Type type, const std::vector<char>& bytes) {
  std::vector<Number> values;
  with_real(type, [&](auto zero) {
    using Real = decltype(zero);
    const auto* parts = reinterpret_cast<const Real*>(bytes.data());
    for (size_t i = 0; i < bytes.size() / sizeof(Real); ++i) {
      const double part = static_cast<std::conditional_t<std::is_class_v<Real>, float, double>>(parts[i]);
      if (is_complex(type) && i % 2 == 1)
        values.back().imag(part);
      else
        values.emplace_back(part);
    }
  });
  return values;
}

double tolerance_of(Type type) {
  switch (real_of(type)) {
    case CUDA_R_8F_E4M3: return 0.07;
    case CUDA_R_16F: return 2e-3;
    case CUDA_R_16BF: return 1e-2;
    case CUDA_R_32F: return 1e-4;
    default: return 1e-12;
  }
}

}  // namespace

void gives(cublasStatus_t expected, cublasStatus_t status, Place place) {
  if (status != expected)
    ADD_FAIL_CHECK_AT(place.file, place.line, "status " << int{status} << " instead of " << int{expected});
}
void ok(cublasStatus_t status, Place place) { gives(CUBLAS_STATUS_SUCCESS, status, place); }

bool is_complex(Type type) { return type == CUDA_C_32F || type == CUDA_C_64F; }
Type real_of(Type type) { return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type; }

Dense::Dense(int m, int n, const std::function<Number(int, int)>& element) : rows(m), columns(n) {
  for (int j = 0; j < n; ++j)
    for (int i = 0; i < m; ++i) values.push_back(element(i, j));
}

Dense random(Type type, int rows, int columns) {
  const auto part = [=] { return std::round(8 * random_number()) / (type == CUDA_R_8I || type == CUDA_R_32I ? 1 : 8); };
  return {rows, columns, [&](int, int) { return Number{part(), is_complex(type) ? part() : 0}; }};
}

Dense random(Type type, cublasOperation_t operation, int rows, int columns) {
  return applied(operation, random(type, rows, columns));
}
Dense constant(int rows, int columns, Number value) {
  return {rows, columns, [=](int, int) { return value; }};
}
Dense identity(int n) { return band(constant(n, n, 1), 0, 0); }

Dense operator*(const Dense& a, const Dense& b) {
  // Plain doubles are fast enough without optimization.
  const auto *x = reinterpret_cast<const double*>(a.values.data()),
             *y = reinterpret_cast<const double*>(b.values.data());
  return {a.rows, b.columns, [&](int i, int j) {
            double real = 0, imaginary = 0;
            for (int l = 0; l < a.columns; ++l) {
              const double *u = x + 2 * (i + l * a.rows), *v = y + 2 * (l + j * b.rows);
              real += u[0] * v[0] - u[1] * v[1];
              imaginary += u[0] * v[1] + u[1] * v[0];
            }
            return Number(real, imaginary);
          }};
}

Dense operator*(Number factor, const Dense& a) {
  return {a.rows, a.columns, [&](int i, int j) { return factor * a(i, j); }};
}
Dense operator+(const Dense& a, const Dense& b) {
  return {a.rows, a.columns, [&](int i, int j) { return a(i, j) + b(i, j); }};
}

Dense applied(cublasOperation_t operation, const Dense& a) {
  if (operation == as_is) return a;
  return {a.columns, a.rows, [&](int i, int j) { return operation == adjoint ? std::conj(a(j, i)) : a(j, i); }};
}

Dense band(const Dense& a, int below, int above) {
  return {a.rows, a.columns, [&](int i, int j) { return i - j <= below && j - i <= above ? a(i, j) : 0; }};
}

Dense mirrored(cublasOperation_t operation, const Dense& a) { return a + applied(operation, a); }

Dense triangular(const Dense& a, cublasFillMode_t fill, cublasDiagType_t diagonal) {
  return {a.rows, a.rows, [&](int i, int j) -> Number {
            if (i == j) return diagonal == non_unit ? a(i, j) + 3.0 : 1;
            return (i < j) == (fill == upper) ? a(i, j) / (a.rows > 8 ? 32.0 : 2.0) : 0;
          }};
}

void expect_near(Type type, const Dense& found, const Dense& expected, Place place) {
  REQUIRE(found.values.size() == expected.values.size());
  const double tolerance = tolerance_of(type);
  for (size_t i = 0; i < found.values.size(); ++i) {
    const Number is = found.values[i], should = expected.values[i];
    if (std::abs(is - should) <= tolerance * (1 + std::abs(should))) continue;
    ADD_FAIL_CHECK_AT(place.file, place.line,
                      "element " << i << " is " << is.real() << ", " << is.imag() << " instead of " << should.real()
                                 << ", " << should.imag());
    return;
  }
}

Layout full(int ld) {
  return [=](int i, int j) { return i + j * ld; };
}
Layout strided(int n, int increment) {
  return [=](int i, int) { return (increment < 0 ? i + 1 - n : i) * increment; };
}
Layout banded(int below, int above, int ld) {
  return [=](int i, int j) { return i - j <= below && j - i <= above ? above + i - j + j * ld : -1; };
}

Layout packed(cublasFillMode_t fill, int n) {
  return triangle(fill,
                  [=](int i, int j) { return fill == upper ? i + j * (j + 1) / 2 : i + j * n - j * (j + 1) / 2; });
}

Layout triangle(cublasFillMode_t fill, const Layout& layout, cublasDiagType_t diagonal) {
  return [=](int i, int j) { return (i == j ? diagonal == non_unit : (i < j) == (fill == upper)) ? layout(i, j) : -1; };
}

Operand::Operand(Type element, const std::vector<Dense>& matrices, const Layout& layout)
    : type(element), members(matrices), value(matrices[0]), ld(value.rows + 2), layout_(layout) {
  const Dense places(value.rows, value.columns, [&](int i, int j) { return layout(i, j); });
  for (const Number place : places.values) stride = std::max<long long>(stride, std::lround(place.real()));
  // Members of every type begin on 16 bytes.
  stride = (stride + ld + 16) / 16 * 16;
  std::vector<Number> stored(stride * members.size(), gap);
  for (size_t member = 0; member < members.size(); ++member) {
    for (size_t i = 0; i < places.values.size(); ++i) {
      const long place = std::lround(places.values[i].real());
      if (place >= 0) stored[member * stride + place] = members[member].values[i];
    }
  }
  const std::vector<char> bytes = encode(type, stored);
  member_bytes_ = bytes.size() / members.size();
  bytes_ = std::make_unique<DeviceArray<char>>(bytes);
  std::vector<char*> addresses(members.size());
  for (size_t i = 0; i < members.size(); ++i) addresses[i] = bytes_->data() + member_bytes_ * i;
  list_ = std::make_unique<DeviceArray<char*>>(addresses);
}

Dense Operand::read(int member, Place place) const {
  const std::vector<char> bytes = bytes_->read();
  const char* first = &bytes[member * member_bytes_];
  const std::vector<Number> all = decode(type, {first, first + member_bytes_});
  Dense rest(static_cast<int>(stride), 1, [&](int i, int) { return all[i]; });
  Dense found(value.rows, value.columns,
              [&](int i, int j) { return layout_(i, j) < 0 ? 0 : std::exchange(rest.values[layout_(i, j)], gap); });
  expect_near(CUDA_R_64F, rest, constant(rest.rows, 1, gap), place);
  return found;
}

void Operand::expect(const Dense& expected, int member, Place place) const {
  const Dense stored(expected.rows, expected.columns,
                     [&](int i, int j) { return layout_(i, j) < 0 ? 0 : expected(i, j); });
  expect_near(type, read(member, place), stored, place);
}

std::vector<Dense> several(int count, const std::function<Dense()>& make) {
  std::vector<Dense> members;
  members.reserve(count);
  while (count-- > 0) members.push_back(make());
  return members;
}

Scalar::Scalar(Type type, const Dense& values)
    : value(values(0)), type_(type), host_(encode(type, values.values)), device_(host_) {}
void* Scalar::address() const { return has_device_scalars ? device_.data() : host_.data(); }
Number Scalar::read(int i) const { return decode(type_, has_device_scalars ? device_.read() : host_)[i]; }

void in_both_modes(const std::function<void()>& body) {
  cudaStream_t stream = nullptr;
  REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  REQUIRE(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS);
  for (const bool on_device : {false, true}) {
    CAPTURE(on_device);
    has_device_scalars = on_device;
    ok(cublasSetPointerMode(handle, on_device ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST));
    ok(cublasSetStream(handle, on_device ? stream : nullptr));
    body();
  }
  has_device_scalars = false;
  ok(cublasDestroy(handle));
  CHECK(cudaStreamDestroy(stream) == cudaSuccess);
}

const char* letter_of(Type type) {
  if (is_complex(type)) return type == CUDA_C_32F ? "C" : "Z";
  if (type == CUDA_R_32F || type == CUDA_R_64F) return type == CUDA_R_32F ? "S" : "D";
  return type == CUDA_R_8I ? "I" : "H";
}

void for_each_type(const std::function<void(Type)>& body) {
  for (const Type type : {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F}) {
    SUBCASE(letter_of(type)) in_both_modes([&] { body(type); });
  }
}
