// Computes, in scalar code, the bases and the guard of a value that is not varying. analyse/transfer.cpp has the rules.
#include "widener.hpp"

namespace lockstep::detail::simd {
namespace {

using Extension = Shapes::Extension;

// One instruction in one row.
class Row {
 public:
  Row(Widener& widener, const Instruction& instruction, unsigned row)
      : widener_(widener), builder_(widener.builder), instruction_(instruction), row_(row) {}

  Value* base() {
    const Shape shape = widener_.shapes[&instruction_];
    if (isa<SExtInst, ZExtInst>(instruction_) && shape.stride != 0)
      return extended(value(0), isa<SExtInst>(instruction_));
    if (is_clamp()) return first(stride(1) != 0 ? 1 : 2);

    SmallVector<Value*> operands;
    for (unsigned i = 0; i < instruction_.getNumOperands(); ++i) operands.push_back(first(i));
    // The base may be that of an idle lane, or no lane's at all, so it must neither trap nor become poison.
    const bool is_real =
        !shape.guarded && (widener_.mask.full || all_of(instruction_.operands(), [&](const Value* operand) {
                             return widener_.shapes[operand].is_uniform();
                           }));
    if (instruction_.isIntDivRem() && !is_real) operands[1] = safe_divisor(operands[0], operands[1]);
    Instruction* result = widener_.copy(instruction_, operands);
    if (!is_real) result->dropPoisonGeneratingFlags();
    return result;
  }

  // What this instruction adds to the guards of its operands.
  Value* test() {
    if (isa<SelectInst>(instruction_))
      return !is_clamp() ? builder_.getTrue() : stride(1) != 0 ? first(0) : builder_.CreateNot(first(0));
    if (isa<ICmpInst>(instruction_)) return same_answer_along_row();
    if (stride(0) == 0) return builder_.getTrue();
    switch (instruction_.getOpcode()) {
      case Instruction::SExt:
      case Instruction::ZExt: {
        const bool is_signed = isa<SExtInst>(instruction_);
        return widener_.shapes.extension_of(value(0), is_signed) != Extension::unproven ? builder_.getTrue()
                                                                                        : no_wrap(0, is_signed);
      }
      case Instruction::LShr:
      case Instruction::AShr:
        return builder_.CreateIsNull(builder_.CreateLShr(builder_.CreateXor(first(0), last(0)), first(1)));
      case Instruction::UDiv:
      case Instruction::URem: return below_next_multiple(false);
      case Instruction::SDiv:
      case Instruction::SRem: return below_next_multiple(true);
      case Instruction::And: return stays_within_mask();
      case Instruction::Xor: {
        const uint64_t lane_bits = NextPowerOf2(span(0)) - 1;
        return builder_.CreateIsNull(builder_.CreateAnd(builder_.CreateOr(first(0), first(1)), lane_bits));
      }
      default: return builder_.getTrue();
    }
  }

 private:
  const Value* value(unsigned index) const { return instruction_.getOperand(index); }
  int64_t stride(unsigned index) const { return widener_.shapes[value(index)].stride; }
  int64_t span(unsigned index) const { return widener_.shapes.span(widener_.shapes[value(index)]); }
  Value* first(unsigned index) const { return widener_.base(value(index), row_); }
  bool is_clamp() const { return isa<SelectInst>(instruction_) && stride(1) != stride(2); }

  Value* last(unsigned index) {
    if (stride(index) == 0) return first(index);
    Type* type = value(index)->getType();
    return type->isPointerTy() ? builder_.CreatePtrAdd(first(index), builder_.getInt64(span(index)))
                               : builder_.CreateAdd(first(index), ConstantInt::getSigned(type, span(index)));
  }

  Value* extended(const Value* narrow, bool is_signed) {
    const Extension proof = widener_.shapes.extension_of(narrow, is_signed);
    if (proof != Extension::of_operands) {
      return builder_.CreateIntCast(widener_.base(narrow, row_), instruction_.getType(),
                                    is_signed || proof == Extension::of_signed_base);
    }
    const auto* operation = cast<BinaryOperator>(narrow);
    Value* left = extended(operation->getOperand(0), true);
    return builder_.CreateBinOp(operation->getOpcode(), left, extended(operation->getOperand(1), true));
  }

