#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/cpu/prepare/passes.hpp"
#include "passes.hpp"

namespace lockstep::detail::amdgpu {
namespace {

class Meetings {
 public:
  Meetings(Function& function, simd::Inliner& inliner) : inliner_(inliner), dominators_(function) {}

  // The warp operations on one side of a branch, and the calls that lead to one.
  SmallVector<Instruction*> below(BasicBlock* side) {
    SmallVector<BasicBlock*> blocks;
    if (side->getSinglePredecessor() != nullptr) dominators_.getDescendants(side, blocks);
    SmallVector<Instruction*> found;
    for (BasicBlock* block : blocks) {
      for (Instruction& step : *block) {
        if (simd::waits_for_lanes(step) || lanes_named_by(step) != 0) found.push_back(&step);
      }
    }
    return found;
  }

  // The lanes of the warp that constant masks name there.
  uint32_t lanes_named_by(const Instruction& step) {
    using namespace PatternMatch;
    uint64_t mask = 0;
    if (simd::waits_for_lanes(step)) return match(step.getOperand(0), m_Shl(m_ConstantInt(mask), m_Value())) ? mask : 0;
    const auto* call = dyn_cast<CallBase>(&step);
    Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (callee == nullptr || callee->isDeclaration()) return 0;
    if (const auto [known, is_new] = named_.try_emplace(callee, 0); !is_new) return known->second;
    for (const Instruction& inner : instructions(inliner_.flatten(*callee))) mask |= lanes_named_by(inner);
    return named_[callee] = mask;
  }

 private:
  simd::Inliner& inliner_;
  DominatorTree dominators_;
  DenseMap<const Function*, uint32_t> named_;
};

struct Test {
  BranchInst* branch;
  bool side;
  Instruction* operation;
  uint32_t named;  // If the operation is a call.
};

void add(const Test& test) {
  IRBuilder<> builder(test.branch);
  Type* lane_set = builder.getInt64Ty();
  Value* others = call_library(builder, "lockstep_lanes_where", lane_set,
                               builder.CreateICmpNE(test.branch->getCondition(), builder.getInt1(test.side)));
  builder.SetInsertPoint(test.operation);
  Value* named = simd::waits_for_lanes(*test.operation)
                     ? test.operation->getOperand(0)
                     : call_library(builder, "lockstep_lanes_of_warp", lane_set, builder.getInt32(test.named));
  builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(builder.CreateIsNotNull(builder.CreateAnd(named, others)), test.operation, true));
  fail_at_run_time(builder, builder.CreateGlobalString(
                                place_of(*test.operation) +
                                "a warp operation names lanes that have taken another branch. On an AMD GPU they "
                                "cannot meet in a recursive function"));
}

}  // namespace

bool check_split_meetings(Function& function, simd::Inliner& inliner) {
  const bool is_kernel = function.hasFnAttribute(marks::kernel);
  const auto is_in_callee = [](const Instruction* step) { return !simd::waits_for_lanes(*step); };
  // A kernel's own operations meet by taking turns.
  Meetings meetings(function, inliner);
  if (is_kernel && none_of(instructions_of<CallBase>(function), [&](const CallBase* call) {
        return is_in_callee(call) && meetings.lanes_named_by(*call) != 0;
      }))
    return false;
  SmallVector<Test> tests;
  for (BranchInst* branch : instructions_of<BranchInst>(function)) {
    if (branch->isUnconditional()) continue;
    const SmallVector<Instruction*> sides[] = {meetings.below(branch->getSuccessor(1)),
                                               meetings.below(branch->getSuccessor(0))};
    if (sides[0].empty() || sides[1].empty()) continue;
    for (const bool side : {false, true}) {
      for (Instruction* operation : sides[side]) {
        if (!is_kernel || is_in_callee(operation))
          tests.push_back({branch, side, operation, meetings.lanes_named_by(*operation)});
      }
    }
  }
  for_each(tests, add);
  return !tests.empty();
}

}  // namespace lockstep::detail::amdgpu
