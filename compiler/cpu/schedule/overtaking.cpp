#include "overtaking.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "../prepare/passes.hpp"

namespace lockstep::detail::simd {
namespace {

// On the yield at which a stretch pauses once its other lanes have gone as far as they need.
constexpr StringLiteral overtaken = "lockstep.overtaken";

// No lane gets past this before the spinning ones come, or end.
bool holds_all_lanes(const Instruction& step) {
  return isa<ReturnInst>(step) || primitive_of(step) == Primitive::suspend || names_whole_warp(step);
}

// Whether it may end another lane's wait, or begin a wait of its own.
bool is_urgent(const Instruction& step) {
  const Primitive primitive = primitive_of(step);
  if (primitive != Primitive::none) return primitive == Primitive::yield;
  const auto* store = dyn_cast<StoreInst>(&step);
  if (store != nullptr) return !is_input(getUnderlyingObject(store->getPointerOperand(), 0), private_memory);
  return step.mayWriteToMemory() && !isa<LoadInst, FenceInst>(step);
}

// The blocks that lanes must be free to run while others spin at a yield. All enter them through `before`, together.
struct Stretch {
  BasicBlock* before;
  SetVector<BasicBlock*> blocks;
};

using BlockList = SetVector<BasicBlock*>;

template <class Neighbours, class Admit>
void flood(BlockList& blocks, Neighbours neighbours, Admit admit) {
  for (size_t i = 0; i < blocks.size(); ++i) {
    for (BasicBlock* next : neighbours(blocks[i])) {
      if (admit(next)) blocks.insert(next);
    }
  }
}

const auto preceding = [](BasicBlock* block) { return predecessors(block); };

// Those in which something urgent lies ahead of the next place that holds all lanes.
BlockList urgent_blocks(const Structure& structure) {
  BlockList urgent;
  for (BasicBlock* block : structure.order()) {
    const auto first =
        find_if(*block, [](const Instruction& step) { return is_urgent(step) || holds_all_lanes(step); });
    if (first != block->end() && is_urgent(*first) && !structure.fatal().contains(block)) urgent.insert(block);
  }
  flood(urgent, preceding, [](BasicBlock* block) { return none_of(*block, holds_all_lanes); });
  return urgent;
}

std::optional<Stretch> stretch_from(BasicBlock* before, BasicBlock* spinning, const BlockList& urgent,
                                    const DominatorTree& dominators) {
  const auto is_other = [&](BasicBlock* block) { return block != before; };
  BlockList needed;
  needed.insert(spinning);
  flood(needed, preceding, is_other);
  needed.insert(before);
  const BlockList on_the_way = needed;
  const auto open_ways = [&](BasicBlock* block) {
    const bool is_held = !on_the_way.contains(block) && any_of(*block, holds_all_lanes);
    return is_held ? SmallVector<BasicBlock*>() : SmallVector<BasicBlock*>(successors(block));
  };
  flood(needed, open_ways, [&](BasicBlock* block) { return urgent.contains(block); });
  needed.remove(before);
  const auto goes_round = [&](BasicBlock* block) { return is_contained(successors(block), before); };
  if (urgent.contains(before) && any_of(needed, goes_round)) return std::nullopt;
  flood(needed, preceding, is_other);
  const auto is_below = [&](BasicBlock* block) { return dominators.dominates(before, block); };
  return all_of(needed, is_below) ? std::optional(Stretch{before, needed}) : std::nullopt;
}

Stretch find_stretch(BasicBlock* spinning, const Shapes& shapes) {
  const DominatorTree& dominators = shapes.structure().dominators();
  const BlockList urgent = urgent_blocks(shapes.structure());
  // The entry always serves.
  for (const DomTreeNode* node = dominators[spinning]->getIDom();; node = node->getIDom()) {
    if (!shapes.within_warp().leader(node->getBlock())->isEntryBlock()) continue;
    if (auto stretch = stretch_from(node->getBlock(), spinning, urgent, dominators)) return *stretch;
  }
}

// Puts a loop round a stretch. A lane leaves each trip by a detour, with the number of the place at which it goes on.
class Rounds {
 public:
  Rounds(const Stretch& stretch, const LoopInfo& loops)
      : function_(*stretch.before->getParent()), blocks_(stretch.blocks), builder_(function_.getContext()) {
    // Lanes cannot come back into the middle of a loop, so those that may wait become part of the outer one.
    SmallVector<Instruction*> back_edges;
    for (BasicBlock* block : stretch.blocks) {
      const Loop* loop = loops.getLoopFor(block);
      if (!loops.isLoopHeader(block) || !any_of(loop->blocks(), [](auto* part) { return any_of(*part, may_wait); }))
        continue;
      back_edges.push_back(SplitBlockPredecessors(block, {loop->getLoopLatch()}, "")->getTerminator());
    }
    for (Instruction* edge : back_edges) blocks_.insert(edge->getParent());
    // The stretch ends at the places that hold all lanes, except those that lead back into it.
    for (BasicBlock* block : stretch.blocks) {
      const auto held = find_if(*block, holds_all_lanes);
      const bool leads_in = any_of(successors(block), [&](BasicBlock* next) { return blocks_.contains(next); });
      if (held != block->end() && !leads_in) block->splitBasicBlock(held);
    }
    start_ = stretch.before->splitBasicBlock(stretch.before->getTerminator());
    header_ = stretch.before->splitBasicBlock(stretch.before->getTerminator(), "round");
    blocks_.insert(start_);
    for (Instruction* edge : back_edges) {
      const Instruction* last = edge->getParent()->getSinglePredecessor()->getTerminator()->getPrevNode();
      if (last == nullptr || primitive_of(*last) != Primitive::yield) add_detour(*edge);
    }
  }

