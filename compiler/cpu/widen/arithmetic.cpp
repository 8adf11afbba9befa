// The vector forms of instructions that touch no memory. An idle lane may compute anything, but never traps.
#include "widener.hpp"

namespace lockstep::detail::simd {
namespace {

bool is_signed_division(const Instruction& division) {
  return division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem;
}

bool is_quotient(const Instruction& division) {
  return division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::UDiv;
}

// Processors divide vectors of doubles but not of integers. Half a unit more keeps the quotient so far from every
// integer that no rounding carries it across, even that of a reciprocal.
Value* nudged_quotient(Builder& builder, Value* dividend, Value* divisor, bool is_signed) {
  Value* half = ConstantFP::get(dividend->getType(), 0.5);
  dividend = builder.CreateFAdd(dividend, is_signed ? builder.CreateCopySign(half, dividend) : half);
  if (divisor->getType()->isVectorTy()) return builder.CreateFDiv(dividend, divisor);
  return builder.CreateFMul(dividend,
                            builder.splat(builder.CreateFDiv(ConstantFP::get(divisor->getType(), 1.0), divisor)));
}

// In both, a divisor that is uniform comes as a scalar.
Value* divide_words(Builder& builder, const Instruction& division, Value* dividend, Value* divisor) {
  const bool is_signed = is_signed_division(division);
  const auto to_real = [&](Value* number) {
    Type* real = number->getType()->getWithNewType(builder.getDoubleTy());
    number = builder.CreateIntCast(number, number->getType()->getWithNewBitWidth(32), is_signed);
    return is_signed ? builder.CreateSIToFP(number, real) : builder.CreateUIToFP(number, real);
  };
  Value* real = to_real(dividend);
  real = nudged_quotient(builder, real, to_real(divisor), is_signed);
  Type* words = builder.widen(builder.getInt32Ty());
  Value* quotient = is_signed ? builder.CreateFPToSI(real, words) : builder.CreateFPToUI(real, words);
  quotient = builder.CreateTrunc(builder.CreateFreeze(quotient), dividend->getType());
  if (is_quotient(division)) return quotient;
  return builder.CreateSub(
      dividend, builder.CreateMul(quotient, divisor->getType()->isVectorTy() ? divisor : builder.splat(divisor)));
}

constexpr unsigned small_bits = 49;

// Adding `bias` to a double rounds it to an integer and leaves that in its low bits, which needs no conversion.
Value* divide_small_longs(Builder& builder, const Instruction& division, Value* dividend, Value* divisor) {
  constexpr double bias = 0x1.8p52;
  const auto bias_bits = [&](Type* type) { return ConstantInt::get(type, bit_cast<uint64_t>(bias)); };
  const auto to_real = [&](Value* number) {
    Type* real = number->getType()->getWithNewType(builder.getDoubleTy());
    return builder.CreateFSub(builder.CreateBitCast(builder.CreateOr(number, bias_bits(number->getType())), real),
                              ConstantFP::get(real, bias));
  };
  Value* whole = to_real(dividend);
  Value* part = to_real(divisor);
  const auto plus = [&](Value* real, double amount) {
    return builder.CreateFAdd(real, ConstantFP::get(whole->getType(), amount));
  };
  Value* biased = plus(plus(nudged_quotient(builder, whole, part, false), -0.5), bias);
  if (!is_quotient(division)) {
    Value* taken = builder.CreateFMul(plus(biased, -bias), part->getType()->isVectorTy() ? part : builder.splat(part));
    biased = plus(builder.CreateFSub(whole, taken), bias);
  }
  return builder.CreateXor(builder.CreateBitCast(biased, dividend->getType()), bias_bits(dividend->getType()));
}

Value* divide(Widener& widener, const Instruction& division) {
  Builder& builder = widener.builder;
  Type* type = division.getType();
  const unsigned bits = type->getIntegerBitWidth();
  Value* dividend = widener.vector(division.getOperand(0));
  Value* divisors = widener.vector(division.getOperand(1));
  const auto opcode = cast<BinaryOperator>(division).getOpcode();
  const auto* known = dyn_cast<ConstantInt>(division.getOperand(1));
  if (known != nullptr && known->getValue().isStrictlyPositive() && (bits <= 32 || known->getValue().isPowerOf2())) {
    return builder.CreateBinOp(opcode, dividend, divisors);
  }
  const bool is_uniform = widener.shapes[division.getOperand(1)].is_uniform();
  Value* divisor = is_uniform ? widener.base(division.getOperand(1)) : divisors;
  if (bits <= 32) return divide_words(builder, division, dividend, divisor);

  const auto by_lane = [&] {
    return builder.for_each_lane(widener.mask, {{dividend, type}, {divisors, type}}, type,
                                 [&](ArrayRef<Value*> operands) {
                                   return builder.CreateBinOp(opcode, operands[0], is_uniform ? divisor : operands[1]);
                                 });
  };
  if (bits != 64) return by_lane();
  Value* high_bits = builder.CreateLShr(builder.CreateOr(dividend, divisors), small_bits);
  Value* is_large =
      builder.any(builder.CreateFreeze(builder.restrict(widener.mask.lanes, builder.CreateIsNotNull(high_bits))));
  return builder.choose(is_large, by_lane, [&] { return divide_small_longs(builder, division, dividend, divisor); });
}

// Calling conventions pack small structs into short vectors, and those into integers or doubles.
Value* repack(Widener& widener, const BitCastInst& cast) {
  Builder& builder = widener.builder;
  Value* source = widener.vector(cast.getOperand(0));
  const auto integers = [&](Type* type) { return builder.widen(builder.getIntNTy(type->getPrimitiveSizeInBits())); };
  Type* whole_type = integers(cast.getType());
  const SmallVector<Type*> from = members_of(cast.getSrcTy()), to = members_of(cast.getDestTy());

  Value* whole = from.empty() ? builder.CreateBitCast(source, whole_type) : Constant::getNullValue(whole_type);
  for (const auto& [index, member] : enumerate(from)) {
    Value* piece =
        builder.CreateBitCast(builder.CreateFreeze(builder.CreateExtractValue(source, index)), integers(member));
    whole = builder.CreateOr(
        builder.CreateShl(builder.CreateZExt(piece, whole_type), index * member->getScalarSizeInBits()), whole);
  }
  if (to.empty()) return builder.CreateBitCast(whole, builder.widen(cast.getDestTy()));
  Value* result = PoisonValue::get(builder.widen(cast.getDestTy()));
  for (const auto& [index, member] : enumerate(to)) {
    Value* piece =
        builder.CreateTrunc(builder.CreateLShr(whole, index * member->getScalarSizeInBits()), integers(member));
    result = builder.CreateInsertValue(result, builder.CreateBitCast(piece, builder.widen(member)), index);
  }
  return result;
}

std::optional<unsigned> constant_element(const Instruction& instruction) {
  const auto* index = dyn_cast<ConstantInt>(instruction.getOperand(instruction.getNumOperands() - 1));
  const auto* type = cast<FixedVectorType>(instruction.getOperand(0)->getType());
  return index != nullptr && index->getValue().ult(type->getNumElements())
             ? std::optional<unsigned>(index->getZExtValue())
             : std::nullopt;
}

// Null if there is none.
Value* widen_aggregate(Widener& widener, const Instruction& instruction) {
  Builder& builder = widener.builder;
  const auto operand = [&](unsigned index) { return widener.vector(instruction.getOperand(index)); };
  const auto inserted = [&](ArrayRef<unsigned> place) {
    Value* whole = operand(0);
    return builder.CreateInsertValue(whole, operand(1), place);
  };
  if (const auto* extract = dyn_cast<ExtractValueInst>(&instruction))
    return builder.CreateExtractValue(operand(0), extract->getIndices());
  if (const auto* insert = dyn_cast<InsertValueInst>(&instruction)) return inserted(insert->getIndices());
  if (const auto* cast = dyn_cast<BitCastInst>(&instruction)) return repack(widener, *cast);
  if (isa<FreezeInst>(instruction)) return builder.CreateFreeze(operand(0));
  if (!isa<ExtractElementInst, InsertElementInst>(instruction)) return nullptr;
  const std::optional<unsigned> element = constant_element(instruction);
  if (!element) return nullptr;
  return isa<InsertElementInst>(instruction) ? inserted(*element) : builder.CreateExtractValue(operand(0), *element);
}

bool is_scalar(const Value* value) { return !value->getType()->isAggregateType() && !value->getType()->isVectorTy(); }

Value* widen_scalar(Widener& widener, const Instruction& instruction) {
  Builder& builder = widener.builder;
  if (instruction.isIntDivRem()) return divide(widener, instruction);
  // These take a scalar wherever one will do, so long as one operand is a vector.
  const bool takes_scalars = isa<GetElementPtrInst>(instruction);
  SmallVector<Value*> operands;
  for (const Value* operand : instruction.operands()) {
    operands.push_back(takes_scalars && widener.shapes[operand].is_uniform() ? widener.base(operand)
                                                                             : widener.vector(operand));
  }
  if (const auto* element = dyn_cast<GetElementPtrInst>(&instruction)) {
    return builder.CreateGEP(element->getSourceElementType(), operands.front(), ArrayRef(operands).drop_front());
  }
  Instruction* result = widener.copy(instruction, operands);
  result->mutateType(builder.widen(instruction.getType()));
  return result;
}

}  // namespace

Value* widen_arithmetic(Widener& widener, const Instruction& instruction) {
  Value* result = nullptr;
  if (const auto* call = dyn_cast<CallInst>(&instruction)) {
    result = widen_math(widener, *call);
  } else if (isa<SelectInst>(instruction) && is_scalar(instruction.getOperand(0))) {
    SmallVector<Value*, 3> operands;
    for (const Value* operand : instruction.operands()) operands.push_back(widener.vector(operand));
    result = widener.builder.blend(operands[0], operands[1], operands[2]);
  } else if (is_scalar(&instruction) && all_of(instruction.operands(), is_scalar)) {
    result = widen_scalar(widener, instruction);
  } else {
    result = widen_aggregate(widener, instruction);
  }
  return result != nullptr ? result : widener.lane_by_lane(instruction);
}

}  // namespace lockstep::detail::simd
