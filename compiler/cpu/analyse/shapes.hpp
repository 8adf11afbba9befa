// How each value differs between the lanes of a vector.
#pragma once

#include "../thread.hpp"
#include "compiler/entry_points.hpp"
#include "structure.hpp"

namespace llvm {
class ScalarEvolution;
}

namespace lockstep::detail::simd {

// Unless it is varying, a value in each active lane of a row is that row's base + stride * (the lane's place in the
// row), in the arithmetic of its type. The base is what the row's first lane would hold, whether or not that lane is
// active.
struct Shape {
  bool known = false;  // False until the analysis reaches the value.
  bool varying = false;
  int64_t stride = 0;    // In bytes, for a pointer.
  bool per_row = false;  // Rows have different bases.
  bool per_warp = false;
  bool guarded = false;  // All this holds only if a test at run time says so, as for x % n in a row that stays below n.
  unsigned base_zeros = 0;  // Low bits of the base that are zero.

  static Shape of_varying() { return {true, true, 0, true, true, false, 0}; }

  bool is_affine() const { return !varying && !guarded; }
  bool is_uniform() const { return is_affine() && stride == 0 && !per_row; }
  bool is_block_uniform() const { return is_uniform() && !per_warp; }

  bool operator==(const Shape& other) const;
};

// The shape of a value that may be either. It cannot be guarded.
Shape join(const Shape& a, const Shape& b);

raw_ostream& operator<<(raw_ostream& out, const Shape& shape);

class Shapes {
 public:
  // `slots` has the shapes of the parameters after the inputs.
  Shapes(const Structure& structure, Layout layout, ArrayRef<Shape> slots = {});
  Shapes(const Shapes&) = delete;
  Shapes& operator=(const Shapes&) = delete;
  ~Shapes();

  Shape operator[](const Value* value) const;

  const Structure& structure() const { return structure_; }
  const Layout& layout() const { return layout_; }
  const Divergence& within_warp() const { return within_warp_; }
  // Among the threads that go on to a barrier.
  const Divergence& within_block() const { return within_block_; }

  // From a row's first lane to its last.
  int64_t span(const Shape& shape) const { return shape.stride * (layout_.row_lanes - 1); }

  // The ways to know, with no test, that extending an integer keeps its stride.
  enum class Extension {
    unproven,
    of_base,         // No row wraps, so extend the base.
    of_signed_base,  // Active lanes hold small values, so the base is small too, though perhaps negative.
    of_operands,     // It is signed arithmetic that cannot overflow in an active lane, so redo it in the wider type.
  };
  Extension extension_of(const Value* value, bool is_signed) const;

  // Whether a thread may wait for another, and so read what that one has written with no barrier between them.
  bool has_waits() const { return has_waits_; }

  // In bytes, if it is a constant.
  std::optional<int64_t> distance(const Value* from, const Value* to) const;

  bool is_non_negative(const Value* value) const;
  unsigned most_trips(const Loop& loop) const;

 private:
  struct Ranges;

  const Structure& structure_;
  Layout layout_;
  bool has_waits_;
  std::unique_ptr<Ranges> ranges_;
  Divergence within_warp_, within_block_;
  DenseMap<const Value*, Shape> shapes_;
};

// The shape of an instruction other than a phi, from those of its operands.
Shape transfer(const Instruction& instruction, const Shapes& shapes);

// Whether it only computes its result from its operands, so that it may run once for many lanes, or again.
bool is_pure(const Instruction& instruction);

}  // namespace lockstep::detail::simd
