// For x86-64, LLVM 19 to 22 select `(x & ~0xffff) | narrow_load` as a load into the low part of x's register. They then
// take the register's upper 32 bits for zero, as after any other 32-bit operation, though nothing has cleared them.
#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/TargetParser/Triple.h>

#include "passes.hpp"

namespace lockstep::detail::simd {
namespace {

// What the code generator could fold into one mask or one load.
const Value* before_trimming(const Value* value, bool& has_lost_bits) {
  for (;;) {
    const auto* step = dyn_cast<Instruction>(value);
    if (step == nullptr) return value;
    const bool trims = (step->isShift() || step->getOpcode() == Instruction::And) && isa<Constant>(step->getOperand(1));
    if (!trims && !isa<CastInst, FreezeInst, ExtractElementInst>(step)) return value;
    has_lost_bits |= trims && step->getOpcode() != Instruction::Shl;
    value = step->getOperand(0);
  }
}

bool is_load_into(const Value* low, const Value* high, const DataLayout& layout) {
  bool is_masked = false, unused = false;
  before_trimming(high, is_masked);
  return is_masked && isa<LoadInst>(before_trimming(low, unused)) &&
         computeKnownBits(low, layout).countMaxActiveBits() <= 16 &&
         computeKnownBits(high, layout).countMinTrailingZeros() >= 8;
}

}  // namespace

void avoid_partial_loads(Function& function) {
  if (Triple(function.getParent()->getTargetTriple()).getArch() != Triple::x86_64) return;
  for (BinaryOperator* step : instructions_of<BinaryOperator>(function)) {
    Type* type = step->getType();
    if (!is_contained({Instruction::Or, Instruction::Add, Instruction::Xor}, step->getOpcode())) continue;
    if (!type->isIntegerTy(32) && !type->isIntegerTy(64)) continue;
    for (const unsigned side : {0, 1}) {
      Value* low = step->getOperand(side);
      if (!is_load_into(low, step->getOperand(1 - side), data_layout(function))) continue;
      InlineAsm* unchanged = InlineAsm::get(FunctionType::get(type, type, false), "", "=r,0", false);
      CallInst* hidden = IRBuilder<>(step).CreateCall(unchanged, low);
      hidden->setDoesNotAccessMemory();
      step->setOperand(side, hidden);
      break;
    }
  }
}

}  // namespace lockstep::detail::simd
