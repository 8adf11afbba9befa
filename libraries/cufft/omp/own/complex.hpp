// Complex numbers whose parts are reals or vectors of reals.
// The functions are static since kernels.cpp is built for another instruction set.
#pragma once

#include <cstddef>

namespace lockstep::detail::cufft {

template <class T>
struct Complex {
  T real, imaginary;
};

template <class T>
static inline Complex<T> operator+(const Complex<T>& a, const Complex<T>& b) {
  return {a.real + b.real, a.imaginary + b.imaginary};
}

template <class T>
static inline Complex<T> operator-(const Complex<T>& a, const Complex<T>& b) {
  return {a.real - b.real, a.imaginary - b.imaginary};
}

template <class T, class U>
static inline Complex<T> operator*(const Complex<T>& a, const Complex<U>& b) {
  return {a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real};
}

template <class T, class Real>
static inline Complex<T> scaled(const Complex<T>& a, Real factor) {
  return {a.real * factor, a.imaginary * factor};
}

template <class T>
static inline Complex<T> conjugate(const Complex<T>& a) {
  return {a.real, -a.imaginary};
}

template <class T>
static inline Complex<T> times_minus_i(const Complex<T>& a) {
  return {a.imaginary, -a.real};
}

// A real line of even length n is transformed as n / 2 complex points. This turns points k and n / 2 - k of that
// spectrum into those of the real line's if `scale` is a half. If it is one, it turns their conjugates back.
template <class T, class U, class Real>
static inline void fold(Complex<T>& low, Complex<T>& high, const Complex<U>& root, Real scale) {
  const Complex<T> even = low + conjugate(high), odd = times_minus_i((low - conjugate(high)) * root);
  low = scaled(even + odd, scale);
  high = scaled(conjugate(even - odd), scale);
}

// A line in memory. Only forward transforms are computed: an inverse one conjugates as it loads and as it stores.
template <class Real>
struct Points {
  Real* first;
  size_t step = 2;
  size_t imaginary = 1;  // From a point's real part. Zero if it has no other.
  Real sign = 1;         // Of the imaginary parts.
};

template <class Real>
static inline Points<Real> moved(Points<Real> points, Real* first) {
  points.first = first;
  return points;
}

template <class Real>
static inline bool is_dense(const Points<Real>& points) {
  return points.step == 2 && points.imaginary == 1;
}

template <class Real>
static inline Complex<Real> get(const Points<Real>& points, size_t index) {
  const Real* point = points.first + index * points.step;
  return {*point, points.imaginary != 0 ? points.sign * point[points.imaginary] : 0};
}

// The sum keeps a zero positive. Programs print these numbers.
template <class T, class Real>
static inline T with_sign(T imaginary, Real sign) {
  return imaginary * sign + Real{0};
}

template <class Real>
static inline void set(const Points<Real>& points, size_t index, const Complex<Real>& value) {
  Real* point = points.first + index * points.step;
  point[points.imaginary] = with_sign(value.imaginary, points.sign);
  // This comes last, so that it is what a real point keeps.
  *point = value.real;
}

}  // namespace lockstep::detail::cufft
