// Tells a pointer that a kernel follows from one that it only prints, compares or stores.
#include <llvm/ADT/SetOperations.h>

#include <map>

#include "lower.hpp"

namespace lockstep::detail::lower {
namespace {

// What becomes of one pointer.
struct Fate {
  bool is_followed = false;
  SetVector<const Value*> values;
  SmallPtrSet<const User*, 4> comparisons;

  void trace(const Value& pointer) {
    values.insert(&pointer);
    for (size_t i = 0; i < values.size(); ++i) {
      for (const Use& use : values[i]->uses()) note(use);
    }
  }

  void note(const Use& use) {
    const User* user = use.getUser();
    const auto* call = dyn_cast<CallBase>(user);
    if (isa<CmpInst, BinaryOperator>(user)) {
      comparisons.insert(user);
    } else if (isa<GetElementPtrInst, PHINode, SelectInst, CastInst>(user)) {
      values.insert(user);
    } else if (call != nullptr) {
      is_followed |= !is_contained({"lockstep_printf", "lockstep_space_of"}, call->getCalledOperand()->getName());
    } else {
      is_followed |=
          use.getOperandNo() == (isa<StoreInst>(user) ? 1 : 0) && cast<Instruction>(user)->mayReadOrWriteMemory();
    }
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
  DenseSet<uint64_t> followed;
  for (const auto& entry : fates) {
    // The end of a range must be judged as its beginning is.
    const auto leads = [&](const auto& other) {
      return other.second.is_followed &&
             (other.first == entry.first ||
              !set_intersection(other.second.comparisons, entry.second.comparisons).empty());
    };
    if (any_of(fates, leads)) followed.insert(entry.first);
  }
  return followed;
}

}  // namespace lockstep::detail::lower