  Value* safe_divisor(Value* dividend, Value* divisor) {
    const auto* known = dyn_cast<ConstantInt>(divisor);
    if (known != nullptr && known->getValue().isStrictlyPositive()) return divisor;
    divisor = builder_.CreateFreeze(divisor);
    Value* traps = builder_.CreateIsNull(divisor);
    if (instruction_.getOpcode() == Instruction::SDiv || instruction_.getOpcode() == Instruction::SRem) {
      const APInt least = APInt::getSignedMinValue(divisor->getType()->getIntegerBitWidth());
      Value* overflows = builder_.CreateLogicalAnd(builder_.CreateIsNull(builder_.CreateNot(divisor)),
                                                   builder_.CreateICmpEQ(dividend, builder_.getInt(least)));
      traps = builder_.CreateOr(traps, builder_.CreateFreeze(overflows));
    }
    return builder_.CreateSelect(traps, ConstantInt::get(divisor->getType(), 1), divisor);
  }

  Value* no_wrap(unsigned index, bool is_signed) {
    const Extension proof = widener_.shapes.extension_of(value(index), is_signed);
    if (proof == Extension::of_base || (proof == Extension::of_signed_base && is_signed)) return builder_.getTrue();
    const auto order = is_signed ? ICmpInst::ICMP_SLT : ICmpInst::ICMP_ULT;
    return builder_.CreateICmp(stride(index) > 0 ? order : ICmpInst::getSwappedPredicate(order), first(index),
                               last(index));
  }

  // Both sides are straight lines, so what holds at both ends of the row holds between them.
  Value* same_answer_along_row() {
    if (stride(0) == 0 && stride(1) == 0) return builder_.getTrue();
    const auto& comparison = cast<ICmpInst>(instruction_);
    const auto at_first = [&](CmpInst::Predicate predicate) {
      return builder_.CreateICmp(predicate, first(0), first(1));
    };
    const auto at_last = [&](CmpInst::Predicate predicate) { return builder_.CreateICmp(predicate, last(0), last(1)); };
    const auto at_both = [&](CmpInst::Predicate predicate) {
      Value* begin = at_first(predicate);
      return builder_.CreateAnd(begin, at_last(predicate));
    };
    const bool is_signed = !comparison.isUnsigned();
    Value* straight = no_wrap(0, is_signed);
    straight = builder_.CreateAnd(no_wrap(1, is_signed), straight);
    Value* begin = comparison.isEquality() ? at_both(ICmpInst::ICMP_SLT) : at_first(comparison.getPredicate());
    Value* agree = comparison.isEquality() ? builder_.CreateOr(begin, at_both(ICmpInst::ICMP_SGT))
                                           : builder_.CreateICmpEQ(begin, at_last(comparison.getPredicate()));
    return builder_.CreateAnd(agree, straight);
  }

  Value* below_next_multiple(bool is_signed) {
    Value* divisor = safe_divisor(first(0), first(1));
    Value* remainder = is_signed ? builder_.CreateSRem(first(0), divisor) : builder_.CreateURem(first(0), divisor);
    Value* fits =
        builder_.CreateICmpUGT(builder_.CreateSub(divisor, remainder), ConstantInt::get(divisor->getType(), span(0)));
    if (is_signed) fits = builder_.CreateAnd(fits, builder_.CreateIsNotNeg(builder_.CreateOr(first(0), divisor)));
    return builder_.CreateAnd(fits, no_wrap(0, is_signed));
  }

  Value* stays_within_mask() {
    if (widener_.shapes[&instruction_].stride == 0) return builder_.getTrue();
    Value* mask = first(1);
    Value* changing = builder_.CreateXor(first(0), last(0));
    Value* beyond = builder_.CreateAnd(changing, builder_.CreateNot(mask));
    Value* is_low_bits = builder_.CreateAnd(mask, builder_.CreateAdd(mask, ConstantInt::get(mask->getType(), 1)));
    return builder_.CreateIsNull(builder_.CreateOr(beyond, is_low_bits));
  }

  Widener& widener_;
  Builder& builder_;
  const Instruction& instruction_;
  unsigned row_;
};

}  // namespace

void compute_bases(Widener& widener, const Instruction& instruction) {
  const Shape shape = widener.shapes[&instruction];
  Builder& builder = widener.builder;
  SmallVector<Value*, 4> bases;
  Value* guard = builder.getTrue();
  for (const Value* operand : instruction.operands()) guard = builder.CreateAnd(widener.guard(operand), guard);
  for (unsigned index = 0; index < (shape.per_row ? builder.layout.rows : 1); ++index) {
    Row row(widener, instruction, index);
    bases.push_back(row.base());
    Value* test = shape.guarded ? row.test() : builder.getTrue();
    if (test != builder.getTrue()) guard = builder.CreateAnd(builder.CreateFreeze(test), guard);
  }
  widener.define(&instruction, bases, guard);
}

}  // namespace lockstep::detail::simd
