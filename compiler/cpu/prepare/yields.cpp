// Finds the places where a thread must let the others run.
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "passes.hpp"

namespace lockstep::detail::simd {
namespace {

void yield_before(Instruction& place) {
  IRBuilder<> builder(&place);
  builder.CreateCall(declare(*place.getModule(), Primitive::yield, FunctionType::get(builder.getVoidTy(), false)));
}

// Looks through what changes a value's type and not its bits.
const Value* bits_of(const Value* value) {
  while (isa<BitCastInst, FreezeInst>(value)) value = cast<Instruction>(value)->getOperand(0);
  return value;
}

bool is_part(const Value* value, const AtomicCmpXchgInst& swap, unsigned part) {
  const auto* extract = dyn_cast<ExtractValueInst>(bits_of(value));
  return extract != nullptr && extract->getAggregateOperand() == &swap && extract->getIndices()[0] == part;
}

// atomicCAS gives the expected value if it succeeds, which is then the old one too.
bool is_old_value(const Value* value, const AtomicCmpXchgInst& swap) {
  const auto* choice = dyn_cast<SelectInst>(bits_of(value));
  return is_part(value, swap, 0) ||
         (choice != nullptr && is_part(choice->getCondition(), swap, 1) && is_part(choice->getFalseValue(), swap, 0));
}

// do { assumed = old; old = atomicCAS(address, assumed, ...); } while (assumed != old);
// It repeats only when another thread has succeeded, so it waits for nobody.
bool is_retried_swap(const Instruction& instruction, const Loop& loop) {
  const auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction);
  if (swap == nullptr) return false;
  const auto* assumed = dyn_cast<PHINode>(bits_of(swap->getCompareOperand()));
  if (assumed == nullptr || assumed->getParent() != loop.getHeader() ||
      !is_old_value(assumed->getIncomingValueForBlock(loop.getLoopLatch()), *swap)) {
    return false;
  }
  SmallVector<BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  return any_of(exiting, [&](const BasicBlock* block) {
    const auto* branch = dyn_cast<BranchInst>(block->getTerminator());
    if (branch == nullptr) return false;
    if (is_part(branch->getCondition(), *swap, 1)) return true;
    const auto* test = dyn_cast<CmpInst>(branch->getCondition());
    const auto compares = [&](unsigned side) {
      return bits_of(test->getOperand(side)) == assumed && is_old_value(test->getOperand(1 - side), *swap);
    };
    return test != nullptr && test->isEquality() && (compares(0) || compares(1));
  });
}

// A counter that hands out work, as in `while ((job = atomicAdd(&next, 1)) < jobs)`, only ever moves on. One whose
// value is merely tested may be a lock.
bool hands_out_work(const Instruction& instruction) {
  const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
  const auto* step = update != nullptr ? dyn_cast<ConstantInt>(update->getValOperand()) : nullptr;
  return step != nullptr && update->getOperation() == AtomicRMWInst::Add && step->getValue().isStrictlyPositive() &&
         any_of(update->users(), [](const User* user) { return !isa<CmpInst>(user); });
}

bool watches_memory(const Instruction& instruction, const Loop& loop) {
  if (const auto* call = dyn_cast<CallBase>(&instruction)) return is_for_one_lane(call->getCalledFunction());
  return (instruction.isAtomic() || instruction.isVolatile()) && !instruction.getType()->isVoidTy() &&
         !is_retried_swap(instruction, loop) && !hands_out_work(instruction);
}

// Finds out whether what a loop sees of other threads' writes can decide when it ends.
class SpinTest {
 public:
  SpinTest(const Loop& loop, const DominatorTree& dominators) : loop_(loop), dominators_(dominators) {
    for (const BasicBlock* block : loop.blocks()) append_range(body_, make_pointer_range(*block));
  }

  bool may_spin() {
    // Everyone gets a turn at a barrier, or at the yield that __nanosleep is.
    const auto gives_turns = [&](const Instruction* step) {
      return (primitive_of(*step) == Primitive::barrier || primitive_of(*step) == Primitive::yield) &&
             dominators_.dominates(step->getParent(), loop_.getLoopLatch());
    };
    if (any_of(body_, gives_turns)) return false;
    // After a fence, a plain load looks at memory anew.
    const bool has_fence = any_of(body_, [](const Instruction* step) { return isa<FenceInst>(step); });
    for (const Instruction* step : body_) {
      if (watches_memory(*step, loop_) || (has_fence && isa<LoadInst>(step))) affected_.insert(step);
    }
    for (size_t i = 0; i < affected_.size(); ++i) {
      const Instruction* step = affected_[i];
      if (step->isTerminator() && loop_.isLoopExiting(step->getParent())) return true;
      for (const Instruction* other : body_) {
        if (affects(*step, *other)) affected_.insert(other);
      }
    }
    return false;
  }

 private:
  bool affects(const Instruction& cause, const Instruction& other) const {
    if (is_contained(other.operands(), &cause)) return true;
    if (isa<StoreInst>(cause) && isa<LoadInst>(other)) {
      return getUnderlyingObject(getLoadStorePointerOperand(&cause)) ==
             getUnderlyingObject(getLoadStorePointerOperand(&other));
    }
    // A branch decides which of the blocks below it run, and which value each of their phis takes.
    const BasicBlock* block = other.getParent();
    return cause.isTerminator() && cause.getNumSuccessors() > 1 &&
           dominators_.properlyDominates(cause.getParent(), block) &&
           (isa<PHINode>(other) ||
            (isa<StoreInst, BranchInst>(other) && !dominators_.dominates(block, loop_.getLoopLatch())));
  }

  const Loop& loop_;
  const DominatorTree& dominators_;
  SmallVector<const Instruction*> body_;
  SetVector<const Instruction*> affected_;
};

}  // namespace

void yield_in_spin_loops(Function& function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  for (Instruction* step : instructions_of(function)) {
    if (primitive_of(*step) == Primitive::yield && loops.getLoopFor(step->getParent()) == nullptr)
      step->eraseFromParent();
  }
  SmallVector<std::pair<BasicBlock*, BasicBlock*>> back_edges;
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    if (SpinTest(*loop, dominators).may_spin()) back_edges.emplace_back(loop->getLoopLatch(), loop->getHeader());
  }
  for (const auto& [latch, header] : back_edges) {
    yield_before(*SplitBlockPredecessors(header, {latch}, ".again")->getTerminator());
  }
}

void yield_at_volatile_accesses(Function& function) {
  for (Instruction* instruction : instructions_of(function)) {
    const Value* address = getLoadStorePointerOperand(instruction);
    if (address == nullptr || !instruction->isVolatile() || isa<AllocaInst>(getUnderlyingObject(address))) continue;
    yield_before(*instruction);
  }
}

}  // namespace lockstep::detail::simd
