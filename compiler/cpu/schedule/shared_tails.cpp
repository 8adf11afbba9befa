#include "shared_tails.hpp"

#include "added_barriers.hpp"

namespace lockstep::detail::simd {
namespace {

// Against so many instructions, it costs little to keep the threads' values in their frames once more.
constexpr unsigned longest_copied_tail = 120;

// The instructions of the region that would begin with this block, counted up to the limit.
unsigned tail_length(const BasicBlock* start) {
  SetVector<const BasicBlock*> blocks;
  blocks.insert(start);
  unsigned length = 0;
  for (size_t i = 0; i < blocks.size() && length <= longest_copied_tail; ++i) {
    const auto barrier = find_if(*blocks[i], is_barrier);
    length += std::distance(blocks[i]->begin(), barrier);
    if (barrier == blocks[i]->end()) blocks.insert(succ_begin(blocks[i]), succ_end(blocks[i]));
  }
  return length;
}

// The joins that a barrier may have come before, on some way from their dominator, in reverse order.
SmallVector<BasicBlock*> meeting_blocks(const Structure& structure) {
  SmallVector<BasicBlock*> meetings;
  for (BasicBlock* block : reverse(structure.order())) {
    if (!block->hasNPredecessorsOrMore(2)) continue;
    const BasicBlock* dominator = structure.dominators()[block]->getIDom()->getBlock();
    SetVector<const BasicBlock*> between(pred_begin(block), pred_end(block));
    for (size_t i = 0; i < between.size(); ++i) {
      if (between[i] == dominator) continue;
      if (any_of(*between[i], is_barrier)) {
        meetings.push_back(block);
        break;
      }
      between.insert(pred_begin(between[i]), pred_end(between[i]));
    }
  }
  return meetings;
}

// The blocks that follow a yield with no barrier between. The thread that it waits for may have to pass them first.
Blocks near_waits(const Function& thread) {
  SetVector<const BasicBlock*> blocks;
  for (const Instruction& step : instructions(thread)) {
    if (primitive_of(step) == Primitive::yield) blocks.insert(step.getParent());
  }
  const size_t waits = blocks.size();
  for (size_t i = 0; i < blocks.size(); ++i) {
    if (i < waits || none_of(*blocks[i], is_barrier)) blocks.insert(succ_begin(blocks[i]), succ_end(blocks[i]));
  }
  return {blocks.begin(), blocks.end()};
}

}  // namespace

void cut_before_shared_tails(Function& thread) {
  const SmallVector<Instruction*> steps = instructions_of(thread);
  const auto* model = find_if(steps, [](const Instruction* step) { return is_barrier(*step); });
  if (model == steps.end()) return;
  // A thread that waits and then returns would keep the others at an added barrier, and might be waiting for them.
  const Blocks past_all = blocks_that_cannot_reach(thread, is_barrier);
  const auto waits_past_all = [&](const Instruction* step) {
    return primitive_of(*step) == Primitive::yield && past_all.contains(step->getParent());
  };
  if (any_of(steps, waits_past_all)) return;
  const Structure structure(thread);
  const Blocks unsafe = near_waits(thread);
  SmallVector<Instruction*> added;
  for (BasicBlock* block : meeting_blocks(structure)) {
    if (unsafe.contains(block) || tail_length(block) <= longest_copied_tail) continue;
    added.push_back(add_barrier(**model, *block->getFirstInsertionPt()));
  }
  if (added.empty()) return;
  const Shapes shapes(structure, {32, 1, Fit::padded});
  const auto is_for_some = [&](const Instruction* step) {
    return is_barrier(*step) && !is_for_all(step->getParent(), shapes);
  };
  const bool may_mix = any_of(steps, is_for_some);
  for (Instruction* barrier : added) {
    if (may_mix || is_for_some(barrier)) barrier->eraseFromParent();
  }
}

}  // namespace lockstep::detail::simd
