// Arithmetic in S, D, C and Z, and dense arrays of any type as seen from one of those.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>

#include "libraries/common/work.hpp"
#include "libraries/cusparse/backend.hpp"

namespace lockstep::detail::cusparse::backend {

using namespace libraries;

// Unlike std::complex, it multiplies without a call that looks for infinities, so loops over it are vectorized.
template <class Real>
struct Complex {
  Real x;
  Real y;

  friend Complex operator+(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }
  friend Complex operator-(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }
  friend Complex operator*(Complex a, Complex b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }
  friend Complex operator/(Complex a, Complex b) {
    const double2 quotient = cuCdiv({a.x, a.y}, {b.x, b.y});
    return {static_cast<Real>(quotient.x), static_cast<Real>(quotient.y)};
  }
  friend bool operator==(Complex a, Complex b) { return a.x == b.x && a.y == b.y; }
  void operator+=(Complex other) { *this = *this + other; }
  void operator-=(Complex other) { *this = *this - other; }
};

template <class T>
constexpr cudaDataType type_of = std::is_same_v<T, float>            ? CUDA_R_32F
                                 : std::is_same_v<T, double>         ? CUDA_R_64F
                                 : std::is_same_v<T, Complex<float>> ? CUDA_C_32F
                                                                     : CUDA_C_64F;

template <class T>
double2 widen(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return {value, 0};
  } else {
    return {value.x, value.y};
  }
}

template <class T>
T narrow(double2 value) {
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(value.x);
  } else {
    return {static_cast<decltype(T::x)>(value.x), static_cast<decltype(T::x)>(value.y)};
  }
}

template <class T>
T conjugate(T value) {
  if constexpr (!std::is_floating_point_v<T>) value.y = -value.y;
  return value;
}

template <class T>
double magnitude(T value) {
  return std::is_floating_point_v<T> ? std::fabs(widen(value).x) : cuCabs(widen(value));
}

// Calls `body` with a zero of the type in which to compute for `type`.
template <class Body>
void with_arithmetic(cudaDataType type, const Body& body) {
  switch (arithmetic_type(type)) {
    case CUDA_R_32F: return body(float{});
    case CUDA_R_64F: return body(double{});
    case CUDA_C_32F: return body(Complex<float>{});
    default: return body(Complex<double>{});
  }
}

double2 load_any(cudaDataType type, const void* first, int64_t at);
void store_any(cudaDataType type, void* first, int64_t at, double2 value);
double2 read_scalar(Work& work, const char* argument, const Scalar& scalar);

// `at` counts elements from the first.
template <class T>
T load(const Dense& a, int64_t at) {
  const T value = a.type == type_of<T> ? static_cast<const T*>(a.first)[at] : narrow<T>(load_any(a.type, a.first, at));
  return a.is_conjugate ? conjugate(value) : value;
}

template <class T>
void store(const Dense& a, int64_t at, T value) {
  if (a.type != type_of<T>) return store_any(a.type, a.first, at, widen(value));
  static_cast<T*>(a.first)[at] = value;
}

inline void copy_element(size_t size, void* to, int64_t at, const void* from, int64_t source) {
  // Copies of a constant size need no call.
  const auto copy = [&](size_t bytes) { std::memcpy(advance(to, at, bytes), advance(from, source, bytes), bytes); };
  if (size == 4) return copy(4);
  if (size == 8) return copy(8);
  copy(size);
}

Rows bytes_of(const Dense& a);

// The output of a call that computes alpha * product + beta * output.
template <class T>
struct Output {
  Output(Work& work, const char* argument, const Scalar& given_alpha, const Scalar& given_beta, const Dense& given)
      : alpha(narrow<T>(read_scalar(work, "alpha", given_alpha))),
        beta(narrow<T>(read_scalar(work, "beta", given_beta))),
        array(given) {
    if (!(beta == T{})) work.reads(argument, bytes_of(array));
    work.writes(argument, bytes_of(array));
  }

  void set(int64_t at, T product) const {
    store(array, at, beta == T{} ? alpha * product : alpha * product + beta * load<T>(array, at));
  }

  T alpha;
  T beta;
  Dense array;
};

// A reference to a callable that takes the first unit of a range and its end. It is cheaper to compile than a function.
class Part {
 public:
  template <class Body>
  Part(const Body& body)
      : body_(&body),
        call_([](const void* to, int64_t first, int64_t end) { (*static_cast<const Body*>(to))(first, end); }) {}

  void operator()(int64_t first, int64_t end) const { call_(body_, first, end); }

 private:
  const void* body_;
  void (*call_)(const void*, int64_t, int64_t);
};

// About this many multiplications take as long as handing work to another thread.
constexpr int64_t least_shared_cost = 16384;

// Into how many pieces to cut work of that cost.
int64_t pieces_for(const Work& work, double cost);

// Shares units that each have that cost, if that pays.
void share_evenly(Work& work, int64_t units, int64_t cost, Part part);

// An array whose elements start without values.
template <class T>
std::unique_ptr<T[]> scratch(int64_t count) {
  return std::unique_ptr<T[]>(new T[count]);
}

// A dense input as rows of neighbouring elements of type T. It is copied only if it is not stored so.
template <class T>
class DenseRows {
 public:
  DenseRows(Work& work, const char* argument, const Dense& a);

  const T* operator[](int64_t row) const { return first_ + row * step_; }

 private:
  std::unique_ptr<T[]> copy_;
  const T* first_;
  int64_t step_;
};

}  // namespace lockstep::detail::cusparse::backend
