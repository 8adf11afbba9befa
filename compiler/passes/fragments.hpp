// How a tile of a matrix lies in the registers of a warp, as on NVIDIA's GPUs.
#pragma once

#include "llvm.hpp"

namespace lockstep::detail::tiles {

inline constexpr unsigned warp_lanes = 32;

struct Element {
  enum Kind { f64, f32, tf32, f16, bf16, e4m3, e5m2, signed_integer, unsigned_integer, bit };

  Kind kind;
  unsigned bits;

  bool is_integer() const { return kind >= signed_integer; }
};

// By its name in PTX.
Element element_named(StringRef name);

// A warp is 8 quads of 4 lanes, and a tile is made of blocks. In a block each quad holds one line, and each of its
// lanes a run of neighbouring elements. The lines are the rows of the left factor and of the sum, and the columns of
// the right factor.
inline constexpr unsigned quads = 8, quad_lanes = 4;

struct Fragment {
  enum Role { left, right, sum };

  Element element;
  Role role;
  unsigned lines;
  unsigned length;  // Of a line.

  unsigned run() const { return role == sum ? 2 : std::max(1U, 32 / element.bits); }
  unsigned block_length() const { return quad_lanes * run(); }
  unsigned blocks_down() const { return lines / quads; }
  unsigned blocks_along() const { return length / block_length(); }

  // A register holds a word or a double.
  Type* register_type(LLVMContext& context) const;
  unsigned registers_per_block() const { return role == sum && element.bits >= 32 ? 2 : 1; }
  SmallVector<Type*> register_types(LLVMContext& context) const;
  unsigned first_register(unsigned down, unsigned along) const;
};

// The fragments of an m x k by k x n product. One with more columns than rows is done as its transpose.
struct Shape {
  unsigned m, n, k;

  bool is_transposed() const { return n > m; }

  Fragment a(Element element) const { return {element, is_transposed() ? Fragment::right : Fragment::left, m, k}; }
  Fragment b(Element element) const { return {element, is_transposed() ? Fragment::left : Fragment::right, n, k}; }
  Fragment c(Element element) const { return {element, Fragment::sum, std::max(m, n), std::min(m, n)}; }
};

struct Product {
  enum Variant { plain, saturated, common_bits };  // Of single bits, the plain product counts those that differ.

  Fragment left, right, addend, sum;
  Variant variant;
};

// The m8n8k4 of halves, which is four products. Each is made by two quads, and has a layout of its own.
struct QuadPairProduct {
  bool a_by_rows, b_by_rows;
  Element addend, sum;
};

// Of an element of the m8n8k4 of halves: which of the four products it is in, and where.
struct Spot {
  unsigned product, row, column;

  bool operator==(const Spot& other) const {
    return std::tie(product, row, column) == std::tie(other.product, other.row, other.column);
  }
};

// A factor has 8 lines of 4. Each lane holds one line, or else one element of each of four lines.
Spot spot_in_factor(unsigned lane, unsigned element, bool holds_line);
Spot spot_in_sum(unsigned lane, unsigned element, Element type);

// What the calls of compiler/tile_calls.hpp ask for.

inline unsigned number_in(const CallInst& call, unsigned index) {
  return cast<ConstantInt>(call.getArgOperand(index))->getZExtValue();
}
StringRef text_in(const CallInst& call, unsigned index);

// With it, whether what is contiguous in memory runs across its lines.
std::pair<Fragment, bool> moved_by(const CallInst& call);

std::optional<QuadPairProduct> quad_pair_product_of(const CallInst& call);

// With it, whether it is done as its transpose, so that b is the left factor.
std::pair<Product, bool> product_of(const CallInst& call);

}  // namespace lockstep::detail::tiles
