// Turns a region's branches into masks, walking the tree of analyse/structure.hpp.
//
// A uniform branch stays a branch. At a divergent one both sides run in turn, each under its mask and only if that has
// a lane. Phis become variables, into which each edge blends its lanes.
//
// The usual case of all lanes being active gets a copy of its own, with no masks. Where that copy meets a branch at
// which the lanes part, it starts again in the masked copy if nothing has been written yet. Otherwise it holds a masked
// copy of the two sides.
#include "../analyse/strides.hpp"
#include "widener.hpp"

namespace lockstep::detail::simd {
namespace {

// Where the masked copy does again what has been done since the start of the region, or of this trip of `loop`.
struct Restart {
  BasicBlock* label = nullptr;
  const Loop* loop = nullptr;
};

struct Weight {
  unsigned instructions = 0;
  unsigned accesses = 0;
  bool has_loop = false;
};

class ControlFlow {
 public:
  ControlFlow(Widener& widener, ControlOptions options, function_ref<void(const Instruction&)> suspend)
      : widener_(widener),
        builder_(widener.builder),
        structure_(widener.shapes.structure()),
        divergence_(widener.shapes.within_warp()),
        options_(options),
        suspend_(suspend),
        spare_instructions_(2 * structure_.function().getInstructionCount() + 100) {}

  SmallVector<BasicBlock*> run(Value* bits) {
    const BasicBlock* entry = &structure_.function().getEntryBlock();
    if (options_.copies == Copies::unmasked) {
      builder_.when(builder_.CreateIsNotNull(bits), [&] { emit(entry, builder_.full_mask(), {}); });
      return turn_taking_;
    }
    BasicBlock* masked = builder_.new_block("masked");
    BasicBlock* done = builder_.new_block("done");
    const auto unmasked = [&] {
      emit(entry, builder_.full_mask(), {masked, nullptr});
      builder_.jump(done);
    };
    if (options_.copies == Copies::both)
      builder_.when(builder_.CreateIsNull(builder_.CreateNot(bits)), unmasked, nullptr, Odds::likely);
    builder_.enter(masked);
    builder_.when(builder_.CreateIsNotNull(bits), [&] { emit(entry, {builder_.mask_of(bits), false}, {}); });
    builder_.enter(done);
    return turn_taking_;
  }

 private:
  struct LoopLabels {
    BasicBlock* full = nullptr;
    BasicBlock* masked = nullptr;
    AllocaInst* lanes = nullptr;  // Null if the loop is uniform.
  };

  const Loop* loop_headed_by(const BasicBlock* block) const {
    return structure_.loops().isLoopHeader(block) ? structure_.loops().getLoopFor(block) : nullptr;
  }

  ArrayRef<AllocaInst*> variables_of(const PHINode& phi) {
    SmallVector<AllocaInst*, 4>& variables = variables_[&phi];
    if (variables.empty()) {
      for (Type* type : widener_.part_types(phi.getType(), widener_.shapes[&phi]))
        variables.push_back(builder_.variable(type));
    }
    return variables;
  }

  // Of the block and all that it dominates.
  Weight weight_below(const BasicBlock* root) const {
    Weight weight;
    SmallVector<BasicBlock*> blocks;
    structure_.dominators().getDescendants(const_cast<BasicBlock*>(root), blocks);
    for (const BasicBlock* block : blocks) {
      weight.instructions += block->size();
      weight.accesses += count_if(*block, [](const Instruction& step) { return isa<LoadInst, StoreInst>(step); });
      weight.has_loop |= structure_.loops().isLoopHeader(block);
    }
    return weight;
  }

  bool may_copy(unsigned instructions) {
    if (instructions > spare_instructions_) return false;
    spare_instructions_ -= instructions;
    return true;
  }

