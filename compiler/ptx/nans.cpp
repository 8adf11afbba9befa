#include <llvm/IR/PatternMatch.h>

#include "compiler/marks.hpp"
#include "restore.hpp"

namespace lockstep::detail::ptx {
namespace {

bool hands_bits_on(const User* user) { return isa<PHINode, SelectInst, BitCastInst>(user); }

// It gives the same for every NaN, or a NaN that is itself replaced.
bool ignores_payload(const User* user) {
  if (isa<FCmpInst>(user)) return true;
  const auto* call = dyn_cast<CallInst>(user);
  if (call == nullptr) return isa<BinaryOperator, UnaryOperator>(user) && user->getType()->isFloatTy();
  const Intrinsic::ID intrinsic = call->getIntrinsicID();
  if (intrinsic == Intrinsic::fptosi_sat || intrinsic == Intrinsic::fptoui_sat) return true;
  const bool only_computes = intrinsic != Intrinsic::not_intrinsic
                                 ? intrinsic != Intrinsic::copysign
                                 : call->getCalledOperand()->getName().starts_with(marks::ptx_library);
  return only_computes && call->getType()->isFloatTy();
}

// Of the instructions that hand bits on, those whose bits may be looked at.
SetVector<const Value*> find_seen(Function& function) {
  SetVector<const Value*> seen;
  const auto see_operands = [&](const User& user) {
    for (const Value* operand : user.operand_values()) {
      if (const auto* step = dyn_cast<Instruction>(operand); step != nullptr && hands_bits_on(step)) seen.insert(step);
    }
  };
  for (const Instruction& step : instructions(function)) {
    if (!hands_bits_on(&step) && !ignores_payload(&step)) see_operands(step);
  }
  for (size_t i = 0; i < seen.size(); ++i) see_operands(*cast<User>(seen[i]));
  return seen;
}

// The float of which with_one_nan has made this choice, or null.
Value* float_behind(const SelectInst& choice) {
  using namespace PatternMatch;
  const auto* test = dyn_cast<FCmpInst>(choice.getCondition());
  if (test == nullptr || test->getPredicate() != FCmpInst::FCMP_UNO || test->getOperand(0) != test->getOperand(1))
    return nullptr;
  const bool is_match = PatternMatch::match(choice.getTrueValue(), m_SpecificInt(INT32_MAX)) &&
                        PatternMatch::match(choice.getFalseValue(), m_BitCast(m_Specific(test->getOperand(0))));
  return is_match && test->getOperand(0)->getType()->isFloatTy() ? test->getOperand(0) : nullptr;
}

}  // namespace

void skip_unseen_nans(Function& function) {
  const SetVector<const Value*> seen = find_seen(function);
  const auto is_blind = [&](const Use& use) {
    return hands_bits_on(use.getUser()) ? !seen.contains(use.getUser()) : ignores_payload(use.getUser());
  };
  for (SelectInst* choice : instructions_of<SelectInst>(function)) {
    Value* real = float_behind(*choice);
    if (real == nullptr) continue;
    for (User* user : choice->users()) {
      if (isa<BitCastInst>(user) && user->getType()->isFloatTy()) user->replaceUsesWithIf(real, is_blind);
    }
    choice->replaceUsesWithIf(choice->getFalseValue(), is_blind);
  }
}

}  // namespace lockstep::detail::ptx
