// The passes that are LLVM's own.
//
// InstCombine is left out because it merges loads through phis and rewrites extensions, which turns plain vector loads
// into gathers. Jump threading is left out because it copies the code at which lanes should meet again.
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/InstSimplifyPass.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Scalar/LowerConstantIntrinsics.h>
#include <llvm/Transforms/Scalar/LowerExpectIntrinsic.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/Scalarizer.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/FixIrreducible.h>
#include <llvm/Transforms/Utils/LCSSA.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/LowerSwitch.h>

#include "passes.hpp"

namespace lockstep::detail::simd {
namespace {

class Analyses {
 public:
  Analyses() {
    // Only the basic alias analysis: the others know nothing of what other threads do during a barrier.
    functions.registerPass([] {
      AAManager alias;
      alias.registerFunctionAnalysis<BasicAA>();
      return alias;
    });
    builder_.registerModuleAnalyses(modules_);
    builder_.registerCGSCCAnalyses(components_);
    builder_.registerFunctionAnalyses(functions);
    builder_.registerLoopAnalyses(loops_);
    builder_.crossRegisterProxies(loops_, functions, components_, modules_);
  }

 private:
  PassBuilder builder_;
  LoopAnalysisManager loops_;

 public:
  FunctionAnalysisManager functions;

 private:
  CGSCCAnalysisManager components_;
  ModuleAnalysisManager modules_;
};

template <class... Passes>
void run(Function& function, Passes... passes) {
  FunctionPassManager manager;
  (manager.addPass(std::move(passes)), ...);
  Analyses analyses;
  manager.run(function, analyses.functions);
}

struct ChooseLoopsToUnroll : PassInfoMixin<ChooseLoopsToUnroll> {
  bool* has_chosen;

  PreservedAnalyses run(Function& function, FunctionAnalysisManager& analyses) const {
    const LoopInfo& loops = analyses.getResult<LoopAnalysis>(function);
    ScalarEvolution& evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    LLVMContext& context = function.getContext();
    for (Loop* loop : loops.getLoopsInPreorder()) {
      if (!is_worth_unrolling(*loop, loops, evolution)) continue;
      const auto request = [&](const char* name) { return MDNode::get(context, MDString::get(context, name)); };
      loop->setLoopID(makePostTransformationMetadata(context, loop->getLoopID(), {"llvm.loop.unroll."},
                                                     {request("llvm.loop.unroll.full")}));
      *has_chosen = true;
    }
    return PreservedAnalyses::all();
  }
};

}  // namespace

void promote_variables(Function& function) { run(function, SROAPass(SROAOptions::ModifyCFG)); }

void simplify(Function& function) {
  ScalarizerPassOptions scalars;
  scalars.ScalarizeLoadStore = true;
  // A few speculated instructions make `a && b` one condition instead of two branches.
  const auto flow = SimplifyCFGOptions().bonusInstThreshold(4);
  run(function, LowerExpectIntrinsicPass(), LowerConstantIntrinsicsPass(), SROAPass(SROAOptions::ModifyCFG),
      ScalarizerPass(scalars), EarlyCSEPass(), SimplifyCFGPass(flow), SROAPass(SROAOptions::ModifyCFG),
      InstSimplifyPass(), EarlyCSEPass(true), SimplifyCFGPass(flow), ADCEPass());
}

void unroll_short_loops(Function& thread) {
  // An inner loop's trips may show only once the outer one is gone.
  bool has_chosen = true;
  for (unsigned round = 0; round < 3 && std::exchange(has_chosen, false); ++round) {
    run(thread, LoopSimplifyPass(), ChooseLoopsToUnroll{{}, &has_chosen},
        createFunctionToLoopPassAdaptor(LoopFullUnrollPass(3, true)));
    simplify(thread);
  }
}

void canonicalise_flow(Function& function) {
  run(function, LowerSwitchPass(), FixIrreduciblePass(), LoopSimplifyPass(), LCSSAPass());
}

}  // namespace lockstep::detail::simd