  void emit(const BasicBlock* block, Mask mask, Restart restart) {
    widener_.mask = mask;
    const SmallVector<Run, 0> runs = mask.full ? find_runs(*block, widener_.shapes) : SmallVector<Run, 0>();
    DenseMap<const Instruction*, const Run*> in_runs;
    for (const Run& run : runs) {
      for (const Instruction* access : run.accesses) in_runs[access] = &run;
    }
    for (const Instruction& instruction : *block) {
      if (const auto* phi = dyn_cast<PHINode>(&instruction)) {
        SmallVector<Value*, 4> parts;
        for (AllocaInst* variable : variables_of(*phi)) parts.push_back(builder_.read(variable));
        widener_.define(phi, parts);
      } else if (is_contained({Primitive::suspend, Primitive::yield}, primitive_of(instruction))) {
        suspend_(instruction);
      } else if (!instruction.isTerminator()) {
        const Run* run = in_runs.lookup(&instruction);
        if (run == nullptr) widener_.widen(instruction);
        if (run != nullptr && run->place == &instruction) widen_run(widener_, *run);
        if (instruction.mayWriteToMemory() && !is_warp_operation(primitive_of(instruction))) restart = {};
        if (primitive_of(instruction) == Primitive::warp_function) restart = {};
      }
    }
    const ArrayRef<BasicBlock*> joins = structure_.joins_after(block);
    open(joins);
    if (const auto* branch = dyn_cast<BranchInst>(block->getTerminator())) follow(*branch, mask, restart);
    close(joins, mask);
  }

  // What several edges bring to a join's phi, and is known before the lanes part. Those edges need no blend.
  const Value* usual_value(const PHINode& phi) {
    const auto [entry, is_new] = usual_values_.try_emplace(&phi);
    if (!is_new) return entry->second;
    const Instruction* parting = structure_.source_of(phi.getParent())->getTerminator();
    SmallPtrSet<const Value*, 8> seen;
    for (const Value* value : phi.incoming_values()) {
      if (!isa<UndefValue>(value) && !seen.insert(value).second && structure_.dominators().dominates(value, parting))
        return entry->second = value;
    }
    return nullptr;
  }

  void open(ArrayRef<BasicBlock*> joins) {
    for (const BasicBlock* join : joins) {
      if (divergence_.is_entered_whole(join)) {
        labels_[join] = builder_.new_block(join->getName());
        continue;
      }
      for (const PHINode& phi : join->phis()) {
        AllocaInst* variable = variables_of(phi).front();
        const Value* usual = usual_value(phi);
        builder_.CreateStore(
            usual != nullptr ? widener_.vector(usual) : Constant::getNullValue(variable->getAllocatedType()), variable);
      }
      AllocaInst*& pending = pending_[join];
      if (pending == nullptr) pending = builder_.variable(builder_.widen(builder_.getInt1Ty()));
      builder_.CreateStore(builder_.splat(builder_.getFalse()), pending);
    }
  }

  void close(ArrayRef<BasicBlock*> joins, Mask mask) {
    for (const BasicBlock* join : joins) {
      if (divergence_.is_entered_whole(join)) {
        BasicBlock* after = builder_.new_block();
        builder_.jump(after);
        builder_.enter(labels_[join]);
        emit(join, mask, {});
        builder_.enter(after);
      } else if (divergence_.reconverges(join)) {
        emit(join, mask, {});
      } else {
        Value* lanes = builder_.read(pending_[join]);
        const auto masked = [&] { builder_.when(builder_.any(lanes), [&] { emit(join, {lanes, false}, {}); }); };
        const Weight weight = weight_below(join);
        if (mask.full && (weight.has_loop || weight.accesses > 1 || holds_latch(join)) &&
            may_copy(weight.instructions)) {
          builder_.when(builder_.all(lanes), [&] { emit(join, mask, {}); }, masked);
        } else {
          masked();
        }
      }
    }
  }

  bool holds_latch(const BasicBlock* block) const {
    const Loop* loop = structure_.loops().getLoopFor(block);
    return loop != nullptr && structure_.dominators().dominates(block, loop->getLoopLatch());
  }

