// The shape of each kind of instruction. widen/bases.cpp computes the bases and guards that these rules promise.
#include <llvm/IR/GetElementPtrTypeIterator.h>

#include "overwrites.hpp"
#include "shapes.hpp"

namespace lockstep::detail::simd {
namespace {

// Keeps every span far from overflowing.
constexpr int64_t largest_stride = int64_t{1} << 24;

bool is_index(const Type* type) {
  return type->isPointerTy() || (type->isIntegerTy() && type->getIntegerBitWidth() <= 64);
}

std::optional<int64_t> constant_of(const Value* value) {
  const auto* number = dyn_cast<ConstantInt>(value);
  return number != nullptr ? number->getValue().trySExtValue() : std::nullopt;
}

// The rules for an instruction whose operands are not varying.
class Rules {
 public:
  Rules(const Instruction& instruction, const Shapes& shapes) : instruction_(instruction), shapes_(shapes) {
    result_.known = true;
    for (const Value* operand : instruction.operands()) {
      const Shape shape = shapes[operand];
      result_.per_row |= shape.per_row;
      result_.per_warp |= shape.per_warp;
      result_.guarded |= shape.guarded;
      has_stride_ |= shape.stride != 0;
    }
  }

  Shape apply() {
    if (has_stride_ && !is_index(instruction_.getType())) return Shape::of_varying();
    if (result_.guarded && (!is_index(instruction_.getType()) || isa<CallInst>(instruction_)))
      return Shape::of_varying();
    const std::optional<int64_t> stride = has_stride_ ? find_stride() : 0;
    if (!stride || std::abs(*stride) > largest_stride) return Shape::of_varying();
    result_.stride = *stride;
    // A row must fit its type, so that it wraps once at most.
    const unsigned bits = instruction_.getType()->isIntegerTy() ? instruction_.getType()->getIntegerBitWidth() : 64;
    if (bits < 64 && std::abs(shapes_.span(result_)) >> (bits - 1) != 0) return Shape::of_varying();
    result_.base_zeros = std::min(base_zeros(), 32U);
    return result_;
  }

 private:
  Shape operand(unsigned index) const { return shapes_[instruction_.getOperand(index)]; }
  std::optional<int64_t> constant(unsigned index) const { return constant_of(instruction_.getOperand(index)); }

  // The low bits in which the first operand's lanes differ, if they are the only ones.
  std::optional<unsigned> lane_bits() const {
    const Shape value = operand(0);
    if (value.stride <= 0) return std::nullopt;
    const unsigned bits = Log2_64(shapes_.span(value)) + 1;
    return bits <= value.base_zeros ? std::optional(bits) : std::nullopt;
  }

  std::optional<int64_t> guarded(int64_t stride) {
    result_.guarded = true;
    return stride;
  }

  std::optional<int64_t> scaled(unsigned index, std::optional<int64_t> factor) const {
    if (!factor || *factor > largest_stride || *factor < -largest_stride) return std::nullopt;
    return operand(index).stride * *factor;
  }

  // A quotient is usually the same all along a row, and the remainder then has the dividend's stride.
  std::optional<int64_t> divided(std::optional<int64_t> divisor, bool is_remainder) {
    const int64_t stride = operand(0).stride;
    if (operand(1).stride != 0 || stride < 0 || (divisor && *divisor <= shapes_.span(operand(0)))) return std::nullopt;
    const std::optional<unsigned> low = lane_bits();
    const bool is_signed =
        instruction_.getOpcode() == Instruction::SDiv || instruction_.getOpcode() == Instruction::SRem;
    const bool exact = divisor && low && *divisor % (int64_t{1} << *low) == 0 &&
                       (!is_signed || shapes_.is_non_negative(instruction_.getOperand(0)));
    const int64_t result = is_remainder ? stride : 0;
    return exact ? result : guarded(result);
  }

  std::optional<int64_t> masked() {
    if (operand(1).stride != 0 || operand(0).stride < 0) return std::nullopt;
    const std::optional<int64_t> mask = constant(1);
    if (!mask) return guarded(operand(0).stride);
    if (const std::optional<unsigned> low = lane_bits()) {
      const int64_t lanes = (int64_t{1} << *low) - 1;
      if ((*mask & lanes) == lanes) return operand(0).stride;
      if ((*mask & lanes) == 0) return 0;
    }
    return *mask >= shapes_.span(operand(0)) && isMask_64(*mask) ? guarded(operand(0).stride) : std::nullopt;
  }

  std::optional<int64_t> compared() {
    const auto predicate = cast<ICmpInst>(instruction_).getPredicate();
    const bool cuts_below = ICmpInst::isLT(predicate) || ICmpInst::isGE(predicate);
    const std::optional<unsigned> low = lane_bits();
    const Shape bound = operand(1);
    const bool between_rows = cuts_below && low && bound.stride == 0 && bound.base_zeros >= *low &&
                              *low < instruction_.getOperand(0)->getType()->getScalarSizeInBits();
    return between_rows ? 0 : guarded(0);
  }

  // Of a clamped index, the side that moves along the row is the usual one.
  std::optional<int64_t> selected() {
    const int64_t a = operand(1).stride, b = operand(2).stride;
    if (a == b) return a;
    return operand(0).guarded && (a == 0 || b == 0) ? guarded(a + b) : std::nullopt;
  }

