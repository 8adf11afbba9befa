#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

#include "../widen/target.hpp"
#include "passes.hpp"

namespace lockstep::detail::simd {
namespace {

bool is_mask(const Value* value) { return value->getType()->isVectorTy() && value->getType()->isIntOrIntVectorTy(1); }

// Makes a mask from masks, in a way that works on wide lanes too.
bool combines_masks(const Instruction& instruction) {
  return is_mask(&instruction) &&
         (instruction.isBitwiseLogicOp() ||
          isa<PHINode, SelectInst, FreezeInst, ShuffleVectorInst, InsertElementInst>(instruction));
}

class MaskWidener {
 public:
  explicit MaskWidener(Function& function)
      : function_(function), builder_(function.getContext()), native_lanes_(Target(function).vector_bytes() / 4) {}

  void run() {
    SmallVector<Instruction*> original;
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function_))
      append_range(original, make_pointer_range(*block));
    for (Instruction* instruction : original) {
      builder_.SetInsertPoint(instruction);
      if (combines_masks(*instruction)) {
        wide_[instruction] = combine(*instruction);
        continue;
      }
      consume(*instruction);
      if (!is_mask(instruction)) continue;
      builder_.SetInsertPoint(instruction->getNextNode());
      wide_[instruction] = produce(*instruction);
    }
    for (Instruction* instruction : original) {
      if (auto* phi = dyn_cast<PHINode>(instruction); phi != nullptr && is_mask(phi)) {
        for (const auto& [value, from] : zip(phi->incoming_values(), phi->blocks()))
          cast<PHINode>(wide_[phi])->addIncoming(wide(value), from);
      }
    }
    SmallVector<WeakTrackingVH> unused(original.begin(), original.end());
    for (const auto& [narrow, value] : wide_) unused.emplace_back(value);
    for (Instruction* instruction : original) {
      if (!combines_masks(*instruction)) continue;
      instruction->replaceAllUsesWith(PoisonValue::get(instruction->getType()));
      instruction->eraseFromParent();
    }
    erase_if(unused, [](const Value* value) { return !isa_and_nonnull<Instruction>(value) || isa<Constant>(value); });
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(unused);
  }

 private:
  static unsigned lanes_of(const Value* vector) { return cast<FixedVectorType>(vector->getType())->getNumElements(); }
  static Type* wide_type(const Value* mask) { return mask->getType()->getWithNewBitWidth(32); }

  Value* wide(Value* mask) {
    if (isa<UndefValue>(mask)) return PoisonValue::get(wide_type(mask));
    if (Value* known = wide_.lookup(mask)) return known;
    return builder_.CreateSExt(mask, wide_type(mask));
  }

