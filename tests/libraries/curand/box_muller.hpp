// The plain reference for normal numbers.
#pragma once

#include <cmath>
#include <type_traits>

// The first or the second of the pair that two uniform numbers make.
inline double box_muller(double for_radius, double for_angle, bool is_second) {
  const double angle = 2 * M_PI * for_angle;
  return std::sqrt(-2 * std::log(for_radius)) * (is_second ? std::cos(angle) : std::sin(angle));
}

// NVIDIA's sine of a float is only good to some millionths. NaN is close to nothing.
template <class Real>
bool is_close(Real value, double reference) {
  return std::abs(value - reference) < (std::is_same_v<Real, float> ? 1e-5 : 1e-13) * (1 + std::abs(reference));
}