  std::optional<int64_t> of_element() const {
    int64_t stride = operand(0).stride;
    unsigned index = 1;
    for (auto step = gep_type_begin(instruction_); step != gep_type_end(instruction_); ++step, ++index) {
      if (operand(index).stride == 0) continue;
      const auto size = step.getSequentialElementStride(data_layout(*instruction_.getFunction())).getFixedValue();
      const std::optional<int64_t> part = scaled(index, size);
      if (!part || !step.getOperand()->getType()->isIntegerTy(64)) return std::nullopt;
      stride += *part;
    }
    return stride;
  }

  std::optional<int64_t> power_of_two(unsigned index) const {
    const std::optional<int64_t> shift = constant(index);
    return shift && *shift >= 0 && *shift < 62 ? std::optional(int64_t{1} << *shift) : std::nullopt;
  }

  std::optional<int64_t> find_stride() {
    const int64_t first = operand(0).stride;
    switch (instruction_.getOpcode()) {
      case Instruction::Add: return first + operand(1).stride;
      case Instruction::Sub: return first - operand(1).stride;
      case Instruction::Mul: return first != 0 ? scaled(0, constant(1)) : scaled(1, constant(0));
      case Instruction::Shl: return scaled(0, power_of_two(1));
      case Instruction::LShr:
      case Instruction::AShr: return divided(power_of_two(1), false);
      case Instruction::UDiv:
      case Instruction::SDiv: return divided(constant(1), false);
      case Instruction::URem:
      case Instruction::SRem: return divided(constant(1), true);
      case Instruction::And: return masked();
      case Instruction::Xor:
        // The partner of a butterfly step, while it is at least a row away.
        return first > 0 && operand(1).stride == 0 && !constant(1) ? guarded(first) : std::nullopt;
      case Instruction::ICmp: return compared();
      case Instruction::Select: return selected();
      case Instruction::GetElementPtr: return of_element();
      case Instruction::SExt:
      case Instruction::ZExt: {
        const auto proof = shapes_.extension_of(instruction_.getOperand(0), isa<SExtInst>(instruction_));
        return proof != Shapes::Extension::unproven ? first : guarded(first);
      }
      case Instruction::IntToPtr:
        return instruction_.getOperand(0)->getType()->isIntegerTy(64) ? std::optional(first) : std::nullopt;
      case Instruction::Trunc:
      case Instruction::PtrToInt:
      case Instruction::Freeze: return first;
      default: return std::nullopt;
    }
  }

  unsigned base_zeros() const {
    switch (instruction_.getOpcode()) {
      case Instruction::Add:
      case Instruction::Sub: return std::min(operand(0).base_zeros, operand(1).base_zeros);
      case Instruction::Mul: return operand(0).base_zeros + operand(1).base_zeros;
      case Instruction::Shl: return operand(0).base_zeros + Log2_64(power_of_two(1).value_or(1));
      case Instruction::And: return std::max(operand(0).base_zeros, operand(1).base_zeros);
      case Instruction::URem:
      case Instruction::SRem: return std::min(operand(0).base_zeros, operand(1).base_zeros);
      case Instruction::SExt:
      case Instruction::ZExt:
      case Instruction::Trunc: return operand(0).base_zeros;
      default: return 0;
    }
  }

  const Instruction& instruction_;
  const Shapes& shapes_;
  Shape result_;
  bool has_stride_ = false;
};

Shape uniform(bool per_row, bool per_warp) { return {true, false, 0, per_row, per_warp, false, 0}; }

// A value that all threads of a block read from one address is the same for all of them, or the program has a race.
Shape of_load(const LoadInst& load, const Shapes& shapes) {
  const Shape address = shapes[load.getPointerOperand()];
  if (!address.is_affine() || address.stride != 0) return Shape::of_varying();
  const bool may_change =
      !load.isSimple() || is_contested(load) || (shapes.has_waits() && !is_argument(load.getPointerOperand()));
  return uniform(address.per_row, address.per_warp || may_change);
}

}  // namespace

bool is_pure(const Instruction& instruction) {
  if (const auto* call = dyn_cast<CallInst>(&instruction)) {
    return call->doesNotAccessMemory() && !call->isInlineAsm() && !call->hasOperandBundles() &&
           !call->mayHaveSideEffects() && primitive_of(instruction) == Primitive::none;
  }
  return !instruction.mayReadOrWriteMemory() && !instruction.isTerminator() && !isa<PHINode, AllocaInst>(instruction);
}

Shape transfer(const Instruction& instruction, const Shapes& shapes) {
  if (any_of(instruction.operands(), [&](const Value* operand) { return !shapes[operand].known; })) return {};
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) return of_load(*load, shapes);
  switch (primitive_of(instruction)) {
    case Primitive::barrier: return uniform(false, false);
    case Primitive::read_ahead:
    case Primitive::ballot:
    case Primitive::active_lanes: return uniform(false, true);
    case Primitive::read_lane:
      return shapes[instruction.getOperand(2)].is_uniform() ? uniform(false, true) : Shape::of_varying();
    default: break;
  }
  if (!is_pure(instruction) ||
      any_of(instruction.operands(), [&](const Value* operand) { return shapes[operand].varying; })) {
    return Shape::of_varying();
  }
  return Rules(instruction, shapes).apply();
}

}  // namespace lockstep::detail::simd
