// The vector code of the transforms. It is built for the kernels' instruction set, so it calls no inline function that
// another file may also hold.
#include "kernels.hpp"

#include "butterflies.hpp"
#include "lanes.hpp"

namespace lockstep::detail::cufft {
namespace {

// Bluestein's algorithm. It leaves the spectrum where the stages would.
template <class Real, class Point>
void convolve(const ShortLines<Real>& lines, Point* points) {
  const size_t padded = lines.stages.length;
  const uint32_t* places = lines.stages.places;
  Point* const product = points + padded + 1;
  for (size_t k = 0; k < lines.length; ++k) points[k] = points[k] * lines.chirp[k];
  for (size_t k = lines.length; k < padded; ++k) points[k] = Point{};
  run_stages(lines.stages, points);
  for (size_t k = 0; k < padded; ++k) product[k] = conjugate(points[places[k]] * lines.filter[k]);
  run_stages(lines.stages, product);
  for (size_t k = 0; k < lines.length; ++k) points[places[k]] = conjugate(product[places[k]]) * lines.chirp[k];
}

// Makes the points to transform of a half spectrum. The parts that would make the result complex do not count.
template <class Real, class Point>
void expand_spectrum(const ShortLines<Real>& lines, Point* points) {
  const size_t length = lines.length;
  points[0].imaginary = Point{}.imaginary;
  if (lines.folding_roots == nullptr) {
    for (size_t k = 1; k <= length / 2; ++k) points[length - k] = conjugate(points[k]);
    return;
  }
  points[length].imaginary = Point{}.imaginary;
  for (size_t k = 0; k <= length / 2; ++k) fold(points[k], points[length - k], lines.folding_roots[k], Real{1});
}

template <class Real, class Point>
void fold_spectrum(const ShortLines<Real>& lines, Point* points) {
  const uint32_t* places = lines.stages.places;
  const Point pair = points[0];
  points[0] = {pair.real + pair.imaginary, Point{}.imaginary};
  points[places[lines.length]] = {pair.real - pair.imaginary, Point{}.imaginary};
  for (size_t k = 1; k <= lines.length / 2; ++k)
    fold(points[places[k]], points[places[lines.length - k]], lines.folding_roots[k], Real{0.5});
}

template <size_t lanes>
void find_lines(const Axis& axis, size_t group, size_t (&inputs)[lanes], size_t (&outputs)[lanes]) {
  const Extent& fastest = axis.across[0];
  Offsets offsets{};
  for (size_t lane = 0, line = group * lanes, left = 0; lane < lanes; ++lane, ++line) {
    if (left > 0) {
      offsets = {offsets.input + fastest.input_step, offsets.output + fastest.output_step};
      --left;
    } else if (line < count_lines(axis)) {
      offsets = find_line(axis, line);
      left = fastest.count - 1 - line % fastest.count;
    }
    inputs[lane] = offsets.input;
    outputs[lane] = offsets.output;
  }
}

// The columns of a group, in a line that is read as a matrix with rows of `width` points.
template <class Real, size_t lanes>
Points<Real> find_columns(Points<Real> line, size_t width, size_t group, size_t (&starts)[lanes]) {
  for (size_t lane = 0, column = group * lanes; lane < lanes; ++lane, ++column)
    starts[lane] = (column < width ? column : width - 1) * line.step;
  line.step *= width;
  return line;
}

}  // namespace

template <class Real>
size_t Kernels<Real>::lanes() {
  return Lanes<Real>::count;
}

template <class Real>
void Kernels<Real>::transform_lines(const ShortLines<Real>& lines, const Points<Real>& input,
                                    const Points<Real>& output, Real* buffer, size_t first, size_t end) {
  using L = Lanes<Real>;
  auto* const points = reinterpret_cast<typename L::Point*>(buffer);
  const bool is_from_real = lines.axis.kind == Kind::from_real, is_to_real = lines.axis.kind == Kind::to_real;
  const size_t half_spectrum = lines.axis.along.count / 2 + 1;
  for (size_t group = first; group < end; ++group) {
    typename L::Starts inputs, outputs;
    find_lines(lines.axis, group, inputs, outputs);
    L::load(points, is_to_real ? half_spectrum : lines.length, input, inputs);
    if (is_to_real) expand_spectrum(lines, points);
    lines.chirp != nullptr ? convolve(lines, points) : run_stages(lines.stages, points);
    if (is_from_real && lines.folding_roots != nullptr) fold_spectrum(lines, points);
    L::store(points, lines.stages.places, is_from_real ? half_spectrum : lines.length, output, outputs);
  }
}

template <class Real>
void Kernels<Real>::transform_columns(const Matrix<Real>& matrix, const Points<Real>& input, Real* middle, Real* buffer,
                                      size_t first, size_t end) {
  using L = Lanes<Real>;
  using Point = typename L::Point;
  auto* const points = reinterpret_cast<Point*>(buffer);
  const size_t height = matrix.column.length, pitch = divide_up(matrix.row.length, L::count) * L::count;
  for (size_t group = first; group < end; ++group) {
    typename L::Starts starts;
    L::load(points, height, find_columns(input, matrix.row.length, group, starts), starts);
    run_stages(matrix.column, points);
    // Each square tile is turned, so that the lanes go from columns to rows.
    for (size_t top = 0; top < height; top += L::count) {
      typename L::Vector real[L::count], imaginary[L::count];
      for (size_t lane = 0; lane < L::count; ++lane) {
        const size_t row = top + lane < height ? top + lane : height - 1;
        const Real* parts = matrix.lane_twiddles + 2 * L::count * row;
        const Point twiddle =
            Point{L::read(parts), L::read(parts + L::count)} * matrix.group_twiddles[group * height + row];
        const Point point = points[matrix.column.places[row]] * twiddle;
        real[lane] = point.real;
        imaginary[lane] = point.imaginary;
      }
      Point* const tile = reinterpret_cast<Point*>(middle) + top / L::count * pitch + group * L::count;
      L::transpose(real);
      for (size_t lane = 0; lane < L::count; ++lane) tile[lane].real = real[lane];
      L::transpose(imaginary);
      for (size_t lane = 0; lane < L::count; ++lane) tile[lane].imaginary = imaginary[lane];
    }
  }
}

template <class Real>
void Kernels<Real>::transform_rows(const Matrix<Real>& matrix, Real* middle, const Points<Real>& output, size_t first,
                                   size_t end) {
  using L = Lanes<Real>;
  const size_t pitch = divide_up(matrix.row.length, L::count) * L::count;
  for (size_t group = first; group < end; ++group) {
    auto* const points = reinterpret_cast<typename L::Point*>(middle) + group * pitch;
    run_stages(matrix.row, points);
    typename L::Starts starts;
    const Points<Real> columns = find_columns(output, matrix.column.length, group, starts);
    L::store(points, matrix.row.places, matrix.row.length, columns, starts);
  }
}

template <class Real>
void Kernels<Real>::fold_line(const Points<Real>& input, const Points<Real>& output, size_t half,
                              const Complex<Real>* roots, Real scale, size_t first, size_t end) {
  using L = Lanes<Real>;
  size_t k = first;
  for (; is_dense(input) && is_dense(output) && k + L::count <= end; k += L::count) {
    const size_t mirror = half - k - (L::count - 1);
    auto low = L::read_neighbours(input.first + 2 * k, input.sign);
    auto high = L::reversed(L::read_neighbours(input.first + 2 * mirror, input.sign));
    fold(low, high, L::read_neighbours(&roots[k].real, 1), scale);
    L::write_neighbours(output.first + 2 * k, low, output.sign);
    L::write_neighbours(output.first + 2 * mirror, L::reversed(high), output.sign);
  }
  for (; k < end; ++k) {
    Complex<Real> low = get(input, k), high = get(input, half - k);
    fold(low, high, roots[k], scale);
    set(output, k, low);
    set(output, half - k, high);
  }
}

template struct Kernels<float>;
template struct Kernels<double>;

}  // namespace lockstep::detail::cufft
