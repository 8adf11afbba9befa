// Tells a pointer that a kernel follows from one that it only compares, prints or hands back.
#include "lower.hpp"

namespace lockstep::detail::lower {
namespace {

class PointerWalk {
 public:
  bool is_followed(const Value& pointer) {
    return seen_.insert(&pointer).second && any_of(pointer.uses(), [&](const Use& use) { return follows(use); });
  }

 private:
  bool follows(const Use& use) {
    const User* user = use.getUser();
    if (isa<CmpInst, PtrToIntInst>(user)) return false;
    if (isa<GetElementPtrInst, PHINode, SelectInst, CastInst>(user)) return is_followed(*user);
    const auto* store = dyn_cast<StoreInst>(user);
    if (store != nullptr && use.getOperandNo() == 0)
      return is_followed_from(*getUnderlyingObject(store->getPointerOperand()));
    const auto* call = dyn_cast<CallBase>(user);
    const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (callee == nullptr) return true;
    if (callee->isDeclaration() || use.getOperandNo() >= callee->arg_size()) {
      return !is_contained({"lockstep_printf", "lockstep_space_of"}, callee->getName());
    }
    return is_followed(*callee->getArg(use.getOperandNo()));
  }

  // The pointer is stored there. A member of one of the thread's objects may be read by any function.
  bool is_followed_from(const Value& holder) {
    if (const auto* address = dyn_cast<LoadInst>(&holder)) return !is_parameter_slot(*address->getPointerOperand());
    if (!isa<AllocaInst>(holder)) return true;
    return any_of(holder.users(), [&](const User* user) {
      if (isa<LoadInst>(user)) return is_followed(*user);
      const auto* store = dyn_cast<StoreInst>(user);
      return store != nullptr ? store->getValueOperand() == &holder : !cast<Instruction>(user)->isLifetimeStartOrEnd();
    });
  }

  // A variable that is only given a value from the kernel's arguments, and so leads to global memory.
  static bool is_parameter_slot(const Value& variable) {
    return isa<AllocaInst>(variable) && all_of(variable.users(), [](const User* user) {
             const auto* store = dyn_cast<StoreInst>(user);
             const auto* load = store != nullptr ? dyn_cast<LoadInst>(store->getValueOperand()) : nullptr;
             return isa<LoadInst>(user) ||
                    (load != nullptr && isa<Argument>(getUnderlyingObject(load->getPointerOperand())));
           });
  }

  SmallPtrSet<const Value*, 32> seen_;
};

}  // namespace

bool follows_pointer(Function& thread, uint64_t offset) {
  return any_of(instructions_of<LoadInst>(thread), [&](const LoadInst* load) {
    int64_t place = 0;
    const Value* base = GetPointerBaseWithConstantOffset(load->getPointerOperand(), place, data_layout(thread));
    return base == thread.getArg(0) && place == static_cast<int64_t>(offset) && PointerWalk().is_followed(*load);
  });
}

}  // namespace lockstep::detail::lower
