// Tells a pointer that a kernel follows from one that it only prints, compares or hands back. It reads the code as clang
// wrote it, in which every variable lies in memory.
#include <llvm/ADT/SetOperations.h>

#include <map>

#include "lower.hpp"

namespace lockstep::detail::lower {
namespace {

// A variable that is only given a value from the kernel's arguments, and so leads to global memory.
bool holds_parameter(const Value& variable) {
  return isa<AllocaInst>(variable) && all_of(variable.users(), [](const User* user) {
           const auto* store = dyn_cast<StoreInst>(user);
           const auto* load = store != nullptr ? dyn_cast<LoadInst>(store->getValueOperand()) : nullptr;
           return isa<LoadInst>(user) || (load != nullptr && isa<Argument>(getUnderlyingObject(load->getPointerOperand())));
         });
}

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
    const auto* store = dyn_cast<StoreInst>(user);
    const auto* call = dyn_cast<CallBase>(user);
    const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (isa<CmpInst, BinaryOperator>(user)) {
      comparisons.insert(user);
    } else if (isa<GetElementPtrInst, PHINode, SelectInst, CastInst>(user)) {
      values.insert(user);
    } else if (store != nullptr && use.getOperandNo() == 0) {
      note_stored_in(*getUnderlyingObject(store->getPointerOperand()));
    } else if (callee != nullptr && !callee->isDeclaration() && use.getOperandNo() < callee->arg_size()) {
      values.insert(callee->getArg(use.getOperandNo()));
    } else {
      is_followed |= callee == nullptr || !is_contained({"lockstep_printf", "lockstep_space_of"}, callee->getName());
    }
  }

  // Any function may read a member of one of the thread's objects.
  void note_stored_in(const Value& holder) {
    const auto* address = dyn_cast<LoadInst>(&holder);
    if (address != nullptr && holds_parameter(*address->getPointerOperand())) return;
    if (!isa<AllocaInst>(holder)) is_followed |= !isa<GlobalVariable>(holder) || is_shared_variable(holder);
    if (!isa<AllocaInst>(holder)) return;
    for (const User* user : holder.users()) {
      const auto* store = dyn_cast<StoreInst>(user);
      if (isa<LoadInst>(user)) {
        values.insert(user);
      } else {
        is_followed |= store != nullptr ? store->getValueOperand() == &holder : !cast<Instruction>(user)->isLifetimeStartOrEnd();
      }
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
             (other.first == entry.first || !set_intersection(other.second.comparisons, entry.second.comparisons).empty());
    };
    if (any_of(fates, leads)) followed.insert(entry.first);
  }
  return followed;
}

}  // namespace lockstep::detail::lower
