// Grids that are longer than one launch takes. AMD GPUs count the threads along an axis in 32 bits.
#pragma once

#include <algorithm>
#include <climits>
#include <cstddef>
#include <cstdint>

#include <lockstep/detail/operands.hpp>
#include <lockstep/launch.hpp>

namespace lockstep::detail {

template <class Shape>
inline constexpr std::size_t most_blocks = UINT32_MAX / Shape::threads;

// Launches the grid in parts along x. The kernel adds its first parameter to blockIdx.x.
template <class Shape, class... Parameters>
void launch_in_parts(const Call& call, void (*kernel)(unsigned, Parameters...), Extent grid, std::size_t shared_bytes,
                     typename NotDeduced<Parameters>::Type... arguments) {
  const std::size_t blocks = grid.x.bits;
  // A grid whose blocks cannot be numbered goes whole, and is refused.
  const std::size_t part = blocks > INT_MAX ? blocks : most_blocks<Shape>;
  for (std::size_t first = 0; first < blocks; first += part) {
    grid.x = std::min(part, blocks - first);
    launch_as(call.name, kernel, {grid, Shape::threads, shared_bytes, call.stream, call.place},
              static_cast<unsigned>(first), arguments...);
  }
}

}  // namespace lockstep::detail
