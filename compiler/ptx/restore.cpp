#include "restore.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace lockstep::detail::ptx {
namespace {

void promote_registers(Function& function) {
  FunctionAnalysisManager analyses;
  analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return DominatorTreeAnalysis(); });
  analyses.registerPass([] { return TargetIRAnalysis(); });
  analyses.registerPass([] { return AssumptionAnalysis(); });
  SROAPass(SROAOptions::PreserveCFG).run(function, analyses);
}

// A shift by a constant leaves a choice that is already made.
void fold_choices(Function& function) {
  for (SelectInst* choice : instructions_of<SelectInst>(function)) {
    if (const auto* condition = dyn_cast<ConstantInt>(choice->getCondition()))
      replace(*choice, condition->isOne() ? choice->getTrueValue() : choice->getFalseValue());
  }
}

// nvcc writes `or` for a sum whose terms have no bit in common. Only in a sum can a stride be followed.
void restore_sums(Function& function, Target& target) {
  const Function* thread_index = target.library_function("register_tid");
  for (CallInst* call : instructions_of<CallInst>(function)) {
    if (call->getCalledOperand() == thread_index)
      call->setMetadata(LLVMContext::MD_range,
                        MDBuilder(call->getContext()).createRange(APInt(32, 0), APInt(32, 1024)));
  }
  for (BinaryOperator* step : instructions_of<BinaryOperator>(function)) {
    if (step->getOpcode() != Instruction::Or || step->getType()->getScalarSizeInBits() < 32) continue;
    Value *a = step->getOperand(0), *b = step->getOperand(1);
    if (haveNoCommonBitsSet(a, b, data_layout(function))) replace(*step, IRBuilder<>(step).CreateAdd(a, b));
  }
}

}  // namespace

void restore_meaning(Function& function, Target& target) {
  EliminateUnreachableBlocks(function);
  promote_registers(function);
  fold_choices(function);
  restore_sums(function, target);
  restore_pointers(function, target);
  skip_unseen_nans(function);
}

}  // namespace lockstep::detail::ptx
