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

bool indexes_private_array(const Loop& loop) {
  return any_of(loop.blocks(), [&](const BasicBlock* block) {
    return any_of(*block, [&](const Instruction& instruction) {
      const auto* element = dyn_cast<GetElementPtrInst>(&instruction);
      return element != nullptr && !element->hasAllConstantIndices() && isa<AllocaInst>(getUnderlyingObject(element));
    });
  });
}

// The loop's instructions once it and its inner loops are unrolled, if that is known and few.
std::optional<unsigned> unrolled_size(const Loop& loop, const LoopInfo& loops, ScalarEvolution& evolution) {
  constexpr unsigned most_trips = 17, most_unrolled = 500;
  const unsigned trips = evolution.getSmallConstantTripCount(&loop);
  if (trips == 0 || trips > most_trips) return std::nullopt;
  unsigned size = 0;
  for (const BasicBlock* block : loop.blocks()) size += loops.getLoopFor(block) == &loop ? block->size() : 0;
  for (const Loop* inner : loop) size += unrolled_size(*inner, loops, evolution).value_or(most_unrolled);
  return size * trips <= most_unrolled ? std::optional(size * trips) : std::nullopt;
}

struct ChooseLoopsToUnroll : PassInfoMixin<ChooseLoopsToUnroll> {
  static PreservedAnalyses run(Function& function, FunctionAnalysisManager& analyses) {
    const LoopInfo& loops = analyses.getResult<LoopAnalysis>(function);
    ScalarEvolution& evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    LLVMContext& context = function.getContext();
    for (Loop* loop : loops.getLoopsInPreorder()) {
      if (!indexes_private_array(*loop) || !unrolled_size(*loop, loops, evolution)) continue;
      const auto request = [&](const char* name) { return MDNode::get(context, MDString::get(context, name)); };
      loop->setLoopID(makePostTransformationMetadata(context, loop->getLoopID(), {"llvm.loop.unroll."},
                                                     {request("llvm.loop.unroll.full")}));
    }
    return PreservedAnalyses::all();
  }
};

}  // namespace

void simplify(Function& function) {
  ScalarizerPassOptions scalars;
  scalars.ScalarizeLoadStore = true;
  // A few speculated instructions make `a && b` one condition instead of two branches.
  const auto flow = SimplifyCFGOptions().bonusInstThreshold(4);
  run(function, LowerExpectIntrinsicPass(), LowerConstantIntrinsicsPass(), SROAPass(SROAOptions::ModifyCFG),
      ScalarizerPass(scalars), EarlyCSEPass(), SimplifyCFGPass(flow), SROAPass(SROAOptions::ModifyCFG),
      InstSimplifyPass(), EarlyCSEPass(true), SimplifyCFGPass(flow), ADCEPass());
}

void unroll_over_private_arrays(Function& thread) {
  if (instructions_of<AllocaInst>(thread).empty()) return;
  run(thread, LoopSimplifyPass(), ChooseLoopsToUnroll(), createFunctionToLoopPassAdaptor(LoopFullUnrollPass(3, true)));
  simplify(thread);
}

void canonicalise_flow(Function& function) {
  run(function, LowerSwitchPass(), FixIrreduciblePass(), LoopSimplifyPass(), LCSSAPass());
}

}  // namespace lockstep::detail::simd
