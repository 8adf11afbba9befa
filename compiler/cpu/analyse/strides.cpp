#include "strides.hpp"

#include <llvm/IR/GetElementPtrTypeIterator.h>

#include <cmath>

#include "../warp_functions.hpp"

namespace lockstep::detail::simd {
namespace {

constexpr double far_bytes = 512;
// Stands for a factor or a step that is only known at run time, such as a matrix's width.
constexpr double unknown = 1000;
constexpr unsigned fewest_trips = 32;

double magnitude(const Value* value) {
  const auto* number = dyn_cast<ConstantInt>(value);
  return number != nullptr ? number->getValue().abs().roundToDouble(false) : unknown;
}

// Roughly how far the value moves from one trip to the next.
double step_of(const Value* value, const Loop& loop, unsigned depth = 0) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr || !loop.contains(instruction) || depth > 10) return 0;
  const auto of = [&](unsigned index) { return step_of(instruction->getOperand(index), loop, depth + 1); };
  if (const auto* phi = dyn_cast<PHINode>(instruction)) {
    if (phi->getParent() != loop.getHeader()) return 0;
    const auto* next = dyn_cast<Instruction>(phi->getIncomingValueForBlock(loop.getLoopLatch()));
    if (next == nullptr || next->getNumOperands() != 2 || !is_contained(next->operands(), phi)) return 0;
    const double step = magnitude(next->getOperand(next->getOperand(0) == phi ? 1 : 0));
    if (const auto* element = dyn_cast<GetElementPtrInst>(next)) {
      return step *
             gep_type_begin(element).getSequentialElementStride(data_layout(*next->getFunction())).getFixedValue();
    }
    return next->getOpcode() == Instruction::Add || next->getOpcode() == Instruction::Sub ? step : 0;
  }
  switch (instruction->getOpcode()) {
    case Instruction::Add:
    case Instruction::Sub: return of(0) + of(1);
    case Instruction::Mul:
      return of(0) * magnitude(instruction->getOperand(1)) + of(1) * magnitude(instruction->getOperand(0));
    case Instruction::Shl: return of(0) * std::exp2(std::min(magnitude(instruction->getOperand(1)), 32.0));
    case Instruction::SExt:
    case Instruction::ZExt:
    case Instruction::Trunc: return of(0);
    case Instruction::GetElementPtr: {
      double bytes = of(0);
      unsigned index = 1;
      for (auto part = gep_type_begin(instruction); part != gep_type_end(instruction); ++part, ++index) {
        if (part.isSequential())
          bytes +=
              of(index) * part.getSequentialElementStride(data_layout(*instruction->getFunction())).getFixedValue();
      }
      return bytes;
    }
    default: return 0;
  }
}

bool follows_lanes(const Shapes& shapes, const Value* value, SmallPtrSetImpl<const Value*>& seen) {
  const Shape shape = shapes[value];
  if (!shape.varying) return shape.stride > 0 && shape.stride <= (value->getType()->isPointerTy() ? 8 : 1);
  const auto* instruction = dyn_cast<Instruction>(value);
  // A slot, of which nothing more is known.
  if (instruction == nullptr) return true;
  if (!seen.insert(value).second) return false;
  const auto follows = [&](const Value* operand) { return follows_lanes(shapes, operand, seen); };
  switch (instruction->getOpcode()) {
    case Instruction::Select: return follows(instruction->getOperand(1)) || follows(instruction->getOperand(2));
    case Instruction::Sub: return follows(instruction->getOperand(0));
    case Instruction::Add:
    case Instruction::Or:
    case Instruction::PHI:
    case Instruction::SExt:
    case Instruction::ZExt:
    case Instruction::Trunc:
    case Instruction::GetElementPtr: return any_of(instruction->operands(), follows);
    default: return false;
  }
}

bool depends_on_x(const Value* value) {
  SetVector<const Value*> sources;
  sources.insert(value);
  for (size_t i = 0; i < sources.size(); ++i) {
    if (const auto* step = dyn_cast<Instruction>(sources[i]))
      sources.insert(step->value_op_begin(), step->value_op_end());
  }
  return any_of(sources, [](const Value* source) {
    return is_input(source, thread_index) || is_input(source, block_index) || is_input(source, block_origin);
  });
}

}  // namespace

bool may_be_contiguous(const Shapes& shapes, const Value* pointer) {
  SmallPtrSet<const Value*, 16> seen;
  return follows_lanes(shapes, pointer, seen);
}

bool is_scattered(const Instruction& instruction, const Shapes& shapes) {
  const Value* pointer = getLoadStorePointerOperand(&instruction);
  if (pointer == nullptr || is_local(pointer)) return false;
  const Shape shape = shapes[pointer];
  return shape.varying ? !may_be_contiguous(shapes, pointer) : std::abs(shape.stride) > 32;
}

bool walks_scattered_rows(const Instruction& instruction, const Shapes& shapes) {
  const Loop* loop = shapes.structure().loops().getLoopFor(instruction.getParent());
  if (loop == nullptr || shapes.most_trips(*loop) < fewest_trips || !is_scattered(instruction, shapes)) return false;
  const double step = step_of(getLoadStorePointerOperand(&instruction), *loop);
  return step > 0 && step <= 32;
}

bool strides_through_memory(const Loop& loop, const Shapes& shapes) {
  if (loop.getParentLoop() != nullptr || shapes.most_trips(loop) < fewest_trips) return false;
  return any_of(loop.blocks(), [&](const BasicBlock* block) {
    return any_of(*block, [&](const Instruction& instruction) {
      const std::optional<TileRead> read = tile_read_by(instruction);
      // Neighbouring warps that read one tile are better served by a panel. See widen/tile_walks.cpp.
      if (read) return !is_local(read->tile) && step_of(read->tile, loop) >= far_bytes && depends_on_x(read->tile);
      const Value* pointer = getLoadStorePointerOperand(&instruction);
      if (pointer == nullptr || is_local(pointer)) return false;
      const Shape shape = shapes[pointer];
      return !shape.varying && shape.stride != 0 && std::abs(shape.stride) <= 16 && step_of(pointer, loop) >= far_bytes;
    });
  });
}

}  // namespace lockstep::detail::simd
