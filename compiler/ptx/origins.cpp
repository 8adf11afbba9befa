#include "origins.hpp"

#include <llvm/IR/Operator.h>

namespace lockstep::detail::ptx {
namespace {

// Real code settles in a round for each level of its loops.
constexpr unsigned most_rounds = 24;

Origin of_opaque(const Value* value) { return {value->getType()->isIntegerTy(64) ? Origin::unknown : Origin::number}; }

Origin of_either(Origin a, Origin b) {
  if (a.kind > b.kind) std::swap(a, b);
  if (a == b || a.kind == Origin::unseen) return b;
  const bool differ = b.kind >= Origin::offset || (a.kind == Origin::number && b.kind == Origin::pointer);
  return differ ? Origin{Origin::mixed} : b;
}

Origin of_sum(Origin a, Origin b) {
  if (a.kind > b.kind) std::swap(a, b);
  if (b.kind <= Origin::number) return {Origin::number};
  return a.kind <= Origin::unknown ? b : Origin{Origin::mixed};
}

// What is left once an address is taken away may lead from one variable into another.
Origin of_difference(Origin a, Origin b) {
  if (b.kind <= Origin::number) return of_sum(a, b);
  return {std::max(a.kind, b.kind) == Origin::unknown ? Origin::unknown : Origin::mixed};
}

}  // namespace

Origins::Origins(ArrayRef<BasicBlock*> order, Target& target)
    : shared_offset_(target.library_function("shared_offset")) {
  bool has_changed = true;
  for (unsigned round = 0; round < most_rounds && std::exchange(has_changed, false); ++round) {
    for (BasicBlock* block : order) {
      for (Instruction& step : *block) {
        if (!step.getType()->isIntegerTy(32) && !step.getType()->isIntegerTy(64)) continue;
        // Every cycle passes through a phi, so it is enough that those never go back.
        const Origin origin = isa<PHINode>(step) ? of_either((*this)[&step], transfer(step)) : transfer(step);
        has_changed |= !(std::exchange(origins_[&step], origin) == origin);
      }
    }
  }
  if (!has_changed) return;
  for (auto& entry : origins_) entry.second = {Origin::mixed};
}

Origin Origins::operator[](Value* value) const {
  if (!value->getType()->isIntegerTy(32) && !value->getType()->isIntegerTy(64)) return {Origin::number};
  if (auto* address = dyn_cast<PtrToIntOperator>(value)) {
    if (value->getType()->isIntegerTy(64)) return {Origin::pointer};
    return {Origin::offset, address->getPointerOperand()};
  }
  if (isa<Instruction>(value)) return origins_.lookup(value);
  if (isa<ConstantExpr>(value)) return {Origin::mixed};
  if (const auto* constant = dyn_cast<Constant>(value))
    return {constant->isNullValue() ? Origin::zero : Origin::number};
  return of_opaque(value);
}

Origin Origins::transfer(Instruction& step) const {
  const auto of = [&](unsigned index) { return (*this)[step.getOperand(index)]; };
  switch (step.getOpcode()) {
    case Instruction::PHI: {
      Origin all;
      for (unsigned i = 0; i < step.getNumOperands(); ++i) all = of_either(all, of(i));
      return all;
    }
    case Instruction::Select: return of_either(of(1), of(2));
    case Instruction::Add: return of_sum(of(0), of(1));
    case Instruction::Sub: return of_difference(of(0), of(1));
    case Instruction::Trunc:
      if (auto* address = dyn_cast<PtrToIntOperator>(step.getOperand(0)))
        return {Origin::offset, address->getPointerOperand()};
      [[fallthrough]];
    case Instruction::ZExt:
    case Instruction::SExt:
      return of(0).kind == Origin::offset ? of(0)
                                          : Origin{of(0).kind >= Origin::pointer ? Origin::mixed : Origin::number};
    case Instruction::And:
    case Instruction::Or:
    case Instruction::Xor:
      return std::max(of(0).kind, of(1).kind) >= Origin::pointer ? Origin{Origin::mixed} : of_opaque(&step);
    case Instruction::Call:
      if (cast<CallInst>(step).getCalledOperand() == shared_offset_) return {Origin::offset, step.getOperand(0)};
      return of_opaque(&step);
    default: return isa<BinaryOperator>(step) ? Origin{Origin::number} : of_opaque(&step);
  }
}

SmallVector<Use*, 2> Origins::carriers(Value* value) const {
  auto* step = dyn_cast<Instruction>(value);
  const Origin::Kind kind = (*this)[value].kind;
  if (step == nullptr || kind < Origin::unknown || kind == Origin::mixed) return {};
  if (isa<PHINode, SelectInst>(step))
    return SmallVector<Use*, 2>(make_pointer_range(drop_begin(step->operands(), isa<SelectInst>(step) ? 1 : 0)));
  const auto kind_of = [&](unsigned index) { return (*this)[step->getOperand(index)].kind; };
  if (isa<TruncInst, ZExtInst, SExtInst>(step) && kind_of(0) == Origin::offset) return {&step->getOperandUse(0)};
  const bool adds = step->getOpcode() == Instruction::Add;
  if ((adds || step->getOpcode() == Instruction::Sub) && kind_of(0) > kind_of(1)) return {&step->getOperandUse(0)};
  if (adds && kind_of(1) > kind_of(0)) return {&step->getOperandUse(1)};
  return {};
}

}  // namespace lockstep::detail::ptx
