// How the library's kernels deal out their work on CPUs. No value here changes a result. Each kernel's header says what
// its values mean.
#pragma once

#include <tuple>

namespace lockstep::detail::tuning {

// lockstep-cc tells both sides of a file how wide the kernels' registers are.
inline constexpr unsigned vector_bytes = __LOCKSTEP_VECTOR_BYTES__;
#ifdef __aarch64__
inline constexpr unsigned vector_registers = 32;
#else
inline constexpr unsigned vector_registers = vector_bytes == 64 ? 32 : 16;
#endif

// A block's threads would take turns on one core. A single thread needs no barrier, and goes in the order of memory.
template <unsigned bytes>
struct OneThread {
  static constexpr unsigned threads = 1, across = 1, resident = 1;
  static constexpr unsigned pack_bytes = bytes;
  static constexpr bool needs_alignment = false;
  static constexpr bool stages_input = false;
};

// Packs of one element leave plain loops, which clang vectorises well.
struct Transform : OneThread<1> {
  static constexpr unsigned packs_per_thread = 8192;
};

// All the columns fit in the first-level cache.
struct Reduce : OneThread<1> {
  static constexpr unsigned most_threads = 1, rows_at_once = 4;
};

// min and max have one input and more to compute, and gain from more rows between a column's loads and stores.
struct Search : Reduce {
  static constexpr unsigned rows_at_once = 8;
};

// Files built for different instruction sets may scan in one program, so this must not depend on it.
struct Scan : OneThread<64> {};

struct Histogram : OneThread<256> {
  static constexpr unsigned packs_per_thread = 1, blocks_per_processor = 16, least_per_block = 32768;
  static constexpr unsigned steps_together = 128, most_copies = 4, shared_bytes = 48 << 10;
};

struct Transpose : OneThread<vector_bytes == 16 ? 16 : 32> {
  static constexpr unsigned rows = 64, columns = 64, padding = 64 / pack_bytes;
  static constexpr bool goes_down = false;
};

struct Convolve : OneThread<vector_bytes> {
  static constexpr unsigned packs = 8, rows = 1, tiles = 256, cost = 100;
};

using ConvolveRow = Convolve;
using ConvolveShapes = std::tuple<Convolve>;

struct FivePointStencil : OneThread<vector_bytes> {
  static constexpr unsigned layers = 2, packs = 1024, rows = 1;
};

struct SevenPointStencil : OneThread<vector_bytes> {
  static constexpr unsigned layers = 2, packs = 1024, rows = 16;
};

struct Gemv : OneThread<vector_bytes> {
  static constexpr unsigned rows = 8, steps = 1;
};

struct GemvTransposed : OneThread<vector_bytes> {
  static constexpr unsigned packs = 3072 / vector_bytes, rows = 4;
};

// A patch of six rows fills three quarters of the vector registers, and the panels stay in the second-level cache.
template <class T, unsigned rows_, unsigned row_bytes, unsigned depth_, unsigned cost_>
struct Patches : OneThread<vector_bytes> {
  static constexpr bool matrix_units = false, specialises = false;
  static constexpr unsigned rows = rows_, columns = row_bytes / sizeof(T), cost = cost_, overhead = 0;
  static constexpr unsigned depth = depth_, padding = 64 / sizeof(T), stages = 1;
  static constexpr unsigned lanes_down = 1, row_pack = 1, row_packs = 6, column_packs = vector_registers / 8;
};

// Processors with AVX-512 have a larger such cache, and need wider tiles to repay the copying.
template <class T>
using GemmShapes =
    std::tuple<Patches<T, 768 / sizeof(T), vector_bytes == 64 ? 2048 : 1024, 64, 100>, Patches<T, 48, 256, 32, 150>>;

struct GemmJoin : OneThread<1> {
  static constexpr unsigned elements = 1024;
};

}  // namespace lockstep::detail::tuning
