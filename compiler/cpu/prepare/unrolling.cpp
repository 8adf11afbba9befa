// Chooses the loops that are unrolled before the thread is widened. Each copy of a loop's body costs much more there,
// so `#pragma unroll`, which is written for a GPU, has no say.
#include <llvm/Analysis/ScalarEvolutionExpressions.h>

#include "passes.hpp"

namespace lockstep::detail::simd {
namespace {

constexpr unsigned most_trips = 17, most_trips_in_run = 33, most_unrolled = 500;

bool indexes_private_array(const Instruction& instruction) {
  const auto* element = dyn_cast<GetElementPtrInst>(&instruction);
  if (element == nullptr || (element->hasAllConstantIndices() && !isa<PHINode>(element->getPointerOperand())))
    return false;
  SmallVector<const Value*> objects;
  getUnderlyingObjects(element, objects);
  return any_of(objects, [](const Value* object) { return isa<AllocaInst>(object); });
}

// An array becomes separate values, and a shuffle's pattern or a vote's bit becomes a constant.
bool gains_by_unrolling(const Loop& loop) {
  return any_of(loop.blocks(), [&](const BasicBlock* block) {
    return any_of(*block, [&](const Instruction& step) {
      return indexes_private_array(step) || is_contained({Primitive::read_lane, Primitive::ballot}, primitive_of(step));
    });
  });
}

// Whether each trip takes the next of the thread's own elements. Unrolled, those make a run: see analyse/runs.hpp.
bool makes_run(const Loop& loop, ScalarEvolution& evolution) {
  const auto is_of_thread = [](const SCEV* term) {
    const auto* leaf = dyn_cast<SCEVUnknown>(term);
    return leaf != nullptr && (is_input(leaf->getValue(), thread_index) || is_input(leaf->getValue(), lane_index));
  };
  const auto takes_next = [&](Instruction& step) {
    Value* pointer = getLoadStorePointerOperand(&step);
    if (pointer == nullptr || isa<AllocaInst>(getUnderlyingObject(pointer))) return false;
    const auto* walk = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(pointer));
    return walk != nullptr && walk->getLoop() == &loop && SCEVExprContains(walk->getStart(), is_of_thread) &&
           walk->getOperand(1) == evolution.getElementSize(&step);
  };
  // A run lies in one block.
  return loop.getNumBlocks() <= 2 && any_of(*loop.getLoopLatch(), takes_next);
}

// The loop's instructions once it and its inner loops are unrolled, if that is known and few. An inner loop whose trips
// are not yet known counts once.
std::optional<unsigned> unrolled_size(const Loop& loop, const LoopInfo& loops, ScalarEvolution& evolution) {
  const unsigned trips = evolution.getSmallConstantTripCount(&loop);
  if (trips > (makes_run(loop, evolution) ? most_trips_in_run : most_trips)) return std::nullopt;
  unsigned size = 0;
  for (const BasicBlock* block : loop.blocks()) size += loops.getLoopFor(block) == &loop ? block->size() : 0;
  for (const Loop* inner : loop) size += unrolled_size(*inner, loops, evolution).value_or(most_unrolled);
  size *= std::max(trips, 1U);
  return size <= most_unrolled ? std::optional(size) : std::nullopt;
}

// Whether constants and the counters of the loops round it alone decide how long it runs.
bool is_counted(const Loop& loop) {
  SmallVector<BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  SetVector<const Value*> causes;
  for (const BasicBlock* block : exiting) causes.insert(block->getTerminator()->getOperand(0));
  for (size_t i = 0; i < causes.size(); ++i) {
    if (isa<Constant>(causes[i])) continue;
    if (!isa<PHINode, BinaryOperator, CastInst, CmpInst, SelectInst>(causes[i])) return false;
    for (const Value* operand : cast<User>(causes[i])->operands()) causes.insert(operand);
  }
  return true;
}

}  // namespace

bool is_worth_unrolling(const Loop& loop, const LoopInfo& loops, ScalarEvolution& evolution) {
  const unsigned trips = evolution.getSmallConstantTripCount(&loop);
  // The header of a loop that runs once is passed twice.
  if (trips == 1 || (trips == 2 && !loop.isLoopExiting(loop.getLoopLatch()))) return true;
  const auto will_be_known = [&](const Loop* inner) {
    return evolution.getSmallConstantTripCount(inner) != 0 || is_counted(*inner);
  };
  return trips != 0 && (gains_by_unrolling(loop) || makes_run(loop, evolution)) &&
         all_of(loop.getLoopsInPreorder(), will_be_known) && unrolled_size(loop, loops, evolution);
}

}  // namespace lockstep::detail::simd
