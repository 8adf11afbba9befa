// Finds the places where a thread must let the others run.
#include <llvm/IR/PatternMatch.h>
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
    Value* negated = nullptr;
    const bool is_negated = PatternMatch::match(branch->getCondition(), m_Not(PatternMatch::m_Value(negated)));
    const Value* condition = is_negated ? negated : branch->getCondition();
    const bool leaves_if_true = loop.contains(branch->getSuccessor(0)) == is_negated;
    if (is_part(condition, *swap, 1)) return leaves_if_true;
    const auto* test = dyn_cast<CmpInst>(condition);
    const auto compares = [&](unsigned side) {
      return bits_of(test->getOperand(side)) == assumed && is_old_value(test->getOperand(1 - side), *swap);
    };
    return test != nullptr && test->isEquality() && test->isTrueWhenEqual() == leaves_if_true &&
           (compares(0) || compares(1));
  });
}

bool counts_up(const Value* value) {
  const auto* update = dyn_cast<AtomicRMWInst>(value);
  const auto* step = update != nullptr ? dyn_cast<ConstantInt>(update->getValOperand()) : nullptr;
  return step != nullptr && update->getOperation() == AtomicRMWInst::Add && step->getValue().isStrictlyPositive();
}

// Whether each trip takes the value from one counter, which it moves on.
bool is_next_job(const Value* value, const Loop& loop, const DominatorTree& dominators) {
  while (isa<ZExtInst, SExtInst>(value)) value = cast<Instruction>(value)->getOperand(0);
  const auto* carried = dyn_cast<PHINode>(value);
  if (carried != nullptr && carried->getParent() == loop.getHeader()) {
    value = carried->getIncomingValueForBlock(loop.getLoopLatch());
  }
  if (!counts_up(value)) return false;
  const auto* update = cast<AtomicRMWInst>(value);
  return loop.contains(update) && loop.isLoopInvariant(update->getPointerOperand()) &&
         dominators.dominates(update->getParent(), loop.getLoopLatch());
}

// A comparison that each trip makes, and that may end the loop.
struct ExitTest {
  const ICmpInst* comparison;
  CmpInst::Predicate stays;
};

SmallVector<ExitTest> exit_tests(const Loop& loop, const DominatorTree& dominators) {
  SmallVector<ExitTest> tests;
  for (const BasicBlock* block : loop.blocks()) {
    const auto* branch = dyn_cast<BranchInst>(block->getTerminator());
    if (branch == nullptr || !loop.isLoopExiting(block) || !dominators.dominates(block, loop.getLoopLatch())) continue;
    if (const auto* test = dyn_cast<ICmpInst>(branch->getCondition()))
      tests.push_back(
          {test, loop.contains(branch->getSuccessor(0)) ? test->getPredicate() : test->getInversePredicate()});
  }
  return tests;
}

// while ((job = atomicAdd(&next, 1)) < jobs) ends even if no other thread runs, unless it winds the counter back
// itself.
bool runs_out_of_work(const Loop& loop, const DominatorTree& dominators) {
  const auto may_wind_back = [](const Instruction& step) {
    return (step.isAtomic() || step.isVolatile()) && !isa<LoadInst, FenceInst>(step) && !counts_up(&step);
  };
  if (any_of(loop.blocks(), [&](const BasicBlock* block) { return any_of(*block, may_wind_back); })) return false;
  return any_of(exit_tests(loop, dominators), [&](const ExitTest& test) {
    const unsigned lesser = ICmpInst::isLT(test.stays) || ICmpInst::isLE(test.stays) ? 0 : 1;
    return !test.comparison->isEquality() && is_next_job(test.comparison->getOperand(lesser), loop, dominators) &&
           loop.isLoopInvariant(test.comparison->getOperand(1 - lesser));
  });
}

// Whether each trip tests a counter of the loop's own against a bound.
bool counts_trips(const Loop& loop, const DominatorTree& dominators) {
  const auto is_counter = [&](const Value* value) {
    while (isa<CastInst>(value)) value = cast<Instruction>(value)->getOperand(0);
    return any_of(loop.getHeader()->phis(), [&](const PHINode& counter) {
      const auto* next = dyn_cast<BinaryOperator>(counter.getIncomingValueForBlock(loop.getLoopLatch()));
      return next != nullptr && is_contained(next->operands(), &counter) && (value == &counter || value == next);
    });
  };
  return any_of(exit_tests(loop, dominators),
                [&](const ExitTest& test) { return any_of(test.comparison->operand_values(), is_counter); });
}

// Null if the instruction is no access.
const Value* object_of(const Instruction& access) {
  if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(access)) return nullptr;
  return getUnderlyingObject(access.getOperand(isa<StoreInst>(access) ? 1 : 0));
}

bool is_in_shared_memory(const Instruction& access) {
  const Value* object = object_of(access);
  if (object == nullptr) return false;
  const auto* variable = dyn_cast<GlobalVariable>(object);
  return (variable != nullptr && variable->isThreadLocal()) || is_local(object);
}

bool watches_memory(const Instruction& instruction, const Loop& loop) {
  if (const auto* call = dyn_cast<CallBase>(&instruction)) return is_for_one_lane(call->getCalledFunction());
  return (instruction.isAtomic() || instruction.isVolatile()) && !instruction.getType()->isVoidTy() &&
         !is_retried_swap(instruction, loop);
}

// Finds out whether what a loop sees of other threads' writes can decide when it ends.
class SpinTest {
 public:
  SpinTest(const Loop& loop, const DominatorTree& dominators) : loop_(loop), dominators_(dominators) {
    for (const BasicBlock* block : loop.blocks()) append_range(body_, make_pointer_range(*block));
  }

  bool may_spin() {
    const auto always_passes = [&](Primitive primitive) {
      return any_of(body_, [&](const Instruction* step) {
        return primitive_of(*step) == primitive && dominators_.dominates(step->getParent(), loop_.getLoopLatch());
      });
    };
    // __nanosleep is a yield.
    if (always_passes(Primitive::yield) || runs_out_of_work(loop_, dominators_)) return false;
    // At a barrier the block's own threads get their turns, but no other block does.
    const bool has_barrier = always_passes(Primitive::barrier);
    // After a fence, a plain load looks at memory anew. So it does after __syncwarp, which many counted loops have too.
    const bool is_counted = counts_trips(loop_, dominators_);
    const bool has_fence = any_of(body_, [&](const Instruction* step) {
      const auto* call = dyn_cast<CallBase>(step);
      return isa<FenceInst>(step) || (!is_counted && (primitive_of(*step) == Primitive::synchronize ||
                                                      (call != nullptr && call->isInlineAsm())));
    });
    for (const Instruction* step : body_) {
      const bool watches = watches_memory(*step, loop_) || (has_fence && isa<LoadInst>(step));
      if (watches && !(has_barrier && is_in_shared_memory(*step))) affected_.insert(step);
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
    if (cause.mayWriteToMemory() && !other.getType()->isVoidTy() && object_of(cause) != nullptr &&
        object_of(cause) == object_of(other))
      return true;
    // A branch decides which of the blocks below it run, and which value each of their phis takes.
    const BasicBlock* block = other.getParent();
    return cause.isTerminator() && cause.getNumSuccessors() > 1 &&
           dominators_.properlyDominates(cause.getParent(), block) &&
           (isa<PHINode>(other) || (isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst, BranchInst>(other) &&
                                    !dominators_.dominates(block, loop_.getLoopLatch())));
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

}  // namespace lockstep::detail::simd
