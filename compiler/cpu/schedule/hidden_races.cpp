#include "hidden_races.hpp"

#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "../analyse/overwrites.hpp"
#include "../prepare/passes.hpp"
#include "added_barriers.hpp"

namespace lockstep::detail::simd {
namespace {

constexpr unsigned deepest_address = 8;

// Whether it depends only on the launch and on the lane's number, as which any remainder by 32 counts.
bool is_alike_in_all_warps(const Value* value, unsigned depth = 0) {
  using namespace PatternMatch;
  if (const auto* input = dyn_cast<Argument>(value)) {
    const unsigned number = input->getArgNo();
    return number < private_memory || number == lane_index || number >= block_index;
  }
  const auto* step = dyn_cast<Instruction>(value);
  if (step == nullptr || primitive_of(*step) == Primitive::lane) return true;
  if (const auto* load = dyn_cast<LoadInst>(step)) return is_argument(load->getPointerOperand());
  if (match(step, m_And(m_Value(), m_SpecificInt(31))) || match(step, m_URem(m_Value(), m_SpecificInt(32))))
    return true;
  return depth < deepest_address && is_pure(*step) &&
         all_of(step->operands(), [&](const Value* operand) { return is_alike_in_all_warps(operand, depth + 1); });
}

bool is_overwritten_after(const Instruction& start, const LoadInst& read) {
  return reaches(&start, [&](const Instruction& step) { return may_overwrite(step, read); });
}

// If all warps make this read and one may overwrite it, the place soon after it that all threads pass together.
Instruction* cut_for_common_read(LoadInst& read, const Shapes& shapes) {
  BasicBlock* block = read.getParent();
  Instruction* cut = read.getNextNode();
  if (!is_for_all(block, shapes)) {
    BasicBlock* join = block->getSingleSuccessor();
    if (join == nullptr || !is_for_all(join, shapes)) return nullptr;
    cut = &*join->getFirstInsertionPt();
  }
  return is_overwritten_after(*cut, read) ? cut : nullptr;
}

// Warps run in order, so only the warp before may overwrite too soon. Threads that use `volatile` or synchronise their
// warp are taken to keep within it.
bool is_overwritten_by_neighbour(LoadInst& read, const Shapes& shapes) {
  const Shape shape = shapes[read.getPointerOperand()];
  if (read.isVolatile() || shape.varying || shape.stride == 0) return false;
  const auto overwrites = [&](const Instruction& step) {
    if (!isa<StoreInst>(step)) return false;
    const int64_t distance = shapes.distance(read.getPointerOperand(), getLoadStorePointerOperand(&step)).value_or(0);
    return distance % shape.stride == 0 && distance / shape.stride > 0 && distance / shape.stride < 32;
  };
  return reaches(&read, overwrites, [](const Instruction& step) {
    return is_barrier(step) || primitive_of(step) == Primitive::synchronize;
  });
}

// Whether no barrier may be added between this step and the next one. Lanes that a warp operation has missed may be on
// their way to return. And what the warps read one after the other may differ, if it is written meanwhile.
bool rules_out_a_cut(const Instruction& step, const Shapes& shapes) {
  if (waits_for_lanes(step)) return !is_for_all(step.getParent(), shapes);
  const Value* pointer = getLoadStorePointerOperand(&step);
  if (isa<LoadInst>(step)) {
    return !is_local(pointer) && !is_argument(pointer) && shapes[&step].is_block_uniform() &&
           is_for_all(step.getParent(), shapes);
  }
  if (const auto* update = dyn_cast<AtomicRMWInst>(&step)) return is_local(update->getPointerOperand());
  return is_shared_access(step);
}

// Whether the read begins one side of a branch that all threads come to.
bool can_go_before_branch(const LoadInst& read, const Shapes& shapes) {
  const BasicBlock *side = read.getParent(), *before = side->getSinglePredecessor();
  return before != nullptr && succ_size(before) == 2 && is_for_all(before, shapes) &&
         all_of(make_range(side->begin(), read.getIterator()), [](const Instruction& step) {
           return is_pure(step) || (isa<LoadInst>(step) && !step.mayHaveSideEffects());
         });
}

// Makes the read under a branch of its own, and gives the old branch.
Instruction* move_before_branch(LoadInst& read) {
  BasicBlock *side = read.getParent(), *before = side->getSinglePredecessor();
  auto* branch = cast<BranchInst>(before->getTerminator());
  Value* condition = branch->getCondition();
  if (branch->getSuccessor(0) != side) condition = IRBuilder<>(branch).CreateNot(condition);
  IRBuilder<> builder(SplitBlockAndInsertIfThen(condition, branch, false));
  DenseMap<Value*, Value*> copies;
  for (Instruction& step : make_range(side->begin(), std::next(read.getIterator()))) {
    Instruction* copy = builder.Insert(step.clone());
    for (Use& operand : copy->operands()) {
      if (Value* copied = copies.lookup(operand)) operand = copied;
    }
    copies[&step] = copy;
  }
  PHINode* value = IRBuilder<>(branch).CreatePHI(read.getType(), 2);
  value->addIncoming(copies[&read], builder.GetInsertBlock());
  value->addIncoming(PoisonValue::get(read.getType()), before);
  replace(read, value);
  return branch;
}

// The last comes first, since one barrier may serve the reads before it too. A loop with no barrier is left alone.
SmallVector<LoadInst*> shared_reads(Function& thread, const Structure& structure) {
  const Blocks past_all = blocks_that_cannot_reach(thread, is_barrier);
  SmallVector<LoadInst*> reads = instructions_of<LoadInst>(thread);
  erase_if(reads, [&](const LoadInst* read) {
    const Loop* loop = structure.loops().getLoopFor(read->getParent());
    return !is_shared_access(*read) || past_all.contains(read->getParent()) ||
           (loop != nullptr && !calls(*loop, Primitive::barrier));
  });
  std::reverse(reads.begin(), reads.end());
  return reads;
}

// Where threads may wait at different barriers, an added one would count as one of those. So all get a twin, or none.
void double_barriers(ArrayRef<Instruction*> barriers) {
  SmallVector<Instruction*> cuts;
  for (Instruction* barrier : barriers) {
    Instruction*& cut = cuts.emplace_back(barrier->getNextNode());
    for (Instruction* step = cut; is_pure(*step) || (isa<LoadInst>(step) && is_shared_access(*step));
         step = step->getNextNode()) {
      const auto* read = dyn_cast<LoadInst>(step);
      if (read != nullptr && is_alike_in_all_warps(read->getPointerOperand()) && is_overwritten_after(*read, *read))
        cut = step->getNextNode();
    }
  }
  if (all_of(cuts, [](const Instruction* cut) { return is_barrier(*cut->getPrevNode()); })) return;
  for (Instruction* cut : cuts) add_barrier(*barriers.front(), *cut);
}

// Gives the reads that have to move before a barrier can follow them.
SmallVector<LoadInst*> add_barriers(Function& thread, const Instruction& model, const Shapes& shapes) {
  SmallPtrSet<const Instruction*, 32> ruled_out;
  const auto is_known = [&](const Instruction& step) { return is_barrier(step) || !ruled_out.insert(&step).second; };
  for (const Instruction& step : instructions(thread)) {
    if (rules_out_a_cut(step, shapes)) reaches(step.getNextNode(), [](const Instruction&) { return false; }, is_known);
  }
  const auto is_free = [&](const Instruction* cut) { return cut != nullptr && !ruled_out.contains(cut); };
  SmallVector<LoadInst*> to_move;
  for (LoadInst* read : shared_reads(thread, shapes.structure())) {
    Instruction* cut = nullptr;
    if (is_alike_in_all_warps(read->getPointerOperand())) {
      cut = cut_for_common_read(*read, shapes);
    } else if (is_overwritten_by_neighbour(*read, shapes)) {
      if (is_for_all(read->getParent(), shapes)) {
        cut = read->getNextNode();
      } else if (can_go_before_branch(*read, shapes) && is_free(read)) {
        to_move.push_back(read);
      }
    }
    if (is_free(cut)) add_barrier(model, *cut);
  }
  return to_move;
}

}  // namespace

void cut_at_hidden_races(Function& thread) {
  SmallVector<Instruction*> barriers = instructions_of(thread);
  erase_if(barriers, [](const Instruction* step) { return !is_barrier(*step); });
  if (barriers.empty()) return;
  SmallVector<LoadInst*> to_move;
  {
    const Structure structure(thread);
    const Shapes shapes(structure, {32, 1, Fit::padded});
    const auto is_for_some = [&](const Instruction* barrier) { return !is_for_all(barrier->getParent(), shapes); };
    if (shapes.has_waits() || any_of(barriers, is_for_some)) return double_barriers(barriers);
    to_move = add_barriers(thread, *barriers.front(), shapes);
  }
  for (LoadInst* read : to_move) add_barrier(*barriers.front(), *move_before_branch(*read));
  if (!to_move.empty()) canonicalise_flow(thread);
}

}  // namespace lockstep::detail::simd