  Value* combine(Instruction& instruction) {
    using namespace PatternMatch;
    const auto operand = [&](unsigned index) { return wide(instruction.getOperand(index)); };
    if (isa<PHINode>(instruction)) return builder_.CreatePHI(wide_type(&instruction), instruction.getNumOperands());
    if (isa<FreezeInst>(instruction)) return operand(0);
    if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) {
      return builder_.CreateShuffleVector(operand(0), operand(1), shuffle->getShuffleMask());
    }
    if (isa<InsertElementInst>(instruction))
      return builder_.CreateInsertElement(operand(0), operand(1), instruction.getOperand(2));
    if (instruction.isBitwiseLogicOp())
      return builder_.CreateBinOp(cast<BinaryOperator>(instruction).getOpcode(), operand(0), operand(1));
    Value* condition = instruction.getOperand(0);
    if (is_mask(condition) && match(instruction.getOperand(2), m_Zero()))
      return builder_.CreateAnd(operand(0), operand(1));
    if (is_mask(condition) && match(instruction.getOperand(1), m_AllOnes()))
      return builder_.CreateOr(operand(0), operand(2));
    return builder_.CreateSelect(is_mask(condition) ? narrow(condition) : condition, operand(1), operand(2));
  }

  Value* produce(Instruction& instruction) {
    if (!isa<BitCastInst>(instruction) || !instruction.getOperand(0)->getType()->isIntegerTy() ||
        lanes_of(&instruction) > 32) {
      return builder_.CreateSExt(&instruction, wide_type(&instruction));
    }
    SmallVector<Constant*> own_bits;
    for (unsigned lane = 0; lane < lanes_of(&instruction); ++lane) own_bits.push_back(builder_.getInt32(1U << lane));
    Value* own = ConstantVector::get(own_bits);
    Value* all = builder_.CreateVectorSplat(own_bits.size(),
                                            builder_.CreateZExt(instruction.getOperand(0), builder_.getInt32Ty()));
    return builder_.CreateSExt(builder_.CreateICmpEQ(builder_.CreateAnd(all, own), own), own->getType());
  }

  // The code generator sees through this only in the same block.
  Value* narrow(Value* mask) {
    const auto* comparison = dyn_cast<CmpInst>(mask);
    if (comparison != nullptr && comparison->getParent() == builder_.GetInsertBlock() && comparison->hasNUses(2))
      return mask;
    return builder_.CreateIsNeg(wide(mask));
  }

  Value* piece(Value* lanes, unsigned first) {
    return builder_.CreateShuffleVector(lanes, createSequentialMask(first, native_lanes_, 0));
  }
  Value* signs(Value* native) {
    return builder_.CreateBitCast(builder_.CreateIsNeg(native), builder_.getIntNTy(native_lanes_));
  }

  // Tests for none and for all need only one register's signs.
  void to_bits(BitCastInst& cast) {
    using namespace PatternMatch;
    Value* lanes = wide(cast.getOperand(0));
    const auto folded = [&](Instruction::BinaryOps operation) {
      Value* all = piece(lanes, 0);
      for (unsigned first = native_lanes_; first < lanes_of(lanes); first += native_lanes_)
        all = builder_.CreateBinOp(operation, all, piece(lanes, first));
      return signs(all);
    };
    for (User* user : make_early_inc_range(cast.users())) {
      auto* test = dyn_cast<ICmpInst>(user);
      if (test == nullptr || !test->isEquality()) continue;
      const bool for_none = match(test->getOperand(1), m_Zero());
      if (!for_none && !match(test->getOperand(1), m_AllOnes())) continue;
      builder_.SetInsertPoint(test);
      Value* bits = folded(for_none ? Instruction::Or : Instruction::And);
      test->setOperand(0, bits);
      test->setOperand(1, ConstantInt::getSigned(bits->getType(), for_none ? 0 : -1));
    }
    builder_.SetInsertPoint(&cast);
    Value* bits = Constant::getNullValue(cast.getType());
    for (unsigned first = 0; first < lanes_of(lanes) && !cast.use_empty(); first += native_lanes_) {
      bits = builder_.CreateOr(
          builder_.CreateShl(builder_.CreateZExt(signs(piece(lanes, first)), cast.getType()), first), bits);
    }
    cast.replaceAllUsesWith(bits);
  }

  void consume(Instruction& instruction) {
    for (Use& operand : instruction.operands()) {
      if (!is_mask(operand) || isa<Constant>(operand)) continue;
      if (isa<BitCastInst>(instruction) && instruction.getType()->isIntegerTy() &&
          lanes_of(operand) % native_lanes_ == 0) {
        to_bits(cast<BitCastInst>(instruction));
      } else if (isa<SExtInst, ZExtInst>(instruction)) {
        Value* ones = builder_.CreateSExtOrTrunc(wide(operand), instruction.getType());
        instruction.replaceAllUsesWith(isa<SExtInst>(instruction) ? ones : builder_.CreateNeg(ones));
      } else {
        operand.set(narrow(operand));
      }
    }
  }

  Function& function_;
  IRBuilder<> builder_;
  unsigned native_lanes_;
  DenseMap<Value*, Value*> wide_;
};

}  // namespace

void widen_masks(Function& function) {
  if (Target(function).kind != Target::Kind::avx512) MaskWidener(function).run();
}

}  // namespace lockstep::detail::simd
