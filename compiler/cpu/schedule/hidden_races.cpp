#include "hidden_races.hpp"

#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "../prepare/passes.hpp"
#include "added_barriers.hpp"

namespace lockstep::detail::simd {
namespace {

constexpr unsigned deepest_address = 8;
// A block's reduction has a place for each warp, and may keep its result after them.
constexpr uint64_t most_scratch_bytes = uint64_t{33} * 8;

// Whether it depends only on the launch and on the lane's number.
bool is_alike_in_all_warps(const Value* value, unsigned depth = 0) {
  using namespace PatternMatch;
  if (const auto* input = dyn_cast<Argument>(value)) {
    const unsigned number = input->getArgNo();
    return number < private_memory || number == lane_index || number >= block_index;
  }
  const auto* step = dyn_cast<Instruction>(value);
  if (step == nullptr || primitive_of(*step) == Primitive::lane) return true;
  if (const auto* load = dyn_cast<LoadInst>(step)) return is_argument(load->getPointerOperand());
  const APInt* constant = nullptr;
  if (match(step, m_And(m_Value(), m_APInt(constant))) && is_input(step->getOperand(0), thread_index))
    return constant->ult(32);
  if (match(step, m_URem(m_Value(), m_APInt(constant))) && is_input(step->getOperand(0), thread_index))
    return *constant == 32;
  return depth < deepest_address && is_pure(*step) &&
         all_of(step->operands(), [&](const Value* operand) { return is_alike_in_all_warps(operand, depth + 1); });
}

// An address in shared memory, without its indices.
struct SharedPlace {
  const Value* memory = nullptr;
  int64_t offset = 0;
  uint64_t reach = 1;  // The bytes from there at which it may begin, as far as a reduction would go.
};

std::optional<SharedPlace> shared_place(const Instruction& access) {
  SharedPlace place{getLoadStorePointerOperand(&access)};
  if (place.memory == nullptr) return std::nullopt;
  const DataLayout& layout = data_layout(*access.getFunction());
  while (const auto* step = dyn_cast<GEPOperator>(place.memory)) {
    APInt offset(64, 0);
    if (step->accumulateConstantOffset(layout, offset)) {
      place.offset += offset.getSExtValue();
    } else {
      Type* array = step->getSourceElementType();
      const uint64_t bytes = array->isArrayTy() ? layout.getTypeAllocSize(array).getFixedValue() : 0;
      place.reach = bytes != 0 ? std::min(bytes, most_scratch_bytes) : most_scratch_bytes;
    }
    place.memory = step->getPointerOperand();
  }
  if (!is_input(place.memory, shared_memory) && !is_input(place.memory, dynamic_shared_memory)) return std::nullopt;
  return place;
}

using Test = function_ref<bool(const Instruction&)>;

// Whether a way from `start` comes to a goal before it comes to an end.
bool reaches(Instruction* start, Test is_goal, Test is_end = is_barrier) {
  SetVector<Instruction*> starts;
  starts.insert(start);
  for (size_t i = 0; i < starts.size(); ++i) {
    for (Instruction* step = starts[i]; step != nullptr && !is_end(*step); step = step->getNextNode()) {
      if (is_goal(*step)) return true;
      if (!step->isTerminator()) continue;
      for (BasicBlock* next : successors(step)) starts.insert(&next->front());
    }
  }
  return false;
}

// If all warps make this read and one may overwrite it, the place soon after it that all threads pass together.
Instruction* cut_for_common_read(LoadInst& read, const SharedPlace& place, const Shapes& shapes) {
  BasicBlock* block = read.getParent();
  Instruction* cut = read.getNextNode();
  if (!is_for_all(block, shapes)) {
    BasicBlock* join = block->getSingleSuccessor();
    if (join == nullptr || !is_for_all(join, shapes)) return nullptr;
    cut = &*join->getFirstInsertionPt();
  }
  const auto overwrites = [&](const Instruction& step) {
    const std::optional<SharedPlace> written = isa<StoreInst>(step) ? shared_place(step) : std::nullopt;
    return written && written->memory == place.memory &&
           static_cast<uint64_t>(place.offset - written->offset) < written->reach;
  };
  return reaches(cut, overwrites) ? cut : nullptr;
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
  return shared_place(step).has_value();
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

}  // namespace

void cut_at_hidden_races(Function& thread) {
  SmallVector<Instruction*> barriers;
  copy_if(instructions_of(thread), std::back_inserter(barriers), [](Instruction* step) { return is_barrier(*step); });
  if (barriers.empty() || calls(thread, Primitive::yield)) return;
  SmallVector<LoadInst*> moved;
  {
    const Structure structure(thread);
    const Shapes shapes(structure, {32, 1, Fit::padded});
    if (!all_of(barriers, [&](const Instruction* barrier) { return is_for_all(barrier->getParent(), shapes); })) return;
    const Blocks past_all = blocks_that_cannot_reach(thread, is_barrier);
    SmallVector<Instruction*> obstacles = instructions_of(thread);
    erase_if(obstacles, [&](const Instruction* step) { return !rules_out_a_cut(*step, shapes); });
    const auto is_free = [&](const Instruction* cut) {
      return cut != nullptr && none_of(obstacles, [&](Instruction* obstacle) {
               return reaches(obstacle->getNextNode(), [&](const Instruction& step) { return &step == cut; });
             });
    };
    const SmallVector<LoadInst*> reads = instructions_of<LoadInst>(thread);
    // From the last, since one barrier may serve the reads before it too.
    for (LoadInst* read : reverse(reads)) {
      const std::optional<SharedPlace> place = shared_place(*read);
      const Loop* loop = structure.loops().getLoopFor(read->getParent());
      if (!place || past_all.contains(read->getParent()) || (loop != nullptr && !calls(*loop, Primitive::barrier)))
        continue;
      Instruction* cut = nullptr;
      if (is_alike_in_all_warps(read->getPointerOperand())) {
        cut = cut_for_common_read(*read, *place, shapes);
      } else if (is_overwritten_by_neighbour(*read, shapes)) {
        if (is_for_all(read->getParent(), shapes)) {
          cut = read->getNextNode();
        } else if (can_go_before_branch(*read, shapes) && is_free(read)) {
          moved.push_back(read);
        }
      }
      if (is_free(cut)) add_barrier(*barriers.front(), *cut);
    }
  }
  for (LoadInst* read : moved) add_barrier(*barriers.front(), *move_before_branch(*read));
  if (!moved.empty()) canonicalise_flow(thread);
}

}  // namespace lockstep::detail::simd
