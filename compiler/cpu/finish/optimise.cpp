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

#include "passes.hpp"

namespace lockstep::detail::simd {

constexpr StringLiteral marker = "lockstep-group";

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
}

}  // namespace lockstep::detail::simd
