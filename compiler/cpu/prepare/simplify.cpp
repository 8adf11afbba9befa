// The passes that are LLVM's own.
//
// InstCombine is left out because it merges loads through phis and rewrites extensions, which turns plain vector loads
// into gathers. Jump threading is left out because it copies the code at which lanes should meet again.
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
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

constexpr unsigned most_trips = 17, most_trips_in_run = 33, most_unrolled = 500;

bool indexes_private_array(const Instruction& instruction) {
  const auto* element = dyn_cast<GetElementPtrInst>(&instruction);
  if (element == nullptr || (element->hasAllConstantIndices() && !isa<PHINode>(element->getPointerOperand())))
    return false;
  SmallVector<const Value*> objects;
  getUnderlyingObjects(element, objects);
  return any_of(objects, [](const Value* object) { return isa<AllocaInst>(object); });
}

// An array becomes separate values, and a shuffle's pattern or a vote's bit becomes a constant.
bool gains_by_unrolling(const Loop& loop) {
  return any_of(loop.blocks(), [&](const BasicBlock* block) {
    return any_of(*block, [&](const Instruction& step) {
      return indexes_private_array(step) || is_contained({Primitive::read_lane, Primitive::ballot}, primitive_of(step));
    });
  });
}

// Whether each trip takes the next of the thread's own elements. Unrolled, those make a run: see analyse/runs.hpp.
bool makes_run(const Loop& loop, ScalarEvolution& evolution) {
  const auto is_of_thread = [](const SCEV* term) {
    const auto* leaf = dyn_cast<SCEVUnknown>(term);
    return leaf != nullptr && (is_input(leaf->getValue(), thread_index) || is_input(leaf->getValue(), lane_index));
  };
  const auto takes_next = [&](Instruction& step) {
    Value* pointer = getLoadStorePointerOperand(&step);
    if (pointer == nullptr || isa<AllocaInst>(getUnderlyingObject(pointer))) return false;
    const auto* walk = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(pointer));
    return walk != nullptr && walk->getLoop() == &loop && SCEVExprContains(walk->getStart(), is_of_thread) &&
           walk->getOperand(1) == evolution.getElementSize(&step);
  };
  // A run lies in one block.
  return loop.getNumBlocks() <= 2 && any_of(*loop.getLoopLatch(), takes_next);
}

// The loop's instructions once it and its inner loops are unrolled, if that is known and few. An inner loop whose trips
// are not yet known counts once.
std::optional<unsigned> unrolled_size(const Loop& loop, const LoopInfo& loops, ScalarEvolution& evolution) {
  const unsigned trips = evolution.getSmallConstantTripCount(&loop);
  if (trips > (makes_run(loop, evolution) ? most_trips_in_run : most_trips)) return std::nullopt;
  unsigned size = 0;
  for (const BasicBlock* block : loop.blocks()) size += loops.getLoopFor(block) == &loop ? block->size() : 0;
  for (const Loop* inner : loop) size += unrolled_size(*inner, loops, evolution).value_or(most_unrolled);
  size *= std::max(trips, 1U);
  return size <= most_unrolled ? std::optional(size) : std::nullopt;
}

// Whether constants and the counters of the loops round it alone decide how long it runs.
bool is_counted(const Loop& loop) {
  SmallVector<BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  SetVector<const Value*> causes;
  for (const BasicBlock* block : exiting) causes.insert(block->getTerminator()->getOperand(0));
  for (size_t i = 0; i < causes.size(); ++i) {
    if (isa<Constant>(causes[i])) continue;
    if (!isa<PHINode, BinaryOperator, CastInst, CmpInst, SelectInst>(causes[i])) return false;
    for (const Value* operand : cast<User>(causes[i])->operands()) causes.insert(operand);
  }
  return true;
}

struct ChooseLoopsToUnroll : PassInfoMixin<ChooseLoopsToUnroll> {
  bool* has_chosen;

  PreservedAnalyses run(Function& function, FunctionAnalysisManager& analyses) const {
    const LoopInfo& loops = analyses.getResult<LoopAnalysis>(function);
    ScalarEvolution& evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    const auto trips = [&](const Loop* loop) { return evolution.getSmallConstantTripCount(loop); };
    LLVMContext& context = function.getContext();
    for (Loop* loop : loops.getLoopsInPreorder()) {
      const auto will_be_known = [&](const Loop* inner) { return trips(inner) != 0 || is_counted(*inner); };
      // The header of a loop that runs once is passed twice.
      const bool runs_once = trips(loop) == 1 || (trips(loop) == 2 && !loop->isLoopExiting(loop->getLoopLatch()));
      const bool is_chosen =
          runs_once || (trips(loop) != 0 && (gains_by_unrolling(*loop) || makes_run(*loop, evolution)) &&
                        all_of(loop->getLoopsInPreorder(), will_be_known) && unrolled_size(*loop, loops, evolution));
      if (!is_chosen) continue;
      const auto request = [&](const char* name) { return MDNode::get(context, MDString::get(context, name)); };
      loop->setLoopID(makePostTransformationMetadata(context, loop->getLoopID(), {"llvm.loop.unroll."},
                                                     {request("llvm.loop.unroll.full")}));
      *has_chosen = true;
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
