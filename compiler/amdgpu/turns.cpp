// Gives each lane a program counter of its own. The function is cut at its waits, and put in a loop:
//
//   do {
//     if (this lane is not held) run from where it stopped, to its next wait or to the end;
//     with all lanes: release those whose barrier or warp operation is complete;
//   } while (some lane has not ended);
#include <llvm/ADT/BitVector.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/cpu/analyse/structure.hpp"
#include "passes.hpp"

namespace lockstep::detail::amdgpu {
namespace {

using simd::Primitive;

Function* primitive_held_by(const Instruction& step) {
  const auto* call = dyn_cast<CallInst>(&step);
  StringRef name = call != nullptr ? call->getCalledOperand()->getName() : "";
  return name.consume_back(held_suffix) ? step.getModule()->getFunction(name) : nullptr;
}

Primitive kind_of(const Instruction& step) { return simd::primitive_of(primitive_held_by(step)); }

void inline_call(CallInst& call) {
  InlineFunctionInfo info;
  InlineFunction(call, info);
}

// Chooses the waits at which the function is cut. A warp operation whose lanes are sure to be together needs none.
class CutFinder {
 public:
  explicit CutFinder(Function& function) : function_(function) {}

  SetVector<CallInst*> find() {
    for (CallInst* call : instructions_of<CallInst>(function_)) {
      const Primitive kind = kind_of(*call);
      if (kind != Primitive::none && (!simd::is_warp_operation(kind) || function_.hasFnAttribute(split_meetings)))
        cuts_.insert(call);
    }
    for (size_t known = 0; std::exchange(known, cuts_.size()) != cuts_.size();) {
      break_cycles();
      for (size_t i = 0; i < cuts_.size(); ++i) {
        if (!gathers_all(*cuts_[i])) spread_from(*cuts_[i]);
      }
    }
    return cuts_;
  }

 private:
  bool gathers_all(const Instruction& step) const {
    return kind_of(step) == Primitive::barrier && !function_.hasFnAttribute(split_barriers);
  }

  // Lanes resume in the middle of a loop that has a cut. Unless each trip passes one, that loop would have two entries.
  void break_cycles() {
    const DominatorTree dominators(function_);
    const LoopInfo loops(dominators);
    SmallVector<std::pair<BasicBlock*, BasicBlock*>> back_edges;
    for (const Loop* loop : loops.getLoopsInPreorder()) {
      const auto inside = to_vector(make_filter_range(cuts_, [&](const CallInst* cut) { return loop->contains(cut); }));
      SmallVector<BasicBlock*> latches;
      if (!inside.empty()) loop->getLoopLatches(latches);
      for (BasicBlock* latch : SetVector<BasicBlock*>(latches.begin(), latches.end())) {
        if (none_of(inside, [&](const CallInst* cut) { return dominators.dominates(cut->getParent(), latch); }))
          back_edges.emplace_back(latch, loop->getHeader());
      }
    }
    for (const auto& [latch, header] : back_edges) {
      IRBuilder<> builder(SplitBlockPredecessors(header, {latch}, ".again")->getTerminator());
      cuts_.insert(call_library(builder, ("lockstep_yield" + held_suffix).str(), builder.getVoidTy()));
    }
  }

  // From here on, lanes may be in different rounds.
  void spread_from(CallInst& cut) {
    SmallVector<BasicBlock*> work;
    const auto walk = [&](Instruction* step, const Value* gathered) {
      for (; !step->isTerminator(); step = step->getNextNode()) {
        auto* call = dyn_cast<CallInst>(step);
        if (call != nullptr && cuts_.contains(call)) return;
        if (!simd::is_warp_operation(kind_of(*step)) || step->getOperand(0) == gathered) continue;
        cuts_.insert(call);
        return;
      }
      append_range(work, successors(step));
    };
    walk(cut.getNextNode(), simd::is_warp_operation(kind_of(cut)) ? cut.getOperand(0) : nullptr);
    simd::Blocks seen;
    while (!work.empty()) {
      BasicBlock* block = work.pop_back_val();
      if (seen.insert(block).second) walk(&block->front(), nullptr);
    }
  }

  Function& function_;
  SetVector<CallInst*> cuts_;
};

class Turns {
 public:
  explicit Turns(Function& function)
      : function_(function), builder_(function.getContext()), exchanges_(function.hasFnAttribute(split_meetings)) {}

