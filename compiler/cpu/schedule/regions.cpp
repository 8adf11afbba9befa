#include "regions.hpp"

#include <llvm/ADT/BitVector.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "../prepare/passes.hpp"
#include "overtaking.hpp"

namespace lockstep::detail::simd {
namespace {

constexpr unsigned longest_recomputation = 40;

struct Cut {
  BasicBlock* before;  // Ends with the call and a branch.
  BasicBlock* after;
  CallInst* call;
};

SmallVector<Cut> split_at_barriers(Function& thread) {
  SmallVector<Cut> cuts;
  for (CallInst* call : instructions_of<CallInst>(thread)) {
    if (primitive_of(*call) != Primitive::barrier) continue;
    BasicBlock* before = call->getParent();
    BasicBlock* after = before->splitBasicBlock(call->getNextNode(), "resume");
    cuts.push_back({before, after, call});
    if (call->use_empty()) continue;
    // The input holds the count only until the next barrier, so a later use needs a value of its own.
    IRBuilder<> builder(&after->front());
    call->replaceAllUsesWith(builder.CreateFreeze(thread.getArg(vote_count)));
  }
  return cuts;
}

SmallVector<Instruction*> values_that_cross(Function& thread, ArrayRef<Cut> cuts) {
  SmallVector<Instruction*> crossing;
  if (cuts.empty()) return crossing;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&thread)) {
    for (Instruction& value : *block) {
      const Blocks live = blocks_entered_live(value);
      if (any_of(cuts, [&](const Cut& cut) { return live.contains(cut.after); })) crossing.push_back(&value);
    }
  }
  return crossing;
}

// Collects, operands first, the steps that compute a value from the inputs and the kernel's arguments alone.
bool trace_to_inputs(Value* value, SetVector<Instruction*>& steps, unsigned depth = 0) {
  auto* step = dyn_cast<Instruction>(value);
  if (step == nullptr) return !is_input(value, vote_count);
  if (steps.contains(step)) return true;
  const auto* load = dyn_cast<LoadInst>(step);
  const bool is_cheap =
      load != nullptr ? is_argument(load->getPointerOperand()) : is_pure(*step) && step->getType()->isIntOrPtrTy();
  if (!is_cheap || depth > longest_recomputation) return false;
  if (!all_of(step->operands(), [&](Value* operand) { return trace_to_inputs(operand, steps, depth + 1); }))
    return false;
  steps.insert(step);
  return steps.size() <= longest_recomputation;
}

// An index that is computed again keeps its shape, and costs less than one that is loaded.
void recompute_at_uses(Instruction& value) {
  SetVector<Instruction*> steps;
  if (!trace_to_inputs(&value, steps)) return;
  DenseMap<BasicBlock*, Value*> copies;
  for (Use& use : make_early_inc_range(value.uses())) {
    const auto* phi = dyn_cast<PHINode>(use.getUser());
    BasicBlock* block = phi != nullptr ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent();
    if (block == value.getParent()) continue;
    Value*& copy = copies[block];
    if (copy == nullptr) {
      ValueToValueMapTy map;
      const BasicBlock::iterator place = block->getFirstInsertionPt();
      for (Instruction* step : steps) {
        Instruction* again = step->clone();
        again->insertInto(block, place);
        RemapInstruction(again, map, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges);
        copy = map[step] = again;
      }
    }
    use.set(copy);
  }
}

// A value that crosses cuts.
struct Kept {
  AllocaInst* variable;
  BitVector cuts;  // Those that it crosses.
  unsigned slot;
};

// Gives a real number the slot of the phi that it becomes, if no cut has both. A sum that a loop carries past barriers
// then stays where it is. Integers keep their own slots, since a shared one has the worse of their two shapes.
SmallVector<Kept> assign_slots(ArrayRef<Instruction*> values, ArrayRef<Cut> cuts, SmallVectorImpl<Type*>& types) {
  SmallVector<Kept> kept;
  DenseMap<const Value*, unsigned> numbers;
  for (const auto& [number, value] : enumerate(values)) {
    const Blocks live = blocks_entered_live(*value);
    kept.push_back({nullptr, BitVector(cuts.size()), 0});
    for (const auto& [index, cut] : enumerate(cuts)) kept.back().cuts[index] = live.contains(cut.after);
    numbers[value] = number;
  }
  BitVector has_slot(values.size());
  for (const auto& [number, value] : enumerate(values)) {
    if (has_slot[number]) continue;
    BitVector taken(cuts.size());
    SetVector<const Value*> sources;
    sources.insert(value);
    for (size_t i = 0; i < sources.size(); ++i) {
      if (const auto found = numbers.find(sources[i]); found != numbers.end()) {
        Kept& source = kept[found->second];
        if (has_slot[found->second] || taken.anyCommon(source.cuts)) continue;
        taken |= source.cuts;
        has_slot.set(found->second);
        source.slot = types.size();
      }
      const auto* phi = dyn_cast<PHINode>(sources[i]);
      if (phi != nullptr && phi->getType()->isFloatingPointTy()) sources.insert(phi->op_begin(), phi->op_end());
    }
    types.push_back(value->getType());
  }
  return kept;
}

