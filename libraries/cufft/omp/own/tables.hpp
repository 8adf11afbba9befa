// The roots of unity and the factors that a transform of some length needs.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "../../problem.hpp"
#include "kernels.hpp"

namespace lockstep::detail::cufft {

// The powers of exp(-2 pi i / order). Those of a large order are products of two that are computed directly.
class Roots {
 public:
  explicit Roots(size_t order) : order_(order) {
    while (order > 1024 && order >> shift_ > size_t{1} << shift_) ++shift_;
    for (size_t power = 0; power < size_t{1} << shift_; ++power) fine_.push_back(compute(power));
    for (size_t power = 0; power < order; power += fine_.size()) coarse_.push_back(compute(power));
  }

  template <class Real>
  Complex<Real> power(size_t exponent) const {
    if (exponent >= order_) exponent %= order_;
    const Complex<long double> root = coarse_[exponent >> shift_] * fine_[exponent & (fine_.size() - 1)];
    return {static_cast<Real>(root.real), static_cast<Real>(root.imaginary)};
  }

 private:
  // Right angles are taken out first, which makes them exact.
  Complex<long double> compute(size_t power) const {
    const long double angle = std::acos(0.0L) * (4 * power % order_) / order_;
    Complex<long double> root{std::cos(angle), -std::sin(angle)};
    for (size_t turns = 4 * power / order_; turns > 0; --turns) root = times_minus_i(root);
    return root;
  }

  size_t order_;
  unsigned shift_ = 0;
  std::vector<Complex<long double>> coarse_, fine_;
};

// The length that is transformed in stages: this one, or a handy one that holds its convolution.
inline size_t staged_length(size_t length) {
  if (without_factors(length, largest_radix) == 1) return length;
  size_t best = 4 * length;
  for (const size_t odd : {1, 3, 5, 9, 15, 25, 45}) {
    size_t padded = odd;
    while (padded < 2 * length - 1) padded *= 2;
    best = std::min(best, padded);
  }
  return best;
}

// Owns what Stages points to.
template <class Real>
class StageTables {
 public:
  explicit StageTables(size_t length) : places_{0} {
    const Roots roots(length);
    for (size_t block = length; block > 1; block = stages_.back().span) {
      const size_t radix = radix_of(block), span = block / radix;
      std::vector<Complex<Real>>& table = tables_.emplace_back();
      for (size_t k = 0; k < radix; ++k) table.push_back(roots.power<Real>(length / radix * k));
      for (size_t j = 0; j < span; ++j) {
        for (size_t k = 1; k < radix; ++k) table.push_back(roots.power<Real>(length / block * j * k));
      }
      stages_.push_back({radix, span, table.data(), table.data() + radix});
      const size_t known = places_.size();
      for (size_t k = known; k < known * radix; ++k) places_.push_back(places_[k - known] + span);
    }
    places_.push_back(length);
  }
  StageTables(const StageTables&) = delete;
  StageTables& operator=(const StageTables&) = delete;

  Stages<Real> stages() const { return {places_.size() - 1, stages_.data(), places_.data()}; }

 private:
  // Two stages of 4 are faster than one of 8 and one of 2.
  static size_t radix_of(size_t block) {
    if (block % 8 == 0 && block % 32 != 16) return 8;
    if (block % 4 == 0) return 4;
    size_t radix = 2;
    while (block % radix != 0) ++radix;
    return radix;
  }

  std::vector<Stage<Real>> stages_;
  std::vector<std::vector<Complex<Real>>> tables_;
  std::vector<uint32_t> places_;
};

}  // namespace lockstep::detail::cufft
