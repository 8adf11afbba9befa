// The calls by which device IR asks for a tensor core's work. <mma.h> and the PTX reader make them, and a target lowers
// them. All 32 lanes of a warp make each together.
//
// `registers` points to the lane's part of a fragment, laid out as on NVIDIA's GPUs. All that follows the pointers and
// the stride is constant, and a type is its name in PTX.
#pragma once

namespace lockstep::detail::tile_calls {

// (registers, tile, i64 stride in bytes, type, i32 operand, i32 m, i32 n, i32 k, i32 is_row_major)
// The operand is 'a', 'b' or 'c'. The lanes agree on the tile and the stride.
inline constexpr const char* load = "lockstep_load_tile";
inline constexpr const char* store = "lockstep_store_tile";

// (registers of d, a, b and c, their four types, i32 m, i32 n, i32 k, variant)
// The variant is empty, "satfinite", "xor" or "and", or for the m8n8k4 of halves its layouts, such as "row.col".
inline constexpr const char* multiply = "lockstep_multiply_tiles";

// (registers, row, i32 count of matrices, i32 transposes), as ldmatrix and stmatrix
inline constexpr const char* load_rows = "lockstep_load_rows";
inline constexpr const char* store_rows = "lockstep_store_rows";

// (registers), as movmatrix
inline constexpr const char* transpose = "lockstep_transpose_matrix";

}  // namespace lockstep::detail::tile_calls
