// Computes both sides of a divergent branch, and selects, where that costs less than testing the masks.
#include <llvm/Transforms/Utils/Local.h>

#include "../analyse/shapes.hpp"
#include "passes.hpp"

namespace lockstep::detail::simd {
namespace {

constexpr unsigned longest_side = 12;

bool is_cheap(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (call != nullptr && (!isa<IntrinsicInst>(call) || call->getIntrinsicID() == Intrinsic::sqrt)) return false;
  return is_pure(instruction) && instruction.getOpcode() != Instruction::FDiv &&
         instruction.getOpcode() != Instruction::FRem && isSafeToSpeculativelyExecute(&instruction);
}

// A block that only `from` leads to, and whose work may as well be done there.
bool can_hoist(const BasicBlock* side, const BasicBlock* from) {
  return side->getSinglePredecessor() == from && side->size() <= longest_side + 1 && all_of(drop_end(*side), is_cheap);
}

}  // namespace

// SimplifyCFG makes selects of the branches that this leaves empty.
void flatten_short_branches(Function& thread) {
  for (bool changed = true; changed;) {
    canonicalise_flow(thread);
    SmallVector<std::pair<BasicBlock*, BasicBlock*>> moves;
    {
      const Structure structure(thread);
      const Shapes shapes(structure, {32, 1, Fit::padded});
      for (BasicBlock* block : structure.order()) {
        const auto* branch = dyn_cast<BranchInst>(block->getTerminator());
        if (branch == nullptr || branch->isUnconditional() || shapes[branch->getCondition()].is_uniform()) continue;
        for (const unsigned index : {0, 1}) {
          BasicBlock* side = branch->getSuccessor(index);
          BasicBlock* other = branch->getSuccessor(1 - index);
          // A triangle, a diamond, or the second half of `a && b`.
          const bool rejoins =
              is_contained(successors(side), other) ||
              (side->getSingleSuccessor() != nullptr && side->getSingleSuccessor() == other->getSingleSuccessor());
          if (rejoins && side->size() > 1 && can_hoist(side, block)) moves.emplace_back(side, block);
        }
      }
    }
    for (const auto& [side, block] : reverse(moves))
      block->splice(block->getTerminator()->getIterator(), side, side->begin(), side->getTerminator()->getIterator());
    changed = !moves.empty();
    if (changed) simplify(thread);
  }
}

}  // namespace lockstep::detail::simd
