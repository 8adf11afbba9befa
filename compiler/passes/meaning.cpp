#include "meaning.hpp"

namespace lockstep::detail::meaning {
namespace {

// __restrict__ would promise that no other thread writes there, at a barrier either.
void drop_restrict(Function& function) {
  for (Argument& parameter : function.args()) {
    if (!parameter.hasStructRetAttr()) parameter.removeAttr(Attribute::NoAlias);
  }
}

// clang has folded some operation on constants that C++ leaves undefined, such as a division by zero.
void replace_poison(Function& function) {
  for (Instruction& step : instructions(function)) {
    for (Use& operand : step.operands()) {
      if (!isa<PoisonValue>(operand) || !operand->getType()->isIntegerTy() || isa<InsertElementInst>(step)) continue;
      operand.set(Constant::getAllOnesValue(operand->getType()));
    }
  }
}

}  // namespace

void give_meaning(Function& function) {
  drop_restrict(function);
  replace_poison(function);
  wrap_signed_arithmetic(function);
  clamp_shifts(function);
  guard_divisions(function);
  saturate_casts(function);
  order_zeros(function);
}

}  // namespace lockstep::detail::meaning
