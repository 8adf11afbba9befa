// The vector code of the transforms, and the tables that it is given. Each lane of a vector works on a line of its own.
#pragma once

#include <cstdint>

#include "complex.hpp"
#include "pass.hpp"

namespace lockstep::detail::cufft {

// A length with a larger prime factor takes Bluestein's convolution.
constexpr size_t largest_radix = 61;

// Splits transforms of radix * span points into `radix` transforms of `span` points, in place.
template <class Real>
struct Stage {
  size_t radix, span;
  const Complex<Real>* roots;     // The `radix` roots of unity.
  const Complex<Real>* twiddles;  // radix - 1 for each of the `span` butterflies.
};

template <class Real>
struct Stages {
  size_t length;
  const Stage<Real>* first;
  const uint32_t* places;  // Where each point of the spectrum ends up. One more entry names the place after them all.
};

// Lines that fit the cache, as many at a time as a vector has lanes.
template <class Real>
struct ShortLines {
  Axis axis;
  size_t length;  // Of the complex transform.
  Stages<Real> stages;
  const Complex<Real>* chirp;  // This and `filter` are null unless the stages are those of a convolution.
  const Complex<Real>* filter;
  const Complex<Real>* folding_roots;  // Null unless pairs of reals count as points.
};

// One long line as a matrix: transforms of its columns, a twiddle for each point, and transforms of its rows.
template <class Real>
struct Matrix {
  Stages<Real> column, row;
  const Complex<Real>* group_twiddles;  // By group of columns, then by row: that of the group's first column.
  const Real* lane_twiddles;            // By row: a vector of real and one of imaginary parts, which multiply those.
};

// Each does the groups of lines from `first` to `end`. Buffers are aligned, and hold a complex vector for each point.
template <class Real>
struct Kernels {
  static size_t lanes();

  // `buffer` has room for stages.length + 1 points, and twice that for a convolution.
  static void transform_lines(const ShortLines<Real>& lines, const Points<Real>& input, const Points<Real>& output,
                              Real* buffer, size_t first, size_t end);

  // `middle` has room for each group of rows, with the row's length rounded up to whole groups.
  static void transform_columns(const Matrix<Real>& matrix, const Points<Real>& input, Real* middle, Real* buffer,
                                size_t first, size_t end);
  static void transform_rows(const Matrix<Real>& matrix, Real* middle, const Points<Real>& output, size_t first,
                             size_t end);

  // Folds points k and half - k of one line, for k from `first` to `end`, which lie within 1 to half / 2 + 1.
  static void fold_line(const Points<Real>& input, const Points<Real>& output, size_t half, const Complex<Real>* roots,
                        Real scale, size_t first, size_t end);
};

}  // namespace lockstep::detail::cufft
