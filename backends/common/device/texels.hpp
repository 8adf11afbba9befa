// What textures and surfaces hold: one, two or four channels of one type.
#pragma once

#include <type_traits>

namespace lockstep {
namespace detail {
namespace image {

template <class T>
auto first_channel(int) -> decltype(T::x);
template <class T>
T first_channel(long);

template <class T>
struct Channels {
  using Scalar = decltype(first_channel<T>(0));
  static constexpr int count = sizeof(T) / sizeof(Scalar);  // NOLINT(bugprone-sizeof-expression): T may be a scalar.
  static constexpr bool is_float = std::is_same<Scalar, float>::value;
  static constexpr bool are_valid = (is_float || (std::is_integral<Scalar>::value && sizeof(Scalar) <= 4)) &&
                                    (count == 1 || count == 2 || count == 4);
};

// A texel as a texture unit gives it: each channel is a float's bits, or an integer extended to 32 bits.
struct Texel {
  unsigned words[4];
};

// How coordinates name a texel.
enum class Geometry { line, plane, volume, layered_line, layered_plane, cube, layered_cube };

template <Geometry geometry>
struct Shape {
  static constexpr bool is_cube = geometry == Geometry::cube || geometry == Geometry::layered_cube;
  static constexpr bool is_line = geometry == Geometry::line || geometry == Geometry::layered_line;
  static constexpr int axes = geometry == Geometry::volume ? 3 : is_line ? 1 : 2;  // Those that are filtered.
};

// Where a texture is read. For a cube it is a direction.
struct Point {
  float x, y, z;
  int layer;
};

}  // namespace image
}  // namespace detail
}  // namespace lockstep
