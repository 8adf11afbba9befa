// Forward transforms in place, by decimation in frequency. Only kernels.cpp includes this.
#pragma once

#include "kernels.hpp"

namespace lockstep::detail::cufft {
namespace {

template <class Point>
[[gnu::always_inline]] inline void butterfly_of_four(Point& a, Point& b, Point& c, Point& d) {
  const Point even_sum = a + c, even_difference = a - c, odd_sum = b + d, odd_difference = times_minus_i(b - d);
  a = even_sum + odd_sum;
  b = even_difference + odd_difference;
  c = even_sum - odd_sum;
  d = even_difference - odd_difference;
}

template <class Real, class Point>
[[gnu::always_inline]] inline void butterfly_of_eight(Point* x) {
  constexpr Real root_of_half = static_cast<Real>(0.70710678118654752440);
  butterfly_of_four(x[0], x[2], x[4], x[6]);
  butterfly_of_four(x[1], x[3], x[5], x[7]);
  const Point even[] = {x[0], x[2], x[4], x[6]};
  const Point odd[] = {x[1], scaled(x[3] + times_minus_i(x[3]), root_of_half), times_minus_i(x[5]),
                       scaled(times_minus_i(x[7]) - x[7], root_of_half)};
  for (int k = 0; k < 4; ++k) {
    x[k] = even[k] + odd[k];
    x[k + 4] = even[k] - odd[k];
  }
}

// Points j and radix - j meet roots that are each other's conjugates, which halves the products.
template <size_t room, class Real, class Point>
[[gnu::always_inline]] inline void odd_butterfly(Point* x, size_t radix, const Complex<Real>* roots) {
  Point sums[room / 2], differences[room / 2];
  const Point first = x[0];
  for (size_t j = 0; j < radix / 2; ++j) {
    sums[j] = x[j + 1] + x[radix - 1 - j];
    differences[j] = x[j + 1] - x[radix - 1 - j];
    x[0] = x[0] + sums[j];
  }
  for (size_t k = 1; k <= radix / 2; ++k) {
    Point cosines = first, sines{};
    for (size_t j = 0, power = k; j < radix / 2; ++j, power += k - (power + k >= radix ? radix : 0)) {
      cosines = cosines + scaled(sums[j], roots[power].real);
      sines = sines + scaled(differences[j], roots[power].imaginary);
    }
    x[k] = cosines - times_minus_i(sines);
    x[radix - k] = cosines + times_minus_i(sines);
  }
}

// The compiler knows the radix to be `room`, unless that is largest_radix.
template <size_t room, class Real, class Point>
void run_stage(const Stage<Real> stage, Point* __restrict points, size_t length) {
  const size_t radix = room == largest_radix ? stage.radix : room, span = stage.span;
  for (Point* block = points; block != points + length; block += radix * span) {
    for (size_t j = 0; j < span; ++j) {
      Point x[room];
      x[0] = block[j];
      for (size_t k = 1; k < radix; ++k) x[k] = block[j + k * span];
      if constexpr (room == 2) {
        const Point sum = x[0] + x[1];
        x[1] = x[0] - x[1];
        x[0] = sum;
      } else if constexpr (room == 4) {
        butterfly_of_four(x[0], x[1], x[2], x[3]);
      } else if constexpr (room == 8) {
        butterfly_of_eight<Real>(x);
      } else {
        odd_butterfly<room>(x, radix, stage.roots);
      }
      block[j] = x[0];
      if (j == 0) {
        for (size_t k = 1; k < radix; ++k) block[k * span] = x[k];
      } else {
        for (size_t k = 1; k < radix; ++k) block[j + k * span] = x[k] * stage.twiddles[j * (radix - 1) + k - 1];
      }
    }
  }
}

// A block that is too large for the nearest cache is finished before the next is begun.
template <class Real, class Point>
void run_stages(const Stage<Real>* stage, Point* points, size_t length) {
  for (size_t span = length; span > 1; ++stage) {
    switch (stage->radix) {
      case 2: run_stage<2>(*stage, points, length); break;
      case 3: run_stage<3>(*stage, points, length); break;
      case 4: run_stage<4>(*stage, points, length); break;
      case 5: run_stage<5>(*stage, points, length); break;
      case 7: run_stage<7>(*stage, points, length); break;
      case 8: run_stage<8>(*stage, points, length); break;
      default: run_stage<largest_radix>(*stage, points, length);
    }
    span = stage->span;
    if (length * sizeof(Point) > 32768) {
      for (size_t first = 0; first < length; first += span) run_stages(stage + 1, points + first, span);
      return;
    }
  }
}

template <class Real, class Point>
void run_stages(const Stages<Real>& stages, Point* points) {
  run_stages(stages.first, points, stages.length);
}

}  // namespace
}  // namespace lockstep::detail::cufft
