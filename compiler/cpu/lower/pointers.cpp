// Tells a pointer that a kernel follows from one that it only prints, compares or stores.
#include <llvm/ADT/SetOperations.h>

#include <map>

#include "lower.hpp"

namespace lockstep::detail::lower {
namespace {

// What becomes of one pointer.
struct Fate {
  SetVector<const Value*> values;
  SmallPtrSet<const User*, 4> comparisons;
  SmallVector<const Instruction*> accesses, escapes;

  void trace(const Value& pointer) {
    values.insert(&pointer);
    for (size_t i = 0; i < values.size(); ++i) {
      for (const Use& use : values[i]->uses()) note(*cast<Instruction>(use.getUser()), use);
    }
  }

  void note(const Instruction& user, const Use& use) {
    const auto* call = dyn_cast<CallBase>(&user);
    if (isa<CmpInst>(user) || user.getOpcode() == Instruction::Sub) {
      comparisons.insert(&user);
    } else if (isa<GetElementPtrInst, PHINode, SelectInst, CastInst, BinaryOperator>(user)) {
      if (!isa<GetElementPtrInst>(user) || use.getOperandNo() == 0) values.insert(&user);
    } else if (call != nullptr) {
      const StringRef callee = call->getCalledOperand()->getName();
      if (!call->isCallee(&use) && callee != "lockstep_printf" && callee != "lockstep_space_of")
        accesses.push_back(call);
    } else if (isa<StoreInst>(user) && use.getOperandNo() == 0) {
      note_stored(cast<StoreInst>(user));
    } else if (user.mayReadOrWriteMemory()) {
      (use.getOperandNo() == (isa<StoreInst>(user) ? 1 : 0) ? accesses : escapes).push_back(&user);
    }
  }

  void note_stored(const StoreInst& store) {
    if (!store.getValueOperand()->getType()->isPointerTy() && !isa<PtrToIntInst>(store.getValueOperand())) return;
    const Value* holder = getUnderlyingObject(store.getPointerOperand());
    if (!isa<AllocaInst>(holder) && !is_shared_variable(*holder)) return escapes.push_back(&store);
    for (const Instruction& step : instructions(*store.getFunction())) {
      if (isa<LoadInst>(step) && step.getType()->isPointerTy() && getUnderlyingObject(step.getOperand(0)) == holder)
        values.insert(&step);
    }
  }

  // A launch replaces a host pointer by one that faults. That one must not reach memory in a launch that succeeds.
  bool is_followed(const DominatorTree& dominators) const {
    return !accesses.empty() && all_of(escapes, [&](const Instruction* escape) {
      return any_of(accesses, [&](const Instruction* access) {
        return dominators.dominates(access->getParent(), escape->getParent());
      });
    });
  }
};

}  // namespace

DenseSet<uint64_t> followed_pointers(Function& thread) {
  std::map<uint64_t, Fate> fates;
  for (const LoadInst* load : instructions_of<LoadInst>(thread)) {
    int64_t offset = 0;
    const Value* base = GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, data_layout(thread));
    if (base == thread.getArg(0) && load->getType()->isPointerTy()) fates[offset].trace(*load);
  }
  const DominatorTree dominators(thread);
  DenseSet<uint64_t> followed;
  for (const auto& entry : fates) {
    // The end of a range must be judged as its beginning is.
    const auto leads = [&](const auto& other) {
      return other.second.is_followed(dominators) &&
             (other.first == entry.first ||
              !set_intersection(other.second.comparisons, entry.second.comparisons).empty());
    };
    if (any_of(fates, leads)) followed.insert(entry.first);
  }
  return followed;
}

}  // namespace lockstep::detail::lower
