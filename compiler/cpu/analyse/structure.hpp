// A function's control flow as a tree, and where in it the lanes part and meet.
//
// The tree is that of dominators, with one change: what a loop's blocks dominate outside the loop hangs below the loop
// as a whole. Running each node, and then its children in order, runs every block after all those that lead to it.
#pragma once

#include "compiler/passes/llvm.hpp"

namespace lockstep::detail::simd {

using Blocks = SmallPtrSet<const BasicBlock*, 16>;

// Needs canonicalise_flow.
class Structure {
 public:
  explicit Structure(Function& function);

  Function& function() const { return function_; }
  DominatorTree& dominators() const { return dominators_; }
  LoopInfo& loops() const { return loops_; }
  ArrayRef<BasicBlock*> order() const { return order_; }

  // The children that several edges lead to. One that has a single edge runs as part of the branch.
  ArrayRef<BasicBlock*> joins_after(const BasicBlock* block) const;
  ArrayRef<BasicBlock*> blocks_after(const Loop* loop) const;
  bool is_join(const BasicBlock* block) const { return joins_.contains(block); }

  // The block whose lanes may come to this one: its parent, or the preheader of a parent that is a loop.
  const BasicBlock* source_of(const BasicBlock* block) const { return sources_.lookup(block); }

  // Blocks that end the launch, as a failed assert does. They run where they are branched to, and count as no exit.
  const Blocks& fatal() const { return fatal_; }

 private:
  Function& function_;
  mutable DominatorTree dominators_;
  mutable LoopInfo loops_;
  SmallVector<BasicBlock*> order_;
  DenseMap<const void*, SmallVector<BasicBlock*, 2>> children_;
  DenseMap<const BasicBlock*, const BasicBlock*> sources_;
  Blocks joins_, fatal_;
};

// Which blocks run with the same lanes, given the branches at which lanes may disagree.
class Divergence {
 public:
  // Lanes that go to an ignored block are not missed.
  Divergence(const Structure& structure, Blocks ignored);

  // Tells whether anything changed.
  bool update(function_ref<bool(const Value* condition)> may_disagree);

  // All lanes that enter the loop leave it together.
  bool is_uniform(const Loop* loop) const { return !divergent_loops_.contains(loop); }

  // Either all lanes of the block's source come to it over one edge, or none comes.
  bool is_entered_whole(const BasicBlock* block) const { return !parted_.contains(block); }

  // All lanes of the block's source come to it, over whichever edges.
  bool reconverges(const BasicBlock* block) const { return reconverging_.contains(block); }

  // The first of the blocks that run with this one's lanes.
  const BasicBlock* leader(const BasicBlock* block) const { return leaders_.lookup(block); }

 private:
  bool catches_all(const BasicBlock* block) const;

  const Structure& structure_;
  Blocks ignored_, reconverging_, parted_;
  SmallPtrSet<const Loop*, 8> divergent_loops_;
  DenseMap<const BasicBlock*, const BasicBlock*> leaders_;
};

// The blocks at whose start the value has been computed, and is still needed.
Blocks blocks_entered_live(const Instruction& value);

// The blocks from which no path leads to one that satisfies `is_goal`.
Blocks blocks_that_cannot_reach(const Function& function, function_ref<bool(const Instruction&)> is_goal);

}  // namespace lockstep::detail::simd
