#include "overwrites.hpp"

namespace lockstep::detail::simd {
namespace {

constexpr StringLiteral contested_mark = "lockstep.contested";
// A block's reduction has a place for each warp, and may keep its result after them.
constexpr uint64_t most_scratch_bytes = uint64_t{33} * 8;

// An access's address as a base and a constant. In shared memory the indices are left out.
struct Footprint {
  const Value* base;
  int64_t offset;
  uint64_t bytes;  // With an index, as far as a reduction would go.
};

Footprint footprint_of(const Instruction& access) {
  const DataLayout& layout = data_layout(*access.getFunction());
  Type* type = isa<LoadInst>(access) ? access.getType() : access.getOperand(0)->getType();
  Footprint found{getLoadStorePointerOperand(&access), 0, layout.getTypeStoreSize(type).getFixedValue()};
  const bool is_shared = is_shared_access(access);
  while (const auto* step = dyn_cast<GEPOperator>(found.base)) {
    APInt offset(64, 0);
    if (step->accumulateConstantOffset(layout, offset)) {
      found.offset += offset.getSExtValue();
    } else if (is_shared) {
      Type* array = step->getSourceElementType();
      const uint64_t bytes = array->isArrayTy() ? layout.getTypeAllocSize(array).getFixedValue() : 0;
      found.bytes = bytes != 0 ? std::min(bytes, most_scratch_bytes) : most_scratch_bytes;
    } else {
      break;
    }
    found.base = step->getPointerOperand();
  }
  return found;
}

bool covers(const Footprint& written, const Footprint& read) {
  return written.base == read.base && static_cast<uint64_t>(read.offset - written.offset) < written.bytes;
}

}  // namespace

bool reaches(const Instruction* start, StepTest is_goal, StepTest is_end) {
  SetVector<const Instruction*> starts;
  starts.insert(start);
  for (size_t i = 0; i < starts.size(); ++i) {
    for (const Instruction* step = starts[i]; step != nullptr && !is_end(*step); step = step->getNextNode()) {
      if (is_goal(*step)) return true;
      if (!step->isTerminator()) continue;
      for (const BasicBlock* next : successors(step)) starts.insert(&next->front());
    }
  }
  return false;
}

bool is_shared_access(const Instruction& step) {
  const Value* pointer = getLoadStorePointerOperand(&step);
  if (pointer == nullptr) return false;
  const Value* memory = getUnderlyingObject(pointer, 0);
  return is_input(memory, shared_memory) || is_input(memory, dynamic_shared_memory);
}

bool may_overwrite(const Instruction& step, const LoadInst& read) {
  return isa<StoreInst>(step) && covers(footprint_of(step), footprint_of(read));
}

void mark_contested_reads(Function& thread) {
  if (!calls(thread, Primitive::barrier)) return;
  const auto base_of = [&](const Value* pointer) {
    int64_t offset = 0;
    return GetPointerBaseWithConstantOffset(pointer, offset, data_layout(thread));
  };
  SmallPtrSet<const Value*, 16> written;
  for (const StoreInst* store : instructions_of<StoreInst>(thread)) written.insert(base_of(store->getPointerOperand()));
  for (LoadInst* read : instructions_of<LoadInst>(thread)) {
    const Value* base = base_of(read->getPointerOperand());
    const auto is_rival = [&](const Instruction& step) {
      return isa<StoreInst>(step) && base_of(getLoadStorePointerOperand(&step)) == base && may_overwrite(step, *read);
    };
    if (read->isSimple() && written.contains(base) && reaches(read, is_rival))
      read->setMetadata(contested_mark, MDNode::get(thread.getContext(), {}));
  }
}

bool is_contested(const LoadInst& read) { return read.getMetadata(contested_mark) != nullptr; }

}  // namespace lockstep::detail::simd
