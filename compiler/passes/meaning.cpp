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

// A GPU's widest access has 16 bytes, so it never needs more alignment, and CUB keeps types that claim 32 in memory
// that has 16. A CPU's wider instructions would fault there.
void limit_alignments(Function& function) {
  const Align widest(16);
  for (Argument& parameter : function.args()) {
    if (parameter.getParamAlign().valueOrOne() > widest && !parameter.hasByValAttr())
      parameter.removeAttr(Attribute::Alignment);
  }
  if (function.getAttributes().getRetAlignment().valueOrOne() > widest) function.removeRetAttr(Attribute::Alignment);
  for (Instruction& step : instructions(function)) {
    step.setMetadata(LLVMContext::MD_align, nullptr);
    if (auto* load = dyn_cast<LoadInst>(&step)) load->setAlignment(std::min(load->getAlign(), widest));
    if (auto* store = dyn_cast<StoreInst>(&step)) store->setAlignment(std::min(store->getAlign(), widest));
    auto* call = dyn_cast<CallBase>(&step);
    if (call == nullptr) continue;
    if (call->getRetAlign().valueOrOne() > widest) call->removeRetAttr(Attribute::Alignment);
    for (unsigned i = 0; i < call->arg_size(); ++i) {
      if (call->getParamAlign(i).valueOrOne() <= widest || call->isByValArgument(i)) continue;
      call->removeParamAttr(i, Attribute::Alignment);
      call->addParamAttr(i, Attribute::getWithAlignment(step.getContext(), widest));
    }
  }
}

}  // namespace

void give_meaning(Function& function, Hardware hardware) {
  drop_restrict(function);
  replace_poison(function);
  limit_alignments(function);
  wrap_signed_arithmetic(function);
  clamp_shifts(function);
  guard_divisions(function);
  saturate_casts(function, hardware);
  order_zeros(function, hardware);
}

}  // namespace lockstep::detail::meaning
