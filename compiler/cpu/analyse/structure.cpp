#include "structure.hpp"

namespace lockstep::detail::simd {

Structure::Structure(Function& function) : function_(function), dominators_(function), loops_(dominators_) {
  append_range(order_, ReversePostOrderTraversal<Function*>(&function));
  for (BasicBlock* block : drop_begin(order_)) {
    const BasicBlock* parent = dominators_[block]->getIDom()->getBlock();
    sources_[block] = parent;
    if (block->getSinglePredecessor() != nullptr && isa<UnreachableInst>(block->getTerminator())) {
      fatal_.insert(block);
      continue;
    }
    const Loop* left = nullptr;
    for (const Loop* loop = loops_.getLoopFor(parent); loop != nullptr && !loop->contains(block);
         loop = loop->getParentLoop()) {
      left = loop;
    }
    if (left != nullptr) sources_[block] = left->getLoopPreheader();
    if (left != nullptr || (block->getSinglePredecessor() == nullptr && !loops_.isLoopHeader(block))) {
      children_[left != nullptr ? static_cast<const void*>(left) : parent].push_back(block);
      joins_.insert(block);
    }
  }
}

ArrayRef<BasicBlock*> Structure::joins_after(const BasicBlock* block) const {
  const auto entry = children_.find(block);
  return entry != children_.end() ? ArrayRef(entry->second) : ArrayRef<BasicBlock*>();
}

ArrayRef<BasicBlock*> Structure::blocks_after(const Loop* loop) const {
  const auto entry = children_.find(loop);
  return entry != children_.end() ? ArrayRef(entry->second) : ArrayRef<BasicBlock*>();
}

Divergence::Divergence(const Structure& structure, Blocks ignored)
    : structure_(structure), ignored_(std::move(ignored)) {
  ignored_.insert(structure.fatal().begin(), structure.fatal().end());
  for (const BasicBlock* block : structure.order()) {
    if (structure.is_join(block) && catches_all(block)) reconverging_.insert(block);
  }
}

// A lane escapes if it returns, or comes to a block that the source does not strictly dominate, or leaves their loop.
bool Divergence::catches_all(const BasicBlock* block) const {
  const BasicBlock* source = structure_.source_of(block);
  const Loop* loop = structure_.loops().getLoopFor(source);
  SetVector<const BasicBlock*> reached;
  reached.insert(source);
  for (size_t i = 0; i < reached.size(); ++i) {
    if (succ_empty(reached[i])) return false;
    for (const BasicBlock* next : successors(reached[i])) {
      if (next == block || ignored_.contains(next)) continue;
      if (!structure_.dominators().properlyDominates(source, next) || (loop != nullptr && !loop->contains(next))) {
        return false;
      }
      reached.insert(next);
    }
  }
  return true;
}

bool Divergence::update(function_ref<bool(const Value*)> may_disagree) {
  const auto goes_whole = [&](const BasicBlock* from, const BasicBlock* with) {
    if (leader(from) != with) return false;
    const auto* branch = cast<BranchInst>(from->getTerminator());
    return branch->isUnconditional() || !may_disagree(branch->getCondition()) ||
           ignored_.contains(branch->getSuccessor(0)) || ignored_.contains(branch->getSuccessor(1));
  };
  const size_t known = parted_.size() + divergent_loops_.size();
  const LoopInfo& loops = structure_.loops();
  for (const BasicBlock* block : structure_.order()) {
    const BasicBlock* inherited = leader(structure_.source_of(block));
    if (block->isEntryBlock()) {
      inherited = block;
    } else if (loops.isLoopHeader(block)) {
      if (!is_uniform(loops.getLoopFor(block))) inherited = block;
    } else if (!all_of(predecessors(block), [&](const BasicBlock* from) { return goes_whole(from, inherited); })) {
      parted_.insert(block);
      if (!reconverges(block)) inherited = block;
    }
    leaders_[block] = inherited;
  }
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    const BasicBlock* all = leader(loop->getHeader());
    SmallVector<Loop::Edge> edges{{loop->getLoopLatch(), loop->getHeader()}};
    loop->getExitEdges(edges);
    for (const auto& [from, to] : edges) {
      if (!ignored_.contains(to) && !goes_whole(from, all)) divergent_loops_.insert(loop);
    }
  }
  return parted_.size() + divergent_loops_.size() != known;
}

Blocks blocks_entered_live(const Instruction& value) {
  SetVector<const BasicBlock*> live;
  const auto add = [&](const BasicBlock* block) {
    if (block != value.getParent()) live.insert(block);
  };
  for (const Use& use : value.uses()) {
    const auto* phi = dyn_cast<PHINode>(use.getUser());
    add(phi != nullptr ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent());
  }
  for (size_t i = 0; i < live.size(); ++i) for_each(predecessors(live[i]), add);
  return {live.begin(), live.end()};
}

Blocks blocks_that_cannot_reach(const Function& function, function_ref<bool(const Instruction&)> is_goal) {
  SetVector<const BasicBlock*> reaching;
  for (const BasicBlock& block : function) {
    if (any_of(block, is_goal)) reaching.insert(&block);
  }
  for (size_t i = 0; i < reaching.size(); ++i) {
    for (const BasicBlock* earlier : predecessors(reaching[i])) reaching.insert(earlier);
  }
  Blocks others;
  for (const BasicBlock& block : function) {
    if (!reaching.contains(&block)) others.insert(&block);
  }
  return others;
}

}  // namespace lockstep::detail::simd