  void follow(const BranchInst& branch, Mask mask, Restart restart) {
    const auto whole = [&](unsigned side) { return [&, side] { go(branch, side, mask, mask, restart); }; };
    if (branch.isUnconditional()) return whole(0)();
    const Value* condition = branch.getCondition();
    const Shape shape = widener_.shapes[condition];
    if (shape.is_uniform()) return builder_.when(widener_.base(condition), whole(0), whole(1));
    for (const unsigned side : {0, 1}) {
      if (!structure_.fatal().contains(branch.getSuccessor(side))) continue;
      go_masked(branch, side, mask, widener_.vector(condition));
      return whole(1 - side)();
    }

    const auto parted = [&] {
      widener_.mask = mask;
      Value* truth = widener_.vector(condition);
      // The side that stays in a loop ends by jumping back, so an exit comes first.
      const unsigned first = structure_.is_join(branch.getSuccessor(1)) ? 1 : 0;
      go_masked(branch, first, mask, truth);
      go_masked(branch, 1 - first, mask, truth);
    };
    const bool restarts = mask.full && should_restart(branch, restart);
    if (!restarts && !(mask.full && should_copy(branch))) return parted();

    Value* agree = widener_.guard(condition);
    Value* answer = nullptr;
    if (shape.varying) {
      Value* bits = builder_.bits(builder_.CreateFreeze(widener_.vector(condition)));
      answer = builder_.CreateIsNotNull(bits);
      agree = builder_.CreateOr(builder_.CreateNot(answer), builder_.CreateIsNull(builder_.CreateNot(bits)));
    } else {
      answer = builder_.CreateFreeze(widener_.base(condition));
      for (unsigned row = 1; shape.per_row && row < builder_.layout.rows; ++row) {
        agree = builder_.CreateAnd(builder_.CreateICmpEQ(builder_.CreateFreeze(widener_.base(condition, row)), answer),
                                   agree);
      }
    }
    builder_.when(
        agree, [&] { builder_.when(answer, whole(0), whole(1)); },
        [&] { restarts ? builder_.jump(restart.label) : parted(); }, shape.varying ? Odds::even : Odds::likely);
  }

  // The blocks that run as part of the branch.
  Weight weight_of_sides(const BranchInst& branch) const {
    Weight total;
    for (const BasicBlock* side : successors(&branch)) {
      if (structure_.is_join(side) || loop_headed_by(side) != nullptr) continue;
      const Weight weight = weight_below(side);
      total = {total.instructions + weight.instructions, total.accesses + weight.accesses,
               total.has_loop || weight.has_loop};
    }
    return total;
  }

  // All that follows stays masked, so little may follow the two sides. And lanes that compare data part too often.
  bool should_restart(const BranchInst& branch, Restart restart) const {
    if (restart.label == nullptr) return false;
    if (restart.loop != nullptr) return restart.loop->isLoopExiting(branch.getParent());
    if (widener_.shapes[branch.getCondition()].varying) return false;
    const Weight sides = weight_of_sides(branch);
    for (const BasicBlock* block = branch.getParent(); block != nullptr; block = structure_.source_of(block)) {
      for (const BasicBlock* join : structure_.joins_after(block)) {
        const Weight later = weight_below(join);
        if (later.has_loop || later.accesses > sides.accesses) return false;
      }
    }
    return true;
  }

  bool should_copy(const BranchInst& branch) {
    const Weight sides = weight_of_sides(branch);
    const Loop* loop = structure_.loops().getLoopFor(branch.getParent());
    const bool keeps_loop_full =
        loop != nullptr && loop->isLoopExiting(branch.getParent()) && loops_.lookup(loop).full != nullptr;
    const bool is_cheap_to_test = !widener_.shapes[branch.getCondition()].varying;
    return (sides.has_loop || keeps_loop_full || is_cheap_to_test) && may_copy(sides.instructions);
  }

  void go_masked(const BranchInst& branch, unsigned side, Mask from, Value* truth) {
    const Mask mask{builder_.restrict(from.lanes, side == 0 ? truth : builder_.CreateNot(truth)), false};
    if (structure_.is_join(branch.getSuccessor(side))) return go(branch, side, from, mask, {});
    builder_.when(builder_.any(mask.lanes), [&] { go(branch, side, from, mask, {}); });
  }

  // Only an edge to a join may have no lanes.
  void go(const BranchInst& branch, unsigned side, Mask from, Mask mask, Restart restart) {
    const BasicBlock* to = branch.getSuccessor(side);
    const bool is_partial = structure_.is_join(to) && !divergence_.is_entered_whole(to);
    widener_.mask = from;
    for (const PHINode& phi : to->phis()) {
      const Value* value = phi.getIncomingValueForBlock(branch.getParent());
      if (is_partial && value == usual_value(phi)) continue;
      const SmallVector<Value*, 4> parts = widener_.parts(value, widener_.shapes[&phi]);
      for (const auto& [variable, part] : zip(variables_of(phi), parts)) {
        builder_.CreateStore(
            is_partial && !mask.full ? builder_.blend(mask.lanes, part, builder_.read(variable)) : part, variable);
      }
    }
    if (is_partial) {
      builder_.CreateStore(builder_.CreateOr(builder_.read(pending_[to]), mask.lanes), pending_[to]);
    } else if (structure_.is_join(to)) {
      builder_.jump(labels_[to]);
    } else if (const Loop* loop = loop_headed_by(to); loop == nullptr) {
      emit(to, mask, restart);
    } else if (loop->contains(branch.getParent())) {
      go_round(loops_[loop], mask);
    } else {
      emit_loop(*loop, mask);
    }
  }

