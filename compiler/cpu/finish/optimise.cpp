#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/DeadStoreElimination.h>
#include <llvm/Transforms/Scalar/DivRemPairs.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/IndVarSimplify.h>
#include <llvm/Transforms/Scalar/JumpThreading.h>
#include <llvm/Transforms/Scalar/LICM.h>
#include <llvm/Transforms/Scalar/LoopDeletion.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Scalar/LoopRotation.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Scalar/Sink.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "../thread.hpp"
#include "passes.hpp"

namespace lockstep::detail::simd {

constexpr StringLiteral marker = "lockstep-group";

// Puts back the test that prepare/inline.cpp took out, now that the calls have left the loops.
static void skip_device_copies_on_one_device(Function& function) {
  for (CallInst* call : instructions_of<CallInst>(function)) {
    if (!is_device_copy(call)) continue;
    IRBuilder<> builder(call);
    BasicBlock* before = call->getParent();
    Value* flag = function.getParent()->getOrInsertGlobal("lockstep_has_several_devices", builder.getInt8Ty());
    Value* has_several = builder.CreateIsNotNull(builder.CreateLoad(builder.getInt8Ty(), flag));
    MDNode* rarely = MDBuilder(function.getContext()).createUnlikelyBranchWeights();
    BasicBlock* finding = SplitBlockAndInsertIfThen(has_several, call->getIterator(), false, rarely)->getParent();
    builder.SetInsertPoint(call);
    PHINode* address = builder.CreatePHI(call->getType(), 2);
    call->replaceAllUsesWith(address);
    call->moveBefore(*finding, finding->begin());
    address->addIncoming(call->getArgOperand(0), before);
    address->addIncoming(call, finding);
  }
}

void set_aside(Function& function) {
  function.addFnAttr(marker);
  function.addFnAttr(Attribute::NoInline);
  function.addFnAttr(Attribute::OptimizeNone);
}

bool take_back(Function& function) {
  if (!function.hasFnAttribute(marker)) return false;
  function.removeFnAttr(marker);
  function.removeFnAttr(Attribute::OptimizeNone);
  return true;
}

void optimise(Function& function, FunctionAnalysisManager& analyses) {
  FunctionPassManager passes;
  const auto add = [&](auto... more) { (passes.addPass(std::move(more)), ...); };
  const auto add_for_loops = [&](bool uses_memory, auto... more) {
    LoopPassManager loop_passes;
    (loop_passes.addPass(std::move(more)), ...);
    passes.addPass(createFunctionToLoopPassAdaptor(std::move(loop_passes), uses_memory));
  };
  add(SROAPass(SROAOptions::ModifyCFG), SimplifyCFGPass(), EarlyCSEPass(), ADCEPass(), InstCombinePass(),
      JumpThreadingPass(), SimplifyCFGPass());
  add_for_loops(true, LoopRotatePass(), LICMPass(LICMOptions()));
  add_for_loops(false, IndVarSimplifyPass(), LoopDeletionPass(), LoopFullUnrollPass(3));
  add(LoopUnrollPass(LoopUnrollOptions(2, true)), SimplifyCFGPass(), EarlyCSEPass(true), InstCombinePass(), DSEPass());
  add_for_loops(true, LICMPass(LICMOptions()));
  add(SinkingPass(), DivRemPairsPass(), SimplifyCFGPass());
  passes.run(function, analyses);
  skip_device_copies_on_one_device(function);
}

}  // namespace lockstep::detail::simd
