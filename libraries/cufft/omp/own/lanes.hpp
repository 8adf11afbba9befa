// Moves lines between memory and the lanes of vectors. Only kernels.cpp includes this.
#pragma once

#include <cstdint>
#include <utility>

#include "complex.hpp"

namespace lockstep::detail::cufft {
namespace {

#if defined(__AVX512F__)
constexpr size_t vector_bytes = 64;
#elif defined(__AVX__)
constexpr size_t vector_bytes = 32;
#else
constexpr size_t vector_bytes = 16;
#endif

// Within the class that declares it, GCC would drop the attribute from a template's argument.
template <class Real>
struct VectorOf {
  typedef Real Type __attribute__((vector_size(vector_bytes)));
};

template <class Real>
struct Lanes {
  static constexpr size_t count = vector_bytes / sizeof(Real);
  using Vector = typename VectorOf<Real>::Type;
  typedef Real Unaligned __attribute__((vector_size(vector_bytes), aligned(sizeof(Real))));
  using Point = Complex<Vector>;

  // Where each lane's line begins. Spare lanes repeat the last line, so they store what it stores.
  using Starts = size_t[count];

  static Vector read(const Real* from) { return *reinterpret_cast<const Unaligned*>(from); }
  static void write(Real* to, Vector value) { *reinterpret_cast<Unaligned*>(to) = value; }

  // Lane i gets element Pick(i) of the two vectors, laid end to end.
  template <size_t (*Pick)(size_t), size_t... lane>
  static Vector shuffle(Vector a, Vector b, std::index_sequence<lane...>) {
#ifdef __clang__
    return __builtin_shufflevector(a, b, Pick(lane)...);
#else
    return __builtin_shuffle(a, b, decltype(a < b){Pick(lane)...});
#endif
  }
  template <size_t (*Pick)(size_t)>
  static Vector shuffle(Vector a, Vector b) {
    return shuffle<Pick>(a, b, std::make_index_sequence<count>{});
  }
  static constexpr size_t even(size_t lane) { return 2 * lane; }
  static constexpr size_t odd(size_t lane) { return 2 * lane + 1; }
  static constexpr size_t low_halves(size_t lane) { return lane / 2 + lane % 2 * count; }
  static constexpr size_t high_halves(size_t lane) { return low_halves(lane) + count / 2; }
  static constexpr size_t backwards(size_t lane) { return count - 1 - lane; }

  static Point reversed(const Point& a) {
    return {shuffle<backwards>(a.real, a.real), shuffle<backwards>(a.imaginary, a.imaginary)};
  }

  // Neighbouring complex numbers, one for each lane.
  static Point read_neighbours(const Real* from, Real sign) {
    const Vector a = read(from), b = read(from + count);
    return {shuffle<even>(a, b), shuffle<odd>(a, b) * sign};
  }
  static void write_neighbours(Real* to, const Point& point, Real sign) {
    const Vector real = point.real, imaginary = with_sign(point.imaginary, sign);
    write(to, shuffle<low_halves>(real, imaginary));
    write(to + count, shuffle<high_halves>(real, imaginary));
  }

  [[gnu::always_inline]] static void transpose(Vector (&rows)[count]) {
#pragma GCC unroll 4
    for (size_t round = 1; round < count; round *= 2) {
      Vector next[count];
#pragma GCC unroll 8
      for (size_t i = 0; i < count / 2; ++i) {
        next[2 * i] = shuffle<low_halves>(rows[i], rows[i + count / 2]);
        next[2 * i + 1] = shuffle<high_halves>(rows[i], rows[i + count / 2]);
      }
#pragma GCC unroll 16
      for (size_t i = 0; i < count; ++i) rows[i] = next[i];
    }
  }

  static bool are_neighbours(const Points<Real>& points, const Starts& starts) {
    bool are = points.imaginary == 1;
    for (size_t lane = 1; lane < count; ++lane) are &= starts[lane] == starts[0] + 2 * lane;
    return are;
  }

  // Dense lines move in square tiles of this many points. The last tile may overlap the one before it.
  static constexpr size_t tile = count / 2;

  // The processor does not foresee steps as large as a matrix's rows.
  static constexpr size_t foresight = 16;
  static void prefetch(const Real* neighbours) {
    for (size_t byte = 0; byte < 2 * vector_bytes; byte += 64)
      __builtin_prefetch(reinterpret_cast<const char*>(neighbours) + byte);
  }

  static void load(Point* to, size_t length, const Points<Real> from, const Starts& starts) {
    if (are_neighbours(from, starts)) {
      const Real* first = from.first + starts[0];
      for (size_t k = 0; k < length; ++k) {
        if (k + foresight < length) prefetch(first + (k + foresight) * from.step);
        to[k] = read_neighbours(first + k * from.step, from.sign);
      }
    } else if (is_dense(from) && length >= tile) {
      for (size_t next = 0; next < length; next += tile) {
        const size_t k = next + tile <= length ? next : length - tile;
        Vector rows[count];
        for (size_t lane = 0; lane < count; ++lane) rows[lane] = read(from.first + starts[lane] + 2 * k);
        transpose(rows);
        for (size_t i = 0; i < tile; ++i) to[k + i] = {rows[2 * i], rows[2 * i + 1] * from.sign};
      }
    } else {
      for (size_t k = 0; k < length; ++k) {
        Real* parts = reinterpret_cast<Real*>(to + k);
        for (size_t lane = 0; lane < count; ++lane) {
          const Complex<Real> point = get(moved(from, from.first + starts[lane]), k);
          parts[lane] = point.real;
          parts[count + lane] = point.imaginary;
        }
      }
    }
  }

  static void store(const Point* from, const uint32_t* places, size_t length, const Points<Real> to,
                    const Starts& starts) {
    if (are_neighbours(to, starts)) {
      Real* first = to.first + starts[0];
      for (size_t k = 0; k < length; ++k) {
        if (k + foresight < length) prefetch(first + (k + foresight) * to.step);
        write_neighbours(first + k * to.step, from[places[k]], to.sign);
      }
    } else if (is_dense(to) && length >= tile) {
      for (size_t next = 0; next < length; next += tile) {
        const size_t k = next + tile <= length ? next : length - tile;
        Vector rows[count];
        for (size_t i = 0; i < tile; ++i) {
          rows[2 * i] = from[places[k + i]].real;
          rows[2 * i + 1] = with_sign(from[places[k + i]].imaginary, to.sign);
        }
        transpose(rows);
        for (size_t lane = 0; lane < count; ++lane) write(to.first + starts[lane] + 2 * k, rows[lane]);
      }
    } else {
      for (size_t k = 0; k < length; ++k) {
        const Real* parts = reinterpret_cast<const Real*>(from + places[k]);
        for (size_t lane = 0; lane < count; ++lane)
          set(moved(to, to.first + starts[lane]), k, {parts[lane], parts[count + lane]});
      }
    }
  }
};

}  // namespace
}  // namespace lockstep::detail::cufft
