#include "turns.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace lockstep::detail::simd {
namespace {

// More trips a turn spread the cost of pausing. Fewer keep the streams of memory few enough for the prefetcher.
constexpr unsigned trips_per_turn = 4;
// A warp that multiplies tiles has whole fragments to put aside.
constexpr unsigned trips_per_turn_with_tiles = 32;

// What a warp does when its turn comes. The loops are numbered from first_loop.
enum Place : unsigned { begin, finished, first_loop };

// The values of the region's code that the loop, or what follows it, needs from before it.
SmallVector<Instruction*> values_live_into(BasicBlock* header, const WarpLoop& warps, const DominatorTree& dominators) {
  SetVector<const BasicBlock*> later;
  later.insert(header);
  for (size_t i = 0; i < later.size(); ++i) {
    for (const BasicBlock* next : successors(later[i])) {
      if (next != warps.latch) later.insert(next);
    }
  }
  SmallVector<Instruction*> live;
  for (auto* node = dominators[header]->getIDom(); node->getBlock() != warps.header; node = node->getIDom()) {
    for (Instruction& value : *node->getBlock()) {
      const auto is_later = [&](const Use& use) {
        const auto* phi = dyn_cast<PHINode>(use.getUser());
        return later.contains(phi != nullptr ? phi->getIncomingBlock(use)
                                             : cast<Instruction>(use.getUser())->getParent());
      };
      if (any_of(value.uses(), is_later)) live.push_back(&value);
    }
  }
  return live;
}

struct PausingLoop {
  BasicBlock* header;
  BasicBlock* latch;
  SmallVector<Instruction*> live;
};

// Repeats the warp loop until no warp has paused. Gives the variable that tells the first round from the others.
AllocaInst* go_in_rounds(const WarpLoop& warps, AllocaInst* has_paused) {
  Function& function = *warps.header->getParent();
  IRBuilder<> builder(&function.getEntryBlock().front());
  AllocaInst* is_first_round = builder.CreateAlloca(builder.getInt1Ty());
  builder.SetInsertPoint(warps.start, warps.start->begin());
  BasicBlock* round = warps.start->splitBasicBlock(warps.start->begin(), "round");
  builder.SetInsertPoint(warps.start->getTerminator());
  builder.CreateStore(builder.getTrue(), is_first_round);
  builder.SetInsertPoint(&round->front());
  builder.CreateStore(builder.getFalse(), has_paused);
  Instruction* last_warp = warps.latch->getTerminator();
  builder.SetInsertPoint(BasicBlock::Create(function.getContext(), "round.end", &function));
  builder.CreateStore(builder.getFalse(), is_first_round);
  builder.CreateCondBr(builder.CreateLoad(builder.getInt1Ty(), has_paused), round, last_warp->getSuccessor(1));
  last_warp->setSuccessor(1, builder.GetInsertBlock());
  return is_first_round;
}

}  // namespace

void take_turns(const WarpLoop& warps, Frame& frame) {
  Function& function = *warps.header->getParent();
  IRBuilder<> builder(&function.getEntryBlock().front());
  Type* number = builder.getInt32Ty();
  AllocaInst* has_paused = warps.rounds ? warps.rounds->has_paused : builder.CreateAlloca(builder.getInt1Ty());
  AllocaInst* trips_left = builder.CreateAlloca(number);
  const Frame::Field place = warps.rounds ? warps.rounds->place : frame.add(number);

  SmallVector<PausingLoop> loops;
  for (BasicBlock* header : warps.turn_taking) {
    const DominatorTree dominators(function);
    SmallVector<BasicBlock*> latches;
    copy_if(predecessors(header), std::back_inserter(latches),
            [&](BasicBlock* from) { return dominators.dominates(header, from); });
    if (!latches.empty()) loops.push_back({header, SplitBlockPredecessors(header, latches, ".round"), {}});
  }
  const DominatorTree dominators(function);
  for (PausingLoop& loop : loops) loop.live = values_live_into(loop.header, warps, dominators);
  DenseMap<Instruction*, AllocaInst*> variables;
  for (const PausingLoop& loop : loops) {
    for (Instruction* value : loop.live) {
      if (!variables.contains(value)) variables[value] = DemoteRegToStack(*value);
    }
  }

  Value* is_first_round = warps.rounds ? nullptr : go_in_rounds(warps, has_paused);
  BasicBlock* code = warps.header->getSingleSuccessor();
  warps.header->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(warps.header);
  Value* where = place.load(builder, warps.frame);
  if (is_first_round != nullptr)
    where =
        builder.CreateSelect(builder.CreateLoad(builder.getInt1Ty(), is_first_round), builder.getInt32(begin), where);
  place.store(builder, warps.frame, builder.getInt32(warps.rounds ? begin : finished));
  builder.CreateStore(builder.getInt32(warps.has_tiles ? trips_per_turn_with_tiles : trips_per_turn), trips_left);
  SwitchInst* dispatch = builder.CreateSwitch(where, warps.latch);
  dispatch->addCase(builder.getInt32(begin), code);

  for (const auto& [index, loop] : enumerate(loops)) {
    IRBuilder<> pause(BasicBlock::Create(function.getContext(), "pause", &function));
    IRBuilder<> resume(BasicBlock::Create(function.getContext(), "resume", &function));
    const auto carry = [&](Value* value) {
      const Frame::Field field = frame.add(value->getType());
      field.store(pause, warps.frame, value);
      return field.load(resume, warps.frame);
    };
    for (PHINode& phi : loop.header->phis())
      phi.addIncoming(carry(phi.getIncomingValueForBlock(loop.latch)), resume.GetInsertBlock());
    for (Instruction* value : loop.live)
      resume.CreateStore(carry(pause.CreateLoad(value->getType(), variables[value])), variables[value]);
    place.store(pause, warps.frame, builder.getInt32(first_loop + index));
    pause.CreateStore(builder.getTrue(), has_paused);
    pause.CreateBr(warps.latch);
    resume.CreateBr(loop.header);
    dispatch->addCase(builder.getInt32(first_loop + index), resume.GetInsertBlock());

    loop.latch->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(loop.latch);
    Value* left = builder.CreateSub(builder.CreateLoad(number, trips_left), builder.getInt32(1));
    builder.CreateStore(left, trips_left);
    builder.CreateCondBr(builder.CreateIsNull(left), pause.GetInsertBlock(), loop.header);
  }
}

}  // namespace lockstep::detail::simd
