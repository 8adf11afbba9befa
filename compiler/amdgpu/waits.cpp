// A wavefront has one program counter. Lanes that leave a loop stand still until all have left it, and the two sides of
// a branch run one after the other. The SIMD engine's analyses tell which kernels would hang or go wrong for that.
#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/cpu/analyse/hazards.hpp"
#include "compiler/cpu/prepare/passes.hpp"
#include "compiler/cpu/schedule/regions.hpp"
#include "compiler/passes/meaning.hpp"
#include "passes.hpp"

namespace lockstep::detail::amdgpu {
namespace {

using simd::Primitive;
using simd::primitive_of;

bool is_wait(const Instruction& step) {
  return simd::waits_for_lanes(step) || is_contained({Primitive::barrier, Primitive::yield}, primitive_of(step));
}

bool may_watch_or_wait(const Instruction& step) {
  const auto* call = dyn_cast<CallBase>(&step);
  return is_wait(step) || isa<FenceInst>(step) || (call != nullptr && call->isInlineAsm()) ||
         ((step.isAtomic() || step.isVolatile()) && !step.use_empty());
}

bool reaches(Function& function, function_ref<bool(const Instruction&)> is_sought) {
  return any_of(reachable_from(function),
                [&](const Function* callee) { return any_of(instructions(*callee), is_sought); });
}

// Most kernels are spared the analyses.
bool may_wait(Function& function) { return reaches(function, may_watch_or_wait); }

// The program's device code is all here, so a pointer can only lead to a function of its type whose address is taken.
// Each of those that may wait gets a direct call, which can be inlined.
void name_callees_that_wait(Module& device) {
  SmallVector<CallBase*> indirect;
  SmallVector<Function*> candidates;
  for (Function& function : device) {
    if (!function.isDeclaration() && function.hasAddressTaken()) candidates.push_back(&function);
    copy_if(instructions_of<CallBase>(function), std::back_inserter(indirect),
            [](const CallBase* call) { return call->isIndirectCall(); });
  }
  // A candidate may wait only through such a call of its own.
  for (auto* found = candidates.begin();
       (found = find_if(candidates, [](Function* each) { return may_wait(*each); })) != candidates.end();) {
    for (CallBase* call : indirect) {
      if (call->getFunctionType() == (*found)->getFunctionType()) promoteCallWithIfThenElse(*call, *found);
    }
    candidates.erase(found);
  }
}

// A loop that offers its core waits for other blocks alone.
void drop_yields_to_other_blocks(Function& function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  SmallPtrSet<const Loop*, 4> offering;
  for (const CallInst* call : instructions_of<CallInst>(function)) {
    if (call->getCalledOperand()->getName() == "lockstep_offer_core")
      offering.insert(loops.getLoopFor(call->getParent()));
  }
  for (Instruction* step : instructions_of(function)) {
    if (primitive_of(*step) != Primitive::yield) continue;
    const Loop* loop = loops.getLoopFor(step->getParent());
    if (any_of(offering, [&](const Loop* inner) { return inner != nullptr && loop->contains(inner); }))
      step->eraseFromParent();
  }
}

// A thread that ends has arrived at every barrier, so the others may read what it wrote on its way out. Its wavefront,
// though, may pass the barrier first.
bool may_write_and_leave(Function& thread, const simd::Shapes& shapes) {
  df_iterator_default_set<BasicBlock*> before_barrier, before_write;
  const auto add = [](BasicBlock& block, auto& blocks) {
    for_each(inverse_depth_first_ext(&block, blocks), [](const BasicBlock*) {});
  };
  for (BasicBlock& block : thread) {
    if (any_of(block, simd::is_barrier)) add(block, before_barrier);
    if (any_of(block, [](const Instruction& step) {
          return isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst, MemIntrinsic>(step);
        }))
      add(block, before_write);
  }
  return any_of(before_barrier, [&](BasicBlock* block) {
    const auto stays = [&](BasicBlock* next) { return before_barrier.contains(next); };
    const auto writes_and_leaves = [&](BasicBlock* next) { return !stays(next) && before_write.contains(next); };
    return any_of(successors(block), stays) && any_of(successors(block), writes_and_leaves) &&
           !shapes[block->getTerminator()->getOperand(0)].is_block_uniform();
  });
}

// Whether some lanes of a warp may pass a warp operation by, and come to another.
bool may_skip_operation(const simd::Shapes& shapes) {
  Function& thread = shapes.structure().function();
  const simd::Blocks past_all = simd::blocks_that_cannot_reach(thread, simd::waits_for_lanes);
  const PostDominatorTree post_dominators(thread);
  return any_of(instructions_of<BranchInst>(thread), [&](BranchInst* branch) {
    if (branch->isUnconditional() || shapes[branch->getCondition()].is_uniform() ||
        any_of(successors(branch), [&](const BasicBlock* next) { return past_all.contains(next); }))
      return false;
    df_iterator_default_set<BasicBlock*> seen;
    seen.insert(post_dominators[branch->getParent()]->getIDom()->getBlock());
    return any_of(successors(branch), [&](BasicBlock* next) {
      return any_of(depth_first_ext(next, seen),
                    [](BasicBlock* block) { return any_of(*block, simd::waits_for_lanes); });
    });
  });
}

// Gives `flat` the attributes for what it finds. Tells whether its masks may show a split meeting only as it runs.
bool look_for_splits(Function& flat) {
  if (none_of(instructions(flat), is_wait)) return false;
  Function* thread = simd::bind_builtins(flat);
  // Where lanes wait in loops is known already, and Regions would take time over it.
  for (Instruction* step : instructions_of(*thread)) {
    if (primitive_of(*step) == Primitive::yield) step->eraseFromParent();
  }
  simd::forward_argument_copies(*thread);
  simd::simplify(*thread);
  simd::unroll_short_loops(*thread);
  simd::place_shared_variables(*thread);
  simd::simplify(*thread);
  meaning::trust_indices(*thread);
  simd::canonicalise_flow(*thread);
  constexpr simd::Layout warp{32, 1, simd::Fit::aligned};
  bool may_skip = false;
  {
    const simd::Structure structure(*thread);
    const simd::Shapes shapes(structure, warp);
    if (simd::find_split_warp_operation(shapes)) flat.addFnAttr(split_meetings);
    may_skip = may_skip_operation(shapes);
    if (may_write_and_leave(*thread, shapes)) flat.addFnAttr(split_barriers);
  }
  if (count_if(instructions(*thread), simd::is_barrier) > 1) {
    const simd::Regions regions(*thread, warp);
    if (!simd::RegionShapes(regions, warp).are_in_step()) flat.addFnAttr(split_barriers);
  }
  thread->eraseFromParent();
  return may_skip;
}

// The optimiser knows nothing of a function that is only declared, and so leaves its calls where they are.
void hold(CallInst& call) {
  const Function& primitive = *call.getCalledFunction();
  call.setCalledFunction(
      call.getModule()->getOrInsertFunction((primitive.getName() + held_suffix).str(), primitive.getFunctionType()));
}

// A copy of the kernel to take its place, or null if it runs as it is.
Function* with_held_waits(Function& kernel, simd::Inliner& inliner) {
  ValueToValueMapTy map;
  Function* flat = CloneFunction(&inliner.flatten(kernel), map);
  const auto is_chosen = [](Function& callee) { return !simd::is_for_one_lane(&callee) && may_wait(callee); };
  // Lanes may come to one wait at different depths.
  for (Function* callee : absorb_calls(*flat, inliner, is_chosen)) {
    if (reaches(*callee, simd::waits_for_lanes)) flat->addFnAttr(split_meetings);
    if (reaches(*callee, simd::is_barrier)) flat->addFnAttr(split_barriers);
  }
  simd::canonicalise_flow(*flat);
  simd::yield_in_spin_loops(*flat);
  drop_yields_to_other_blocks(*flat);
  const bool may_skip = look_for_splits(*flat);
  const bool takes_turns = simd::calls(*flat, Primitive::yield) || flat->hasFnAttribute(split_meetings) ||
                           flat->hasFnAttribute(split_barriers);
  if (!takes_turns && !may_skip) {
    flat->eraseFromParent();
    return nullptr;
  }
  // A check costs less than turns do, and most masks name only the lanes that are there.
  if (!takes_turns) {
    check_for_missed_meetings(*flat);
    return flat;
  }
  if (may_skip) flat->addFnAttr(split_meetings);
  for (CallInst* call : instructions_of<CallInst>(*flat)) {
    if (is_wait(*call)) hold(*call);
  }
  flat->addFnAttr(held_waits);
  // It must not become part of another, whose lanes do not take turns.
  flat->removeFnAttr(Attribute::AlwaysInline);
  flat->addFnAttr(Attribute::NoInline);
  return flat;
}

void explain(const Function& function, const Function& flat) {
  const DISubprogram& source = *function.getSubprogram();
  errs() << source.getFilename() << ':' << source.getLine() << ": the lanes of '"
         << demangle(function.getName().split('.').first) << "' take turns: "
         << (flat.hasFnAttribute(split_meetings)   ? "they may meet at different warp operations"
             : flat.hasFnAttribute(split_barriers) ? "they may wait at different barriers"
                                                   : "a loop may wait for another thread")
         << '\n';
}

}  // namespace

void expose_unread_votes(Module& device) {
  for (const char* name : {"synchronize_block", "wait_with_block"}) {
    Function* barrier = device.getFunction(std::string(marks::ptx_library) + name);
    if (barrier == nullptr) continue;
    for (User* user : to_vector(barrier->users())) {
      InlineFunctionInfo info;
      InlineFunction(*cast<CallBase>(user), info);
    }
  }
}

void hold_waits(Module& device, bool explains) {
  name_callees_that_wait(device);
  SmallVector<Function*> kernels;
  for (Function& function : device) {
    if (function.hasFnAttribute(marks::kernel) && may_wait(function)) kernels.push_back(&function);
  }
  SmallVector<std::pair<Function*, Function*>> replacements;
  {
    simd::Inliner inliner;
    for (Function* kernel : kernels) {
      if (Function* flat = with_held_waits(*kernel, inliner)) replacements.emplace_back(kernel, flat);
    }
  }
  for (const auto& [function, flat] : replacements) {
    if (explains && flat->hasFnAttribute(held_waits) && function->getSubprogram() != nullptr) explain(*function, *flat);
    flat->takeName(function);
    flat->setLinkage(function->getLinkage());
    function->replaceAllUsesWith(flat);
    function->eraseFromParent();
  }
}

}  // namespace lockstep::detail::amdgpu
