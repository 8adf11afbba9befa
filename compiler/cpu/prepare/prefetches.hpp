// What the passes that prefetch share.
#pragma once

#include "../analyse/shapes.hpp"

namespace lockstep::detail::simd {

inline void add_prefetch(Instruction& place, Value* address, uint64_t bytes) {
  IRBuilder<> builder(&place);
  auto* type = FunctionType::get(builder.getVoidTy(), {address->getType(), builder.getInt64Ty()}, false);
  builder.CreateCall(declare(*place.getModule(), Primitive::prefetch, type), {address, builder.getInt64(bytes)});
}

// Computes addresses again before one instruction, from other operands than they had.
struct Repeater {
  Instruction& place;
  const DominatorTree& dominators;

  static bool may_repeat(const Instruction& step) { return is_pure(step) && isSafeToSpeculativelyExecute(&step); }
  bool is_known(const Instruction& step) const { return dominators.dominates(&step, &place); }

  // Null if `change` gives null for an operand.
  Value* with_operands(Instruction& step, function_ref<Value*(Value*)> change) const {
    const SmallVector<Value*> operands = to_vector(map_range(step.operand_values(), change));
    if (is_contained(operands, nullptr)) return nullptr;
    if (equal(operands, step.operand_values()) && is_known(step)) return &step;
    Instruction* again = IRBuilder<>(&place).Insert(step.clone());
    again->dropPoisonGeneratingFlags();
    for (const auto& [index, operand] : enumerate(operands)) again->setOperand(index, operand);
    return again;
  }
};

}  // namespace lockstep::detail::simd