  void go_round(const LoopLabels& labels, Mask mask) {
    if (labels.lanes != nullptr) builder_.CreateStore(mask.lanes, labels.lanes);
    builder_.jump(labels.full != nullptr && (mask.full || labels.lanes == nullptr) ? labels.full : labels.masked);
  }

  bool is_worth_unmasking(const Loop& loop) {
    unsigned instructions = 0;
    bool accesses_memory = false;
    for (const BasicBlock* block : loop.blocks()) {
      instructions += block->size();
      accesses_memory |= any_of(*block, [](const Instruction& step) { return step.mayReadOrWriteMemory(); });
    }
    return accesses_memory && may_copy(instructions);
  }

  void emit_loop(const Loop& loop, Mask mask) {
    const ArrayRef<BasicBlock*> joins = structure_.blocks_after(&loop);
    widener_.mask = mask;
    open(joins);
    const bool is_uniform = divergence_.is_uniform(&loop);
    LoopLabels labels;
    if (is_uniform || (mask.full && is_worth_unmasking(loop))) labels.full = builder_.new_block("loop");
    if (!is_uniform) {
      labels.masked = builder_.new_block("masked.loop");
      labels.lanes = builder_.variable(mask.lanes->getType());
      builder_.CreateStore(mask.lanes, labels.lanes);
    }
    loops_[&loop] = labels;
    begin_tile_walks(widener_, loop);

    BasicBlock* after = builder_.new_block("after.loop");
    const bool spins = calls(loop, Primitive::yield);
    if (labels.full != nullptr) {
      if (spins || (mask.full && options_.take_turns && strides_through_memory(loop, widener_.shapes)))
        turn_taking_.push_back(labels.full);
      builder_.enter(labels.full);
      emit(loop.getHeader(), mask, {labels.masked, &loop});
      builder_.jump(after);
    }
    if (labels.masked != nullptr) {
      if (spins) turn_taking_.push_back(labels.masked);
      builder_.enter(labels.masked);
      emit(loop.getHeader(), {builder_.read(labels.lanes), false}, {});
    }
    builder_.enter(after);
    close(joins, mask);
  }

  Widener& widener_;
  Builder& builder_;
  const Structure& structure_;
  const Divergence& divergence_;
  ControlOptions options_;
  function_ref<void(const Instruction&)> suspend_;
  unsigned spare_instructions_;  // How much more may be emitted twice.

  DenseMap<const PHINode*, SmallVector<AllocaInst*, 4>> variables_;
  DenseMap<const PHINode*, const Value*> usual_values_;
  DenseMap<const BasicBlock*, AllocaInst*> pending_;  // The lanes that have come to a join.
  DenseMap<const BasicBlock*, BasicBlock*> labels_;   // Of the joins that are entered whole.
  DenseMap<const Loop*, LoopLabels> loops_;
  SmallVector<BasicBlock*> turn_taking_;
};

}  // namespace

SmallVector<BasicBlock*> widen_region(Widener& widener, Value* bits, ControlOptions options,
                                      function_ref<void(const Instruction&)> suspend) {
  Builder& builder = widener.builder;
  widener.alive = bits;
  widener.has_unmasked_copy = options.copies != Copies::masked;
  for (AllocaInst** lanes : {&widener.awaited, &widener.needed, &widener.at_barrier}) {
    *lanes = builder.variable(bits->getType());
    builder.CreateStore(Constant::getNullValue(bits->getType()), *lanes);
  }
  SmallVector<BasicBlock*> turn_taking = ControlFlow(widener, options, suspend).run(bits);
  check_nobody_at_barrier_is_awaited(widener);
  return turn_taking;
}

}  // namespace lockstep::detail::simd