  void build() {
    for (BasicBlock* block : SmallVector<BasicBlock*>(blocks_.getArrayRef())) {
      bool are_together = false;
      for (Instruction* step : SmallVector<Instruction*>(make_pointer_range(*block))) {
        if (primitive_of(*step) == Primitive::yield) {
          add_detour(*step);
          step->eraseFromParent();
          are_together = false;
        } else if (waits_for_lanes(*step) && !are_together) {
          wait_for_named_lanes(*step);
          are_together = names_whole_warp(*step);
        }
      }
    }
    const size_t resumptions = detours_.size();
    add_exits();
    carry_values();
    connect(resumptions);
    DominatorTree dominators(function_);
    PromoteMemToReg(instructions_of<AllocaInst>(function_), dominators);
    canonicalise_flow(function_);
  }

 private:
  // Until it is connected, `leaving` leads straight to `arriving`, and nothing else does.
  struct Detour {
    BasicBlock *leaving, *arriving;
  };

  static bool may_wait(const Instruction& step) {
    return primitive_of(step) == Primitive::yield || waits_for_lanes(step);
  }

  BasicBlock* new_block(const Twine& name = "") { return BasicBlock::Create(function_.getContext(), name, &function_); }

  AllocaInst* variable(Type* type) { return IRBuilder<>(&function_.getEntryBlock().front()).CreateAlloca(type); }

  BasicBlock* split_before(Instruction& step) {
    BasicBlock* rest = step.getParent()->splitBasicBlock(&step);
    blocks_.insert(rest);
    return rest;
  }

  void add_detour(Instruction& step) {
    BasicBlock* leaving = step.getParent();
    detours_.push_back({leaving, split_before(step)});
    split_before(step);
  }

  Value* active_lanes() {
    return builder_.CreateCall(
        declare(*function_.getParent(), Primitive::active_lanes, FunctionType::get(builder_.getInt64Ty(), false)));
  }

  // A warp operation waits too, while its mask names a lane that has stepped aside.
  void wait_for_named_lanes(Instruction& operation) {
    if (present_ == nullptr) {
      builder_.SetInsertPoint(header_->getTerminator());
      present_ = active_lanes();
    }
    BasicBlock* test = split_before(operation);
    BasicBlock* rest = split_before(operation);
    BasicBlock* stall = new_block("stall");
    blocks_.insert(stall);
    test->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(test);
    Value* absent = builder_.CreateAnd(present_, builder_.CreateNot(active_lanes()));
    builder_.CreateCondBr(builder_.CreateIsNull(builder_.CreateAnd(operation.getOperand(0), absent)), rest, stall);
    builder_.SetInsertPoint(stall);
    add_detour(*builder_.CreateBr(test));
  }

