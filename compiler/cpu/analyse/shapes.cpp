// Finds all shapes at once, starting from the best and giving up only what a loop or a branch disproves.
#include "shapes.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/TargetParser/Triple.h>

namespace lockstep::detail::simd {

struct Shapes::Ranges {
  explicit Ranges(const Structure& structure)
      : implementation(Triple(structure.function().getParent()->getTargetTriple())),
        library(implementation),
        assumptions(structure.function()),
        evolution(structure.function(), library, assumptions, structure.dominators(), structure.loops()) {}

  ConstantRange of(const Value* value) {
    return evolution.getSignedRange(evolution.getSCEV(const_cast<Value*>(value)));
  }

  TargetLibraryInfoImpl implementation;
  TargetLibraryInfo library;
  AssumptionCache assumptions;
  ScalarEvolution evolution;
};

namespace {

Shape shape_of_input(unsigned input, Layout layout) {
  Shape shape;
  shape.known = true;
  const unsigned row_zeros = Log2_32(layout.row_lanes);
  if (input == thread_index || input == lane_index) {
    shape.stride = 1;
    shape.base_zeros = row_zeros;
  }
  if ((input == block_size || input == block_origin) && layout.fit == Fit::aligned) shape.base_zeros = row_zeros;
  shape.per_row = layout.rows > 1 && (input == thread_index + 1 || input == lane_index);
  shape.per_warp = (input >= thread_index && input < block_index) || input == lane_index || input == private_memory;
  return shape;
}

bool ends_at_barrier(const Instruction& instruction) {
  return primitive_of(instruction) == Primitive::suspend || primitive_of(instruction) == Primitive::barrier;
}

Shape shape_of_phi(const PHINode& phi, const Shapes& shapes) {
  const BasicBlock* block = phi.getParent();
  const bool is_header = shapes.structure().loops().isLoopHeader(block);
  const bool is_inline = !is_header && !shapes.structure().is_join(block);
  if (!is_header && !is_inline && !shapes.within_warp().is_entered_whole(block)) return Shape::of_varying();
  Shape shape;
  for (const Value* incoming : phi.incoming_values()) {
    if (!isa<UndefValue>(incoming)) shape = join(shape, shapes[incoming]);
  }
  if (!is_header && !shapes.within_block().is_entered_whole(block)) shape.per_warp = true;
  return shape;
}

}  // namespace

bool Shape::operator==(const Shape& other) const {
  return std::tie(known, varying, stride, per_row, per_warp, guarded, base_zeros) ==
         std::tie(other.known, other.varying, other.stride, other.per_row, other.per_warp, other.guarded,
                  other.base_zeros);
}

Shape join(const Shape& a, const Shape& b) {
  if (a.varying || a.guarded || b.varying || b.guarded) return Shape::of_varying();
  if (!a.known || !b.known) return a.known ? a : b;
  if (a.stride != b.stride) return Shape::of_varying();
  return {true,
          false,
          a.stride,
          a.per_row || b.per_row,
          a.per_warp || b.per_warp,
          false,
          std::min(a.base_zeros, b.base_zeros)};
}

raw_ostream& operator<<(raw_ostream& out, const Shape& shape) {
  if (shape.varying) return out << "varying";
  if (shape.guarded) out << "guarded ";
  if (shape.stride != 0) return out << "stride " << shape.stride << (shape.per_row ? " per row" : "");
  return out << (shape.per_row ? "row" : shape.per_warp ? "warp" : "block") << " uniform";
}

Shapes::Shapes(const Structure& structure, Layout layout, ArrayRef<Shape> slots)
    : structure_(structure),
      layout_(layout),
      has_waits_(calls(structure.function(), Primitive::yield)),
      ranges_(std::make_unique<Ranges>(structure)),
      within_warp_(structure, {}),
      within_block_(structure, blocks_that_cannot_reach(structure.function(), ends_at_barrier)) {
  for (const Argument& argument : structure.function().args()) {
    const unsigned index = argument.getArgNo();
    shapes_[&argument] = index < input_count ? shape_of_input(index, layout) : slots[index - input_count];
  }
  for (bool changed = true; changed;) {
    changed = within_warp_.update([&](const Value* condition) { return !(*this)[condition].is_uniform(); });
    changed |= within_block_.update([&](const Value* condition) { return !(*this)[condition].is_block_uniform(); });
    for (const BasicBlock* block : structure.order()) {
      for (const Instruction& instruction : *block) {
        if (instruction.getType()->isVoidTy()) continue;
        const auto* phi = dyn_cast<PHINode>(&instruction);
        // Every cycle passes through a phi, so it is enough that those never improve.
        const Shape shape =
            phi != nullptr ? join((*this)[phi], shape_of_phi(*phi, *this)) : transfer(instruction, *this);
        changed |= !(std::exchange(shapes_[&instruction], shape) == shape);
      }
    }
    if (changed || !all_of(slots, [](const Shape& slot) { return slot.known; })) continue;
    // What is still unknown comes from an undefined value, which may be taken as uniform.
    for (const PHINode* phi : instructions_of<PHINode>(structure.function())) {
      changed |= !std::exchange(shapes_[phi].known, true);
    }
  }
}

Shapes::~Shapes() = default;

Shape Shapes::operator[](const Value* value) const {
  if (isa<Instruction, Argument>(value)) return shapes_.lookup(value);
  Shape shape;
  shape.known = true;
  if (const auto* number = dyn_cast<ConstantInt>(value))
    shape.base_zeros = std::min(number->getValue().countr_zero(), 32U);
  return shape;
}

std::optional<int64_t> Shapes::distance(const Value* from, const Value* to) const {
  ScalarEvolution& evolution = ranges_->evolution;
  const SCEV* difference =
      evolution.getMinusSCEV(evolution.getSCEV(const_cast<Value*>(to)), evolution.getSCEV(const_cast<Value*>(from)));
  if (isa<SCEVCouldNotCompute>(difference)) return std::nullopt;
  // Local memory is small, so it does not matter whether an index has wrapped.
  if (is_local(from)) difference = evolution.getTruncateExpr(difference, Type::getInt32Ty(from->getContext()));
  const auto* constant = dyn_cast<SCEVConstant>(difference);
  return constant != nullptr ? constant->getAPInt().trySExtValue() : std::nullopt;
}

bool Shapes::is_non_negative(const Value* value) const { return ranges_->of(value).isAllNonNegative(); }

unsigned Shapes::most_trips(const Loop& loop) const {
  const unsigned trips = ranges_->evolution.getSmallConstantMaxTripCount(&loop);
  return trips != 0 ? trips : UINT_MAX;
}

Shapes::Extension Shapes::extension_of(const Value* value, bool is_signed) const {
  const Shape shape = (*this)[value];
  const unsigned bits = value->getType()->getScalarSizeInBits();
  const int64_t reach = std::abs(span(shape));
  if (shape.stride == 0 || (shape.stride > 0 && reach >> std::min(shape.base_zeros, bits - 1) == 0)) {
    return Extension::of_base;
  }
  if (!value->getType()->isIntegerTy() || bits > 64) return Extension::unproven;
  const ConstantRange range = ranges_->of(value);
  const int64_t limit = APInt::getSignedMaxValue(bits).getSExtValue() - reach;
  if (range.getSignedMax().getSExtValue() <= limit && range.getSignedMin().getSExtValue() >= (is_signed ? -limit : 0)) {
    return Extension::of_signed_base;
  }
  const auto* operation = dyn_cast<OverflowingBinaryOperator>(value);
  const auto is_proven = [&](const Value* operand) { return extension_of(operand, true) != Extension::unproven; };
  const bool redone = is_signed && operation != nullptr && isa<BinaryOperator>(operation) &&
                      operation->hasNoSignedWrap() && all_of(operation->operands(), is_proven);
  return redone ? Extension::of_operands : Extension::unproven;
}

}  // namespace lockstep::detail::simd
