// Lets fibers tell which lanes are active as a wavefront in lock step would. Each place that asks gets a rank, and the
// engine answers the lowest first, so lanes that have skipped a branch or left a loop wait for the others.
#include "passes.hpp"

namespace lockstep::detail::simd {
namespace {

// A post-order. Backwards, it has each block after its predecessors, and a loop's exits after the whole loop.
void list_backwards(BasicBlock* block, const LoopInfo& loops, SmallPtrSetImpl<BasicBlock*>& seen,
                    SmallVectorImpl<BasicBlock*>& order) {
  if (!seen.insert(block).second) return;
  SmallVector<BasicBlock*> later;
  if (loops.isLoopHeader(block)) loops.getLoopFor(block)->getExitBlocks(later);
  append_range(later, successors(block));
  for (BasicBlock* next : later) list_backwards(next, loops, seen, order);
  order.push_back(block);
}

bool asks(const Instruction& step) { return primitive_of(step) == Primitive::active_lanes; }

bool is_meeting_place(const Instruction& step) { return asks(step) || is_volatile_access(step); }

// Without a meeting there, some lanes would begin the next trip while others are still in this one.
bool ends_a_trip(const Instruction& step, const LoopInfo& loops) {
  return step.isTerminator() && any_of(successors(step.getParent()), [&](const BasicBlock* next) {
           const Loop* loop = loops.getLoopFor(next);
           return loops.isLoopHeader(next) && loop->contains(&step) &&
                  any_of(loop->blocks(), [](const BasicBlock* block) { return any_of(*block, is_meeting_place); });
         });
}

}  // namespace

bool rank_meeting_places(Function& function) {
  if (none_of(instructions(function), asks)) return false;
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  SmallPtrSet<BasicBlock*, 32> seen;
  SmallVector<BasicBlock*> order;
  list_backwards(&function.getEntryBlock(), loops, seen, order);

  SmallVector<Instruction*> places;
  for (BasicBlock* block : reverse(order)) {
    for (Instruction& step : *block) {
      if (is_meeting_place(step) || ends_a_trip(step, loops)) places.push_back(&step);
    }
  }
  IRBuilder<> builder(function.getContext());
  const FunctionCallee meet =
      function.getParent()->getOrInsertFunction("lockstep_active_lanes_at", builder.getInt64Ty(), builder.getInt64Ty());
  uint64_t rank = 0;
  for (Instruction* place : places) {
    builder.SetInsertPoint(place);
    Value* lanes = builder.CreateCall(meet, builder.getInt64(rank++));
    if (!asks(*place)) continue;
    place->replaceAllUsesWith(lanes);
    place->eraseFromParent();
  }
  return true;
}

}  // namespace lockstep::detail::simd