  void build(ArrayRef<CallInst*> waits) {
    BasicBlock& entry = function_.getEntryBlock();
    // The entry runs once, so its values need no slots and stay in scalar registers.
    const auto first =
        find_if(entry, [&](Instruction& step) { return step.isTerminator() || is_contained(waits, &step); });
    BasicBlock* start = entry.splitBasicBlock(first, "start");
    for (CallInst* wait : waits) split_at(*wait);
    assign_slots();

    builder_.SetInsertPoint(entry.getTerminator());
    place_ = variable(builder_.getInt32(0));
    for (AllocaInst** flag : {&has_ended_, &at_barrier_, &at_warp_, &is_vote_}) *flag = variable(builder_.getFalse());
    lanes_ = variable(builder_.getInt64(0));
    value_ = variable(builder_.getInt32(0));
    source_ = variable(builder_.getInt32(0));
    round_ = BasicBlock::Create(function_.getContext(), "round", &function_, start);
    settle_ = BasicBlock::Create(function_.getContext(), "settle", &function_);
    entry.getTerminator()->setSuccessor(0, round_);
    end_lanes_at_returns();

    builder_.SetInsertPoint(round_);
    // No pass may copy a block with this, which would give the loop a second entry.
    builder_.CreateIntrinsic(builder_.getVoidTy(), Intrinsic::amdgcn_wave_barrier, {});
    Value* is_idle = builder_.CreateOr({read(has_ended_), read(at_barrier_), read(at_warp_)});
    SwitchInst* choice =
        builder_.CreateSwitch(builder_.CreateSelect(is_idle, builder_.getInt32(-1), read(place_)), settle_);
    choice->addCase(builder_.getInt32(0), start);
    for (const auto& [index, cut] : enumerate(cuts_)) {
      choice->addCase(builder_.getInt32(index + 1), cut.after);
      stop_at(cut, index);
      resume_at(cut, index);
    }
    CallInst* turn = settle();
    for (const Cut& cut : cuts_) cut.wait->eraseFromParent();
    DominatorTree dominators(function_);
    PromoteMemToReg(variables_, dominators);
    inline_call(*turn);
  }

 private:
  struct Cut {
    CallInst* wait;  // It ends its block.
    BasicBlock* after;
  };

  // A value that crosses cuts.
  struct Kept {
    AllocaInst* variable;
    BitVector cuts;
    unsigned slot;
  };

  struct Slot {
    AllocaInst* variable;
    BitVector cuts;
  };

  AllocaInst* variable(Value* first) {
    IRBuilder<> entry(&function_.getEntryBlock().front());
    AllocaInst* made = variables_.emplace_back(entry.CreateAlloca(first->getType()));
    entry.CreateStore(first, made);
    return made;
  }

  Value* read(AllocaInst* from) { return builder_.CreateLoad(from->getAllocatedType(), from); }

  // Lanes that have met are all at one place, and do the operation there. If they may not be, the loop does it.
  void split_at(CallInst& wait) {
    if (result_ == nullptr) result_ = variable(PoisonValue::get(builder_.getInt64Ty()));
    BasicBlock* after = wait.getParent()->splitBasicBlock(wait.getNextNode(), "resume");
    cuts_.push_back({&wait, after});
    builder_.SetInsertPoint(&after->front());
    if (simd::is_warp_operation(kind_of(wait)) && !exchanges_) {
      wait.replaceAllUsesWith(builder_.Insert(wait.clone()));
    } else if (!wait.use_empty()) {
      counts_votes_ |= kind_of(wait) == Primitive::barrier;
      wait.replaceAllUsesWith(builder_.CreateTrunc(read(result_), wait.getType()));
    }
  }

  // Each slot is alive round the whole loop, so values that cross no cut together share one.
  void assign_slots() {
    SmallVector<Instruction*> values;
    for (Instruction& value : instructions(function_)) {
      if (value.getParent()->isEntryBlock() || value.use_empty()) continue;
      const simd::Blocks live = simd::blocks_entered_live(value);
      BitVector crossed(cuts_.size());
      for (const auto& [index, cut] : enumerate(cuts_)) crossed[index] = live.contains(cut.after);
      if (crossed.none()) continue;
      values.push_back(&value);
      kept_.push_back({nullptr, crossed, 0});
    }
    for (const auto& [value, kept] : zip(values, kept_)) {
      Type* type = value->getType();
      const auto fits = [&, &cuts = kept.cuts](const Slot& slot) {
        return slot.variable->getAllocatedType() == type && !slot.cuts.anyCommon(cuts);
      };
      kept.slot = find_if(slots_, fits) - slots_.begin();
      if (kept.slot == slots_.size()) slots_.push_back({variable(PoisonValue::get(type)), BitVector(cuts_.size())});
      slots_[kept.slot].cuts |= kept.cuts;
      kept.variable = variables_.emplace_back(DemoteRegToStack(*value));
    }
  }

  void forget_slots() {
    for (const Slot& slot : slots_)
      builder_.CreateStore(PoisonValue::get(slot.variable->getAllocatedType()), slot.variable);
  }

  void end_lanes_at_returns() {
    for (ReturnInst* end : instructions_of<ReturnInst>(function_)) {
      builder_.SetInsertPoint(end);
      forget_slots();
      builder_.CreateStore(builder_.getTrue(), has_ended_);
      builder_.CreateBr(settle_);
      end->eraseFromParent();
    }
  }