// Copies what can be reached from `start` without passing a cut.
Function* extract(Function& thread, BasicBlock* start, ArrayRef<Cut> cuts, ArrayRef<Kept> kept, ArrayRef<Type*> types) {
  Function* region = make_thread_function(thread, "region", types);
  IRBuilder<> builder(BasicBlock::Create(thread.getContext(), "entry", region));
  ValueToValueMapTy map;
  for (Argument& input : thread.args()) map[&input] = region->getArg(input.getArgNo());
  for (const Kept& value : kept) {
    map[value.variable] = builder.CreateAlloca(types[value.slot]);
    builder.CreateStore(region->getArg(input_count + value.slot), map[value.variable]);
  }

  SetVector<BasicBlock*> blocks;
  blocks.insert(start);
  SmallVector<BasicBlock*> copies;
  for (size_t i = 0; i < blocks.size(); ++i) {
    map[blocks[i]] = copies.emplace_back(CloneBasicBlock(blocks[i], map, "", region));
    if (none_of(cuts, [&](const Cut& cut) { return cut.before == blocks[i]; })) {
      blocks.insert(succ_begin(blocks[i]), succ_end(blocks[i]));
    }
  }
  builder.CreateBr(copies.front());

  const FunctionCallee suspend =
      declare(*thread.getParent(), Primitive::suspend, FunctionType::get(builder.getVoidTy(), true));
  for (const auto& [index, cut] : enumerate(cuts)) {
    if (!blocks.contains(cut.before)) continue;
    auto* wait = cast<CallInst>(map[cut.call]);
    wait->getParent()->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(wait->getParent());
    SmallVector<Value*> operands{builder.getInt32(index + 1), wait->getArgOperand(0)};
    for (Type* type : types) operands.push_back(PoisonValue::get(type));
    for (const Kept& value : kept) {
      if (value.cuts[index]) operands[2 + value.slot] = builder.CreateLoad(types[value.slot], value.variable);
    }
    builder.CreateCall(suspend, operands);
    builder.CreateRetVoid();
    wait->eraseFromParent();
  }
  for (BasicBlock* copy : copies) {
    for (PHINode& phi : copy->phis()) {
      phi.removeIncomingValueIf([&](unsigned edge) { return !blocks.contains(phi.getIncomingBlock(edge)); }, false);
    }
  }
  remapInstructionsInBlocks(copies, map);
  simplify(*region);
  canonicalise_flow(*region);
  return region;
}

}  // namespace

Regions::Regions(const Function& original, Layout layout) {
  ValueToValueMapTy map;
  Function& thread = *CloneFunction(const_cast<Function*>(&original), map);
  const SmallVector<Cut> cuts = split_at_barriers(thread);
  // Last first, so that a value is gone before its operands are looked at.
  SmallVector<Instruction*> crossing = values_that_cross(thread, cuts);
  for (Instruction* value : reverse(crossing)) recompute_at_uses(*value);
  SmallVector<WeakTrackingVH> unused(crossing.begin(), crossing.end());
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(unused);

  BasicBlock* entry = &thread.getEntryBlock();
  BasicBlock* variables = BasicBlock::Create(thread.getContext(), "", &thread, entry);
  IRBuilder<>(variables).CreateBr(entry);
  crossing = values_that_cross(thread, cuts);
  SmallVector<Kept> kept = assign_slots(crossing, cuts, slot_types_);
  for (const auto& [each, value] : zip(kept, crossing)) each.variable = DemoteRegToStack(*value);

  regions_.push_back(extract(thread, entry, cuts, kept, slot_types_));
  for (const Cut& cut : cuts) regions_.push_back(extract(thread, cut.after, cuts, kept, slot_types_));
  thread.eraseFromParent();
  for (bool changed = calls(original, Primitive::yield); changed;) {
    const RegionShapes shapes(*this, layout);
    changed = false;
    for (unsigned index = 0; index < regions_.size(); ++index) changed |= let_lanes_overtake(shapes[index]);
  }
}

Regions::~Regions() {
  for (Function* region : regions_) region->eraseFromParent();
}

Value* Suspension::new_value(unsigned slot) const {
  Value* value = call_.getArgOperand(2 + slot);
  return isa<UndefValue>(value) || is_input(value, input_count + slot) ? nullptr : value;
}

RegionShapes::RegionShapes(const Regions& regions, Layout layout) : slots_(regions.slot_types().size()) {
  for (Function* region : regions.all()) structures_.push_back(std::make_unique<Structure>(*region));
  analyse(layout);
  if (in_step_) return;
  slots_.assign(slots_.size(), Shape::of_varying());
  analyse(layout);
}

void RegionShapes::analyse(Layout layout) {
  shapes_.resize(structures_.size());
  for (bool changed = true; changed;) {
    const SmallVector<Shape> before = slots_;
    for (const auto& [structure, shapes] : zip(structures_, shapes_)) {
      shapes = std::make_unique<Shapes>(*structure, layout, slots_);
      SmallVector<const BasicBlock*> exits;
      for (const Instruction& instruction : instructions(structure->function())) {
        if (primitive_of(instruction) != Primitive::suspend) continue;
        exits.push_back(instruction.getParent());
        for (const auto& [index, slot] : enumerate(slots_)) {
          if (const Value* value = Suspension(instruction).new_value(index)) slot = join(slot, (*shapes)[value]);
        }
      }
      const Divergence& divergence = shapes->within_block();
      const auto takes_all = [&](const BasicBlock* exit) { return divergence.leader(exit)->isEntryBlock(); };
      in_step_ &= exits.size() <= 1 || all_of(exits, takes_all);
    }
    // A slot that only ever receives undefined values may be taken as uniform.
    if (slots_ == before) {
      for (Shape& slot : slots_) slot.known = true;
    }
    changed = slots_ != before;
  }
}

}  // namespace lockstep::detail::simd
