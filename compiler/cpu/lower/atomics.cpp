#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "lower.hpp"

namespace lockstep::detail::lower {
namespace {

// Only a subnormal makes it ask the runtime which memory this is.
Value* add_floats(IRBuilder<>& builder, Value* address, Value* old, Value* operand) {
  BasicBlock* before = builder.GetInsertBlock();
  Function& function = *before->getParent();
  BasicBlock* small = BasicBlock::Create(builder.getContext(), "", &function);
  BasicBlock* after = BasicBlock::Create(builder.getContext(), "", &function, before->getNextNode());
  Value* plain = builder.CreateFAdd(old, operand);
  const auto is_subnormal = [&](Value* real) { return builder.createIsFPClass(real, fcSubnormal); };
  builder.CreateCondBr(builder.CreateOr({is_subnormal(old), is_subnormal(operand), is_subnormal(plain)}), small, after,
                       MDBuilder(builder.getContext()).createUnlikelyBranchWeights());
  builder.SetInsertPoint(small);
  Type* real = builder.getFloatTy();
  Value* flushed = builder.CreateCall(
      function.getParent()->getOrInsertFunction("lockstep_add_subnormals", real, builder.getPtrTy(), real, real),
      {address, old, operand});
  builder.CreateBr(after);
  builder.SetInsertPoint(after);
  PHINode* sum = builder.CreatePHI(real, 2);
  sum->addIncoming(plain, before);
  sum->addIncoming(flushed, small);
  return sum;
}

bool adds_floats(const AtomicRMWInst& update) {
  return update.getOperation() == AtomicRMWInst::FAdd && update.getType()->isFloatTy();
}

// Makes the loop that a CPU needs anyway.
void expand(AtomicRMWInst& update) {
  Value *address = update.getPointerOperand(), *operand = update.getValOperand();
  BasicBlock* before = update.getParent();
  BasicBlock* after = before->splitBasicBlock(&update);
  BasicBlock* again = BasicBlock::Create(update.getContext(), "", before->getParent(), after);
  before->getTerminator()->setSuccessor(0, again);

  IRBuilder<> builder(before->getTerminator());
  builder.SetCurrentDebugLocation(update.getDebugLoc());
  Type* word = builder.getIntNTy(update.getType()->getPrimitiveSizeInBits());
  LoadInst* first = builder.CreateAlignedLoad(word, address, update.getAlign());
  first->setAtomic(AtomicOrdering::Monotonic);
  builder.SetInsertPoint(again);
  PHINode* seen = builder.CreatePHI(word, 2);
  Value* old = builder.CreateBitCast(seen, update.getType());
  Value* next = adds_floats(update) ? add_floats(builder, address, old, operand)
                                    : buildAtomicRMWValue(update.getOperation(), builder, old, operand);
  Value* outcome = builder.CreateAtomicCmpXchg(address, seen, builder.CreateBitCast(next, word), update.getAlign(),
                                               update.getOrdering(), AtomicOrdering::Monotonic);
  seen->addIncoming(first, before);
  seen->addIncoming(builder.CreateExtractValue(outcome, 0), builder.GetInsertBlock());
  builder.CreateCondBr(builder.CreateExtractValue(outcome, 1), after, again);
  replace(update, old);
}

}  // namespace

void expand_atomics(Function& function, const Options& options) {
  for (AtomicRMWInst* update : instructions_of<AtomicRMWInst>(function)) {
    const bool is_instrumented = update->getOperation() <= AtomicRMWInst::Xor;
    if (adds_floats(*update) || (options.checks && !is_instrumented)) expand(*update);
  }
}

}  // namespace lockstep::detail::lower
