#include "builder.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace lockstep::detail::simd {

SmallVector<Type*> members_of(Type* type) {
  if (auto* vector = dyn_cast<FixedVectorType>(type)) {
    return SmallVector<Type*>(vector->getNumElements(), vector->getElementType());
  }
  if (type->isArrayTy()) return SmallVector<Type*>(type->getArrayNumElements(), type->getArrayElementType());
  return SmallVector<Type*>(type->isStructTy() ? type->subtypes() : ArrayRef<Type*>());
}

Builder::Builder(Function& function, Layout thread_layout)
    : IRBuilder<>(BasicBlock::Create(function.getContext(), "entry", &function)),
      layout(thread_layout),
      target(function),
      function_(function) {
  target.tune(function);
}

Type* Builder::widen(Type* type) {
  if (!type->isAggregateType() && !type->isVectorTy()) return FixedVectorType::get(type, lanes());
  SmallVector<Type*> members = members_of(type);
  for (Type*& member : members) member = widen(member);
  return StructType::get(getContext(), members);
}

Value* Builder::splat(Value* scalar) {
  Type* type = scalar->getType();
  if (!type->isAggregateType() && !type->isVectorTy()) return CreateVectorSplat(lanes(), scalar);
  Value* result = PoisonValue::get(widen(type));
  for (unsigned i = 0; i < result->getType()->getStructNumElements(); ++i) {
    result = CreateInsertValue(
        result, splat(type->isVectorTy() ? CreateExtractElement(scalar, i) : CreateExtractValue(scalar, i)), i);
  }
  return result;
}

Value* Builder::blend(Value* mask, Value* chosen, Value* otherwise) {
  if (!chosen->getType()->isStructTy()) return CreateSelect(mask, chosen, otherwise);
  for (unsigned i = 0; i < chosen->getType()->getStructNumElements(); ++i) {
    chosen = CreateInsertValue(chosen, blend(mask, CreateExtractValue(chosen, i), CreateExtractValue(otherwise, i)), i);
  }
  return chosen;
}

Constant* Builder::steps(Type* element, int64_t stride) {
  SmallVector<Constant*, 64> values;
  for (unsigned lane = 0; lane < lanes(); ++lane) {
    values.push_back(getInt(APInt(64, stride * (lane % layout.row_lanes)).sextOrTrunc(element->getIntegerBitWidth())));
  }
  return ConstantVector::get(values);
}

Value* Builder::slice(Value* vector, unsigned first, unsigned count) {
  if (count == cast<FixedVectorType>(vector->getType())->getNumElements()) return vector;
  return CreateShuffleVector(vector, createSequentialMask(first, count, 0));
}

Value* Builder::concatenate(ArrayRef<Value*> vectors) {
  return vectors.size() == 1 ? vectors.front() : concatenateVectors(*this, vectors);
}

Value* Builder::bits(Value* mask) {
  const unsigned count = cast<FixedVectorType>(mask->getType())->getNumElements();
  const auto* constant = dyn_cast<Constant>(mask);
  if (constant != nullptr && constant->isAllOnesValue()) return getInt(APInt::getAllOnes(count));
  return CreateBitCast(mask, getIntNTy(count));
}

Value* Builder::mask_of(Value* bits) { return CreateBitCast(bits, widen(getInt1Ty())); }

Value* Builder::first_lane(Value* mask) {
  return CreateZExtOrTrunc(CreateBinaryIntrinsic(Intrinsic::cttz, bits(mask), getTrue()), getInt32Ty());
}

Value* Builder::last_lane(Value* mask) {
  Value* set = bits(mask);
  return CreateSub(getInt32(set->getType()->getIntegerBitWidth() - 1),
                   CreateZExtOrTrunc(CreateBinaryIntrinsic(Intrinsic::ctlz, set, getTrue()), getInt32Ty()));
}

AllocaInst* Builder::stack_slot(Type* type) {
  BasicBlock& entry = function_.getEntryBlock();
  AllocaInst* slot = IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
  slot->setAlignment(std::min(slot->getAlign(), Align(64)));
  return slot;
}

AllocaInst* Builder::variable(Type* type) { return variables_.emplace_back(stack_slot(type)); }

void Builder::promote_variables() {
  EliminateUnreachableBlocks(function_);
  DominatorTree dominators(function_);
  PromoteMemToReg(variables_, dominators);
  variables_.clear();
}

void Builder::enter(BasicBlock* block) {
  CreateBr(block);
  block->moveAfter(GetInsertBlock());
  SetInsertPoint(block);
}

void Builder::jump(BasicBlock* block) {
  CreateBr(block);
  SetInsertPoint(new_block("never"));
}

void Builder::when(Value* condition, function_ref<void()> then, function_ref<void()> otherwise, Odds odds) {
  if (const auto* known = dyn_cast<ConstantInt>(condition)) {
    if (known->isOne()) return then();
    return otherwise ? otherwise() : void();
  }
  BasicBlock* yes = new_block();
  BasicBlock* no = otherwise ? new_block() : nullptr;
  BasicBlock* after = new_block();
  // Mild enough that the rare side is still laid out and allocated with care: a guard may fail every time.
  constexpr unsigned common = 30;
  MDNode* weights = odds == Odds::even ? nullptr
                                       : MDBuilder(getContext())
                                             .createBranchWeights(odds == Odds::likely ? common : 1,
                                                                  odds == Odds::likely ? 1 : common);
  CreateCondBr(condition, yes, otherwise ? no : after, weights);
  SetInsertPoint(yes);
  then();
  if (otherwise) {
    CreateBr(after);
    SetInsertPoint(no);
    otherwise();
  }
  enter(after);
}

Value* Builder::choose(Value* condition, function_ref<Value*()> then, function_ref<Value*()> otherwise, Odds odds) {
  AllocaInst* result = nullptr;
  const auto keep = [&](Value* value) {
    if (value == nullptr) return;
    if (result == nullptr) result = variable(value->getType());
    CreateStore(value, result);
  };
  when(condition, [&] { keep(then()); }, [&] { keep(otherwise()); }, odds);
  return result != nullptr ? read(result) : nullptr;
}

}  // namespace lockstep::detail::simd