  void add_exits() {
    BlockList exits;
    for (BasicBlock* block : blocks_) {
      for (BasicBlock* next : successors(block)) {
        if (!blocks_.contains(next) && !isa<UnreachableInst>(next->getTerminator())) exits.insert(next);
      }
    }
    for (BasicBlock* exit : exits) {
      BlockList sources(pred_begin(exit), pred_end(exit));
      sources.remove_if([&](BasicBlock* from) { return !blocks_.contains(from); });
      BasicBlock* leaving = SplitBlockPredecessors(exit, sources.getArrayRef(), "");
      blocks_.insert(leaving);
      detours_.push_back({leaving, leaving->splitBasicBlock(leaving->getTerminator())});
    }
  }

  // A value passes through a variable of its own, so that it stays in no lane's way elsewhere.
  void carry_values() {
    SmallVector<std::pair<Instruction*, SmallVector<Detour>>> crossing;
    for (BasicBlock* block : blocks_) {
      for (Instruction& value : *block) {
        const Blocks live = blocks_entered_live(value);
        SmallVector<Detour> crossed(
            make_filter_range(detours_, [&](Detour way) { return live.contains(way.arriving); }));
        if (!crossed.empty()) crossing.emplace_back(&value, crossed);
      }
    }
    for (const auto& [value, crossed] : crossing) {
      AllocaInst* carried = variable(value->getType());
      for (const Detour way : crossed) IRBuilder<>(way.leaving->getTerminator()).CreateStore(value, carried);
      AllocaInst* current = DemoteRegToStack(*value);
      for (const Detour way : crossed) {
        builder_.SetInsertPoint(&way.arriving->front());
        builder_.CreateStore(builder_.CreateLoad(value->getType(), carried), current);
      }
    }
  }

  // The places are numbered from 1: first those within the stretch, then its exits.
  void connect(size_t resumptions) {
    AllocaInst* place = variable(builder_.getInt32Ty());
    IRBuilder<>(header_->getSinglePredecessor()->getTerminator()).CreateStore(builder_.getInt32(0), place);
    BasicBlock *latch = new_block("overtaken"), *again = new_block("again");
    for (const auto& [index, way] : enumerate(detours_)) {
      IRBuilder<>(way.leaving->getTerminator()).CreateStore(builder_.getInt32(index + 1), place);
      way.leaving->getTerminator()->setSuccessor(0, latch);
    }
    const auto read_place = [&] { return builder_.CreateLoad(builder_.getInt32Ty(), place); };
    const auto dispatch = [&](BasicBlock* from, BasicBlock* otherwise, size_t first, size_t end) {
      builder_.SetInsertPoint(from);
      SwitchInst* choice = builder_.CreateSwitch(read_place(), otherwise);
      for (const size_t index : seq(first, end))
        choice->addCase(builder_.getInt32(index + 1), detours_[index].arriving);
    };
    header_->getTerminator()->eraseFromParent();
    dispatch(header_, start_, 0, resumptions);

    builder_.SetInsertPoint(again);
    const FunctionCallee yield =
        declare(*function_.getParent(), Primitive::yield, FunctionType::get(builder_.getVoidTy(), false));
    builder_.CreateCall(yield)->setMetadata(overtaken, MDNode::get(function_.getContext(), {}));
    builder_.CreateBr(header_);

    builder_.SetInsertPoint(latch);
    if (resumptions == detours_.size()) return static_cast<void>(builder_.CreateBr(again));
    BasicBlock* after = new_block("met");
    builder_.CreateCondBr(builder_.CreateICmpULE(read_place(), builder_.getInt32(resumptions)), again, after);
    dispatch(after, detours_[resumptions].arriving, resumptions + 1, detours_.size());
  }

  Function& function_;
  BlockList blocks_;
  IRBuilder<> builder_;
  BasicBlock *header_, *start_;
  Value* present_ = nullptr;  // The lanes that take part in this trip.
  SmallVector<Detour> detours_;
};

}  // namespace

bool let_lanes_overtake(const Shapes& shapes) {
  const Structure& structure = shapes.structure();
  const auto is_bare_yield = [](const Instruction& step) {
    return primitive_of(step) == Primitive::yield && !step.hasMetadata(overtaken);
  };
  for (BasicBlock* block : structure.order()) {
    // Outside a loop, the lanes soon come to the region's end.
    if (structure.loops().getLoopFor(block) == nullptr || none_of(*block, is_bare_yield)) continue;
    if (shapes.within_warp().leader(block)->isEntryBlock()) continue;
    Rounds(find_stretch(block, shapes), structure.loops()).build();
    return true;
  }
  return false;
}

}  // namespace lockstep::detail::simd
