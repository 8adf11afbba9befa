// Keeps the start of an induction variable out of its phi.
#include "../analyse/shapes.hpp"
#include "passes.hpp"

namespace lockstep::detail::simd {
namespace {

bool steps(const Instruction& next, const PHINode& phi) {
  if (const auto* element = dyn_cast<GetElementPtrInst>(&next)) {
    return element->getPointerOperand() == &phi && element->getNumIndices() == 1 &&
           element->getOperand(1)->getType()->isIntegerTy(64);
  }
  return (next.getOpcode() == Instruction::Add && is_contained(next.operands(), &phi)) ||
         (next.getOpcode() == Instruction::Sub && next.getOperand(0) == &phi);
}

void split(PHINode& phi, const Loop& loop) {
  Value* start = phi.getIncomingValueForBlock(loop.getLoopPreheader());
  auto* next = cast<Instruction>(phi.getIncomingValueForBlock(loop.getLoopLatch()));
  auto* element = dyn_cast<GetElementPtrInst>(next);
  Value* step = next->getOperand(next->getOperand(0) == &phi ? 1 : 0);

  IRBuilder<> builder(&phi);
  PHINode* offset = builder.CreatePHI(step->getType(), 2, "offset");
  offset->addIncoming(Constant::getNullValue(step->getType()), loop.getLoopPreheader());
  const auto from_start = [&](Value* distance) {
    return element != nullptr ? builder.CreateGEP(element->getSourceElementType(), start, distance)
                              : builder.CreateAdd(start, distance);
  };
  builder.SetInsertPoint(next);
  Value* moved =
      next->getOpcode() == Instruction::Sub ? builder.CreateSub(offset, step) : builder.CreateAdd(offset, step);
  offset->addIncoming(moved, loop.getLoopLatch());
  next->replaceAllUsesWith(from_start(moved));
  next->eraseFromParent();
  builder.SetInsertPoint(loop.getHeader(), loop.getHeader()->getFirstInsertionPt());
  phi.replaceAllUsesWith(from_start(offset));
  phi.eraseFromParent();
}

}  // namespace

// An inner loop's start may only become guarded once the outer loop's variable has been split.
void split_inductions(Function& thread) {
  const Structure structure(thread);
  for (bool changed = true; changed;) {
    SmallVector<std::pair<PHINode*, const Loop*>> chosen;
    {
      const Shapes shapes(structure, {32, 1, Fit::padded});
      for (const Loop* loop : structure.loops().getLoopsInPreorder()) {
        for (PHINode& phi : loop->getHeader()->phis()) {
          const auto* next = dyn_cast<Instruction>(phi.getIncomingValueForBlock(loop->getLoopLatch()));
          if (next != nullptr && steps(*next, phi) &&
              shapes[phi.getIncomingValueForBlock(loop->getLoopPreheader())].guarded) {
            chosen.emplace_back(&phi, loop);
          }
        }
      }
    }
    for (const auto& [phi, loop] : chosen) split(*phi, *loop);
    changed = !chosen.empty();
  }
}

}  // namespace lockstep::detail::simd
