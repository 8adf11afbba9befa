#include "common_reads.hpp"

#include <llvm/IR/PatternMatch.h>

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

bool may_overwrite(const Instruction& step, const SharedPlace& read) {
  const std::optional<SharedPlace> written = isa<StoreInst>(step) ? shared_place(step) : std::nullopt;
  return written && written->memory == read.memory &&
         static_cast<uint64_t>(read.offset - written->offset) < written->reach;
}

bool is_overwritten_before_a_barrier(Instruction* start, const SharedPlace& read) {
  SetVector<Instruction*> starts;
  starts.insert(start);
  for (size_t i = 0; i < starts.size(); ++i) {
    for (Instruction* step = starts[i]; step != nullptr && !is_barrier(*step); step = step->getNextNode()) {
      if (may_overwrite(*step, read)) return true;
      if (!step->isTerminator()) continue;
      for (BasicBlock* next : successors(step)) starts.insert(&next->front());
    }
  }
  return false;
}

// The place soon after the read that all threads pass together, if there is one.
Instruction* place_to_cut(LoadInst& read, const Shapes& shapes) {
  BasicBlock* block = read.getParent();
  const Loop* loop = shapes.structure().loops().getLoopFor(block);
  if (loop != nullptr && !calls(*loop, Primitive::barrier)) return nullptr;
  if (is_for_all(block, shapes)) return read.getNextNode();
  BasicBlock* join = block->getSingleSuccessor();
  return join != nullptr && is_for_all(join, shapes) ? &*join->getFirstInsertionPt() : nullptr;
}

}  // namespace

void cut_after_common_reads(Function& thread) {
  SmallVector<Instruction*> barriers;
  copy_if(instructions_of(thread), std::back_inserter(barriers), [](Instruction* step) { return is_barrier(*step); });
  if (barriers.empty() || calls(thread, Primitive::yield)) return;
  SmallVector<std::pair<LoadInst*, SharedPlace>> reads;
  for (LoadInst* read : instructions_of<LoadInst>(thread)) {
    const std::optional<SharedPlace> place = shared_place(*read);
    if (place && is_alike_in_all_warps(read->getPointerOperand()) && is_overwritten_before_a_barrier(read, *place))
      reads.emplace_back(read, *place);
  }
  if (reads.empty()) return;

  const Structure structure(thread);
  const Shapes shapes(structure, {32, 1, Fit::padded});
  if (!all_of(barriers, [&](const Instruction* barrier) { return is_for_all(barrier->getParent(), shapes); })) return;
  const Blocks past_all = blocks_that_cannot_reach(thread, is_barrier);
  // From the last, since one barrier may serve the reads before it too.
  for (const auto& [read, place] : reverse(reads)) {
    Instruction* cut = place_to_cut(*read, shapes);
    if (cut != nullptr && !past_all.contains(cut->getParent()) && is_overwritten_before_a_barrier(cut, place))
      add_barrier(*barriers.front(), *cut);
  }
}

}  // namespace lockstep::detail::simd
