#include <llvm/IR/Operator.h>

#include "meaning.hpp"

namespace lockstep::detail::meaning {
namespace {

constexpr StringLiteral signed_note = "lockstep.signed";

}  // namespace

void clamp_shifts(Function& function) {
  for (BinaryOperator* shift : instructions_of<BinaryOperator>(function)) {
    Type* type = shift->getType();
    const unsigned width = type->getScalarSizeInBits();
    Value* distance = shift->getOperand(1);
    const auto* known = dyn_cast<ConstantInt>(distance);
    if (!shift->isShift() || (known != nullptr && known->getValue().ult(width))) continue;
    IRBuilder<> builder(shift);
    // The hardware reads 32 bits of the distance.
    if (width > 32) distance = builder.CreateAnd(distance, UINT32_MAX);
    Value* fits = builder.CreateICmpULT(distance, ConstantInt::get(type, width));
    if (shift->getOpcode() == Instruction::AShr) {
      shift->setOperand(1, builder.CreateSelect(fits, distance, ConstantInt::get(type, width - 1)));
      continue;
    }
    Value* moved = builder.CreateBinOp(shift->getOpcode(), shift->getOperand(0), distance);
    replace(*shift, builder.CreateSelect(fits, moved, Constant::getNullValue(type)));
  }
}

// Only the divisor decides what is done, so that a warp that shares its divisor stays as regular as it was.
void guard_divisions(Function& function) {
  for (BinaryOperator* division : instructions_of<BinaryOperator>(function)) {
    const auto opcode = division->getOpcode();
    Value* divisor = division->getOperand(1);
    const auto* known = dyn_cast<ConstantInt>(divisor);
    if (!division->isIntDivRem() || (known != nullptr && !known->isZero() && !known->isMinusOne())) continue;
    IRBuilder<> builder(division);
    Type* type = division->getType();
    const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
    Value* ones = Constant::getAllOnesValue(type);
    Value* is_zero = builder.CreateIsNull(divisor);
    Value* negates = builder.CreateICmpEQ(divisor, ones);
    Value* safe = builder.CreateSelect(is_signed ? builder.CreateOr(is_zero, negates) : is_zero,
                                       ConstantInt::get(type, 1), divisor);
    Value* result = builder.CreateBinOp(opcode, division->getOperand(0), safe);
    if (opcode == Instruction::SDiv) result = builder.CreateSelect(negates, builder.CreateNeg(result), result);
    replace(*division, builder.CreateSelect(is_zero, ones, result));
  }
}

void wrap_signed_arithmetic(Function& function) {
  LLVMContext& context = function.getContext();
  for (Instruction& step : instructions(function)) {
    auto* intrinsic = dyn_cast<IntrinsicInst>(&step);
    if (intrinsic != nullptr && intrinsic->getIntrinsicID() == Intrinsic::abs) {
      intrinsic->setArgOperand(1, ConstantInt::getFalse(context));
    }
    if (!isa<OverflowingBinaryOperator>(step) || !step.hasNoSignedWrap()) continue;
    step.setHasNoSignedWrap(false);
    step.setMetadata(signed_note, MDNode::get(context, {}));
  }
}

bool trust_indices(Function& function) {
  SetVector<Instruction*> terms;
  const auto add = [&](auto operands) {
    for (Value* operand : operands) {
      auto* term = dyn_cast<Instruction>(operand);
      if (term != nullptr && term->getType()->isIntegerTy()) terms.insert(term);
    }
  };
  for (GetElementPtrInst* address : instructions_of<GetElementPtrInst>(function)) add(address->operand_values());
  bool has_changed = false;
  for (size_t i = 0; i < terms.size(); ++i) {
    Instruction* term = terms[i];
    const bool is_noted = isa<OverflowingBinaryOperator>(term) && term->hasMetadata(signed_note);
    // Only a sum or a product that leaves the array when it overflows: not one that is then masked or divided.
    const bool is_long = term->getType()->getIntegerBitWidth() == 64 && isa<OverflowingBinaryOperator>(term);
    if (is_noted || is_long || isa<SExtInst, PHINode>(term)) add(term->operand_values());
    if (isa<SelectInst>(term)) add(drop_begin(term->operand_values()));
    if (!is_noted || term->hasNoSignedWrap()) continue;
    term->setHasNoSignedWrap(true);
    has_changed = true;
  }
  return has_changed;
}

}  // namespace lockstep::detail::meaning
