#include "overtaking.hpp"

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

// Puts a loop round a stretch. Each lane leaves a trip with the number of the place at which it goes on.
class Rounds {
 public:
  explicit Rounds(const Stretch& stretch)
      : function_(*stretch.before->getParent()), blocks_(stretch.blocks), builder_(function_.getContext()) {
    // The stretch ends at the places that hold all lanes, except those that lead back into it.
    for (BasicBlock* block : stretch.blocks) {
      const auto held = find_if(*block, holds_all_lanes);
      const bool leads_in = any_of(successors(block), [&](BasicBlock* next) { return blocks_.contains(next); });
      if (held != block->end() && !leads_in) block->splitBasicBlock(held);
    }
    start_ = stretch.before->splitBasicBlock(stretch.before->getTerminator());
    header_ = stretch.before->splitBasicBlock(stretch.before->getTerminator(), "round");
    blocks_.insert(start_);
    latch_ = new_block("overtaken");
    place_ = variable(builder_.getInt32Ty());
    builder_.SetInsertPoint(stretch.before->getTerminator());
    builder_.CreateStore(builder_.getInt32(0), place_);
    resumptions_.push_back(start_);
  }

  void build() {
    for (BasicBlock* block : SmallVector<BasicBlock*>(blocks_.getArrayRef())) {
      bool are_together = false;
      for (Instruction* step : SmallVector<Instruction*>(make_pointer_range(*block))) {
        if (are_together && waits_for_lanes(*step)) continue;
        are_together = names_whole_warp(*step) || (are_together && primitive_of(*step) != Primitive::yield);
        split_at_wait(*step);
      }
    }
    keep_values_in_variables();
    for (const auto& [stall, place] : zip(stalls_, seq<unsigned>(1, resumptions_.size())))
      redirect(stall->getTerminator(), 0, place);
    for (BasicBlock* block : blocks_) {
      for (unsigned side = 0; side < succ_size(block) && !is_contained(stalls_, block); ++side) {
        BasicBlock* next = block->getTerminator()->getSuccessor(side);
        if (blocks_.contains(next) || isa<UnreachableInst>(next->getTerminator())) continue;
        exits_.insert(next);
        redirect(block->getTerminator(), side, resumptions_.size() + (find(exits_, next) - exits_.begin()));
      }
    }
    connect();
    removeUnreachableBlocks(function_);
    DominatorTree dominators(function_);
    PromoteMemToReg(instructions_of<AllocaInst>(function_), dominators);
    canonicalise_flow(function_);
  }

 private:
  BasicBlock* new_block(const Twine& name) { return BasicBlock::Create(function_.getContext(), name, &function_); }

  AllocaInst* variable(Type* type) { return IRBuilder<>(&function_.getEntryBlock().front()).CreateAlloca(type); }

  BasicBlock* split_before(Instruction& step) {
    BasicBlock* rest = step.getParent()->splitBasicBlock(&step);
    blocks_.insert(rest);
    return rest;
  }

  Value* active_lanes() {
    return builder_.CreateCall(
        declare(*function_.getParent(), Primitive::active_lanes, FunctionType::get(builder_.getInt64Ty(), false)));
  }

  // A warp operation waits too, while its mask names a lane that has stepped aside.
  void split_at_wait(Instruction& step) {
    if (primitive_of(step) == Primitive::yield) {
      stalls_.push_back(step.getParent());
      resumptions_.push_back(split_before(step));
      step.eraseFromParent();
    } else if (waits_for_lanes(step)) {
      if (present_ == nullptr) {
        builder_.SetInsertPoint(header_->getTerminator());
        present_ = active_lanes();
      }
      BasicBlock* test = split_before(step);
      BasicBlock* stall = new_block("stall");
      BasicBlock* operation = split_before(step);
      test->getTerminator()->eraseFromParent();
      builder_.SetInsertPoint(test);
      Value* absent = builder_.CreateAnd(present_, builder_.CreateNot(active_lanes()));
      builder_.CreateCondBr(builder_.CreateIsNull(builder_.CreateAnd(step.getOperand(0), absent)), operation, stall);
      builder_.SetInsertPoint(stall);
      builder_.CreateBr(test);
      blocks_.insert(stall);
      stalls_.push_back(stall);
      resumptions_.push_back(test);
    }
  }

  // The new edges would break their dominance.
  void keep_values_in_variables() {
    BlockList with_phis = blocks_;
    for (BasicBlock* block : blocks_) with_phis.insert(succ_begin(block), succ_end(block));
    for (BasicBlock* block : with_phis) {
      while (auto* phi = dyn_cast<PHINode>(&block->front())) DemotePHIToStack(phi);
    }
    for (BasicBlock* block : blocks_) {
      for (Instruction* value : SmallVector<Instruction*>(make_pointer_range(*block))) {
        if (value->isUsedOutsideOfBlock(block)) DemoteRegToStack(*value);
      }
    }
  }

  void redirect(Instruction* branch, unsigned side, unsigned place) {
    builder_.SetInsertPoint(new_block(""));
    builder_.CreateStore(builder_.getInt32(place), place_);
    builder_.CreateBr(latch_);
    branch->setSuccessor(side, builder_.GetInsertBlock());
  }

  void dispatch(ArrayRef<BasicBlock*> targets, unsigned first) {
    SwitchInst* choice = builder_.CreateSwitch(builder_.CreateLoad(builder_.getInt32Ty(), place_), targets.front());
    for (const auto& [index, target] : drop_begin(enumerate(targets)))
      choice->addCase(builder_.getInt32(first + index), target);
  }

  void connect() {
    header_->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(header_);
    dispatch(resumptions_, 0);

    BasicBlock* again = new_block("again");
    builder_.SetInsertPoint(again);
    builder_
        .CreateCall(declare(*function_.getParent(), Primitive::yield, FunctionType::get(builder_.getVoidTy(), false)))
        ->setMetadata(overtaken, MDNode::get(function_.getContext(), {}));
    builder_.CreateBr(header_);

    builder_.SetInsertPoint(latch_);
    if (exits_.empty()) return static_cast<void>(builder_.CreateBr(again));
    BasicBlock* after = new_block("met");
    Value* place = builder_.CreateLoad(builder_.getInt32Ty(), place_);
    builder_.CreateCondBr(builder_.CreateICmpULT(place, builder_.getInt32(resumptions_.size())), again, after);
    builder_.SetInsertPoint(after);
    dispatch(exits_.getArrayRef(), resumptions_.size());
  }

  Function& function_;
  BlockList blocks_, exits_;
  IRBuilder<> builder_;
  BasicBlock *header_, *start_, *latch_;
  AllocaInst* place_;
  Value* present_ = nullptr;  // The lanes that take part in this trip.
  SmallVector<BasicBlock*> resumptions_;
  SmallVector<BasicBlock*> stalls_;  // Each leads to the resumption after that of its index.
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
    Rounds(find_stretch(block, shapes)).build();
    return true;
  }
  return false;
}

}  // namespace lockstep::detail::simd
