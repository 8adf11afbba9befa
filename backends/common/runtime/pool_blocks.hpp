// The sizes of a memory pool's blocks, which are never split or joined.
#pragma once

#include <algorithm>
#include <cstddef>

namespace lockstep::detail::runtime {

// An idle block is given out again if no more than half of it would be wasted.
constexpr bool block_suits(size_t block_bytes, size_t bytes) {
  return block_bytes >= bytes && block_bytes / 2 <= bytes;
}

// The size for a new block, where `outgrown` is that of the largest idle block that is too small, or zero.
// A buffer that keeps growing gets room to grow in, or it would leave a block of every size behind it.
constexpr size_t new_block_bytes(size_t bytes, size_t outgrown) {
  constexpr size_t doubles_up_to = size_t{32} << 20;
  return std::max(bytes, outgrown + std::max(std::min(outgrown, doubles_up_to), outgrown / 8));
}

}  // namespace lockstep::detail::runtime
