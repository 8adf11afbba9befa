#include "hazards.hpp"

namespace lockstep::detail::simd {
namespace {

// All lanes make the same call of a warp function.
bool may_meet_another(const Instruction& instruction) {
  return waits_for_lanes(instruction) && primitive_of(instruction) != Primitive::warp_function;
}

// The lanes that the operations on one side of a branch may name.
uint64_t lanes_named_below(const BasicBlock* side, const Structure& structure) {
  if (side->getSinglePredecessor() == nullptr || structure.is_join(side)) return 0;
  SmallVector<BasicBlock*> blocks;
  structure.dominators().getDescendants(const_cast<BasicBlock*>(side), blocks);
  uint64_t named = 0;
  for (const BasicBlock* block : blocks) {
    for (const Instruction& instruction : make_filter_range(*block, may_meet_another)) {
      const auto* mask = dyn_cast<ConstantInt>(instruction.getOperand(0));
      named |= mask != nullptr ? mask->getZExtValue() : ~uint64_t{0};
    }
  }
  return named;
}

// A constant mask goes on naming the lanes that have left the loop, and those may be at a later operation.
bool may_meet_outside(const Loop& loop, const Blocks& past_all) {
  SmallVector<BasicBlock*> exits;
  loop.getExitBlocks(exits);
  const auto names_fixed_lanes = [](const Instruction& step) {
    return may_meet_another(step) && isa<Constant>(step.getOperand(0));
  };
  return any_of(exits, [&](const BasicBlock* exit) { return !past_all.contains(exit); }) &&
         any_of(loop.blocks(), [&](const BasicBlock* block) { return any_of(*block, names_fixed_lanes); });
}

}  // namespace

std::optional<std::string> find_split_warp_operation(const Shapes& shapes) {
  const Structure& structure = shapes.structure();
  const Blocks past_all = blocks_that_cannot_reach(structure.function(), may_meet_another);
  for (const BasicBlock* block : structure.order()) {
    const auto* branch = dyn_cast<BranchInst>(block->getTerminator());
    if (branch == nullptr || branch->isUnconditional() || shapes[branch->getCondition()].is_uniform()) continue;
    const auto named = [&](unsigned side) { return lanes_named_below(branch->getSuccessor(side), structure); };
    // The whole warp, named on one side, takes in the lanes that skip it and come to a later operation.
    const auto reaches_over = [&](unsigned side) {
      return named(side) == UINT32_MAX && !past_all.contains(branch->getSuccessor(1 - side));
    };
    if ((named(0) & named(1)) != 0 || reaches_over(0) || reaches_over(1)) {
      return "both sides of a divergent branch lead to warp operations, which may be meant to meet";
    }
  }
  for (const Loop* loop : structure.loops().getLoopsInPreorder()) {
    if (!shapes.within_warp().is_uniform(loop) && may_meet_outside(*loop, past_all)) {
      return "there are warp operations inside and after a divergent loop, which may be meant to meet";
    }
  }
  return std::nullopt;
}

}  // namespace lockstep::detail::simd