  void stop_at(const Cut& cut, unsigned index) {
    Instruction* end = cut.wait->getParent()->getTerminator();
    end->setSuccessor(0, settle_);
    builder_.SetInsertPoint(end);
    forget_slots();
    for (const Kept& kept : kept_) {
      if (kept.cuts[index]) builder_.CreateStore(read(kept.variable), slots_[kept.slot].variable);
    }
    builder_.CreateStore(builder_.getInt32(index + 1), place_);
    const Primitive kind = kind_of(*cut.wait);
    const auto keep = [&](unsigned operand, AllocaInst* to) {
      builder_.CreateStore(builder_.CreateZExt(cut.wait->getArgOperand(operand), to->getAllocatedType()), to);
    };
    if (kind == Primitive::yield) return;
    builder_.CreateStore(builder_.getTrue(), kind == Primitive::barrier ? at_barrier_ : at_warp_);
    keep(0, kind == Primitive::barrier ? value_ : lanes_);
    if (kind == Primitive::barrier || !exchanges_) return;
    builder_.CreateStore(builder_.getInt1(kind == Primitive::ballot), is_vote_);
    if (kind != Primitive::synchronize) keep(1, value_);
    if (kind == Primitive::read_lane) keep(2, source_);
  }

  void resume_at(const Cut& cut, unsigned index) {
    builder_.SetInsertPoint(&cut.after->front());
    for (const Kept& kept : kept_) {
      if (kept.cuts[index]) builder_.CreateStore(read(slots_[kept.slot].variable), kept.variable);
    }
  }

  // See backends/hip/frontend/library/turns.hpp.
  CallInst* settle() {
    builder_.SetInsertPoint(settle_);
    builder_.SetCurrentDebugLocation(cuts_.front().wait->getDebugLoc());
    CallInst* turn = builder_.CreateCall(
        function_.getParent()->getFunction("lockstep_next_turn"),
        {read(has_ended_), read(at_barrier_), read(at_warp_), read(is_vote_), read(lanes_), read(value_), read(source_),
         builder_.getInt1(exchanges_), builder_.getInt1(counts_votes_)});
    const auto flag = [&](unsigned index) {
      return builder_.CreateIsNotNull(builder_.CreateExtractValue(turn, index));
    };
    builder_.CreateStore(builder_.CreateExtractValue(turn, 0), result_);
    for (AllocaInst* wait : {at_barrier_, at_warp_})
      builder_.CreateStore(builder_.CreateAnd(read(wait), flag(1)), wait);
    Value* is_stuck = builder_.CreateAnd(flag(3), read(at_warp_));

    BasicBlock* done = BasicBlock::Create(function_.getContext(), "done", &function_);
    MDNode* once = MDNode::getDistinct(
        function_.getContext(), {nullptr, option("llvm.loop.unroll.disable"), option("llvm.loop.disable_nonforced")});
    once->replaceOperandWith(0, once);
    builder_.CreateCondBr(flag(2), done, round_)->setMetadata(LLVMContext::MD_loop, once);
    builder_.SetInsertPoint(done);
    Instruction* end = builder_.CreateRetVoid();
    builder_.SetInsertPoint(SplitBlockAndInsertIfThen(is_stuck, end, true));
    report_stuck_lane();
    return turn;
  }

  // A message needs the host's help, which costs a launch something. Only split meetings are likely to need it.
  void report_stuck_lane() {
    if (!exchanges_) {
      builder_.CreateIntrinsic(builder_.getVoidTy(), Intrinsic::trap, {});
      return;
    }
    Value* text = PoisonValue::get(builder_.getPtrTy());
    for (const auto& [index, cut] : enumerate(cuts_)) {
      if (!simd::is_warp_operation(kind_of(*cut.wait))) continue;
      Value* own = builder_.CreateGlobalString(
          place_of(*cut.wait) + "a warp operation waits for lanes that will never come to one with the same mask", "",
          constant_space);
      text = builder_.CreateSelect(builder_.CreateICmpEQ(read(place_), builder_.getInt32(index + 1)),
                                   builder_.CreateAddrSpaceCast(own, builder_.getPtrTy()), text);
    }
    fail_at_run_time(builder_, text);
  }

  MDNode* option(StringRef name) {
    return MDNode::get(function_.getContext(), MDString::get(function_.getContext(), name));
  }

  Function& function_;
  IRBuilder<> builder_;
  bool exchanges_, counts_votes_ = false;
  SmallVector<Cut> cuts_;
  SmallVector<Kept, 0> kept_;
  SmallVector<Slot, 0> slots_;
  SmallVector<AllocaInst*> variables_;
  BasicBlock *round_ = nullptr, *settle_ = nullptr;

  // A lane's state: the cut at which it stands, what it waits for, and that operation's operands.
  AllocaInst *place_ = nullptr, *has_ended_ = nullptr, *at_barrier_ = nullptr, *at_warp_ = nullptr, *is_vote_ = nullptr;
  AllocaInst *lanes_ = nullptr, *value_ = nullptr, *source_ = nullptr, *result_ = nullptr;
};

}  // namespace

void take_turns(Function& function) {
  if (!function.hasFnAttribute(held_waits)) return;
  removeUnreachableBlocks(function);
  const SetVector<CallInst*> cuts = CutFinder(function).find();
  if (!cuts.empty()) Turns(function).build(cuts.getArrayRef());
  for (CallInst* call : instructions_of<CallInst>(function)) {
    if (Function* primitive = primitive_held_by(*call)) {
      call->setCalledFunction(primitive);
      inline_call(*call);
    }
  }
}

}  // namespace lockstep::detail::amdgpu
