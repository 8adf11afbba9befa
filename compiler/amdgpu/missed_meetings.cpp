// A mask may name lanes that have taken another branch. That is harmless only if they meet nobody after it. No lane
// can tell those that are away anything, so each remembers whom it has missed, and looks for them later.
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <map>

#include "compiler/cpu/prepare/passes.hpp"
#include "passes.hpp"

namespace lockstep::detail::amdgpu {

void check_for_missed_meetings(Function& flat) {
  LLVMContext& context = flat.getContext();
  IRBuilder<> builder(&flat.getEntryBlock().front());
  Type* lane_set = builder.getInt64Ty();
  AllocaInst* missed = builder.CreateAlloca(lane_set);
  AllocaInst* site = builder.CreateAlloca(builder.getInt32Ty());
  builder.CreateStore(builder.getInt64(0), missed);
  builder.CreateStore(builder.getInt32(0), site);

  BasicBlock* failure = BasicBlock::Create(context, "missed", &flat);
  const auto fail_if = [&](Value* condition) {
    Instruction* next = &*builder.GetInsertPoint();
    BasicBlock* block = next->getParent();
    BasicBlock* rest = block->splitBasicBlock(next);
    ReplaceInstWithInst(block->getTerminator(), BranchInst::Create(failure, rest, condition));
    builder.SetInsertPoint(next);
  };
  std::map<std::string, unsigned> places;
  for (Instruction* step : instructions_of(flat)) {
    builder.SetInsertPoint(step);
    if (isa<ReturnInst>(step)) {
      fail_if(call_library(builder, "lockstep_have_missed_each_other", builder.getInt1Ty(),
                           builder.CreateLoad(lane_set, missed)));
    }
    if (!simd::waits_for_lanes(*step)) continue;
    const unsigned number = places.try_emplace(place_of(*step), places.size()).first->second;
    Value* present = call_library(builder, "lockstep_active_lanes", lane_set);
    Value* before = builder.CreateLoad(lane_set, missed);
    fail_if(builder.CreateIsNotNull(builder.CreateAnd(before, present)));
    Value* absent = builder.CreateAnd(step->getOperand(0), builder.CreateNot(present));
    builder.CreateStore(builder.CreateOr(before, absent), missed);
    builder.CreateStore(builder.CreateSelect(builder.CreateIsNull(before), builder.getInt32(number),
                                             builder.CreateLoad(builder.getInt32Ty(), site)),
                        site);
  }

  builder.SetInsertPoint(failure);
  Value* index = builder.CreateLoad(builder.getInt32Ty(), site);
  Value* text = PoisonValue::get(builder.getPtrTy());
  for (const auto& [place, number] : places) {
    Value* own = builder.CreateGlobalString(
        place +
        "a warp operation's mask names threads that go to another one instead. Give each its own mask or, if "
        "the two are meant to meet, put them in the two branches of one if");
    text = builder.CreateSelect(builder.CreateICmpEQ(index, builder.getInt32(number)), own, text);
  }
  fail_at_run_time(builder, text);
  builder.CreateUnreachable();
  simd::promote_variables(flat);
}

}  // namespace lockstep::detail::amdgpu
