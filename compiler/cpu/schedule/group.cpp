// Where the threads are in step, one region runs after another, and a warp has one set of live lanes. Where they are
// not, a warp has a set of lanes for each region, and every region runs in each round for those that wait for it.
#include "group.hpp"

#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "../widen/widener.hpp"
#include "turns.hpp"

namespace lockstep::detail::simd {
namespace {

enum Parameter : unsigned { arguments, group, frames, shared, dynamic_shared, parameter_count };

// Whether it may find a shared variable by its distance from the dynamic memory. See prepare/spaces.cpp.
bool uses_shared_offsets(const Function* region) {
  return any_of(region->getArg(dynamic_shared_memory)->users(),
                [](const User* user) { return isa<PtrToIntInst>(user); });
}

Function* declare_group_function(const Regions& regions) {
  Function& model = *regions.all().front();
  LLVMContext& context = model.getContext();
  auto* type = FunctionType::get(Type::getVoidTy(context),
                                 SmallVector<Type*>(parameter_count, PointerType::get(context, 0)), false);
  Function* function = Function::Create(type, Function::InternalLinkage, "group", model.getParent());
  copy_target(model, *function);
  const char* names[] = {"arguments", "group", "frames", "shared", "dynamic"};
  for (Argument& parameter : function->args()) parameter.setName(names[parameter.getArgNo()]);
  // A function that is not inlined finds the dynamic shared memory by itself.
  for (const unsigned parameter : {arguments, group, frames}) function->addParamAttr(parameter, Attribute::NoAlias);
  if (none_of(regions.all(), uses_shared_offsets)) function->addParamAttr(shared, Attribute::NoAlias);
  for (const unsigned parameter : {frames, shared, dynamic_shared}) {
    function->addParamAttr(parameter, Attribute::getWithAlignment(context, Align(64)));
  }
  return function;
}

class GroupBuilder {
 public:
  GroupBuilder(const Regions& regions, GroupOptions options, Report& report)
      : regions_(regions),
        options_(options),
        report_(report),
        shapes_(regions, options.layout),
        function_(*declare_group_function(regions)),
        builder_(function_, options.layout),
        frame_(data_layout(function_)),
        bits_type_(builder_.getIntNTy(options.layout.lanes())) {}

  GroupFunction build() {
    lay_out_frame();
    for (unsigned i = 0; i < 9; ++i) group_fields_.push_back(group_field(builder_.getInt32Ty(), 4 * i));
    warp_count_ =
        builder_.CreateZExt(group_field(builder_.getInt32Ty(), offsetof(Group, warp_count)), builder_.getInt64Ty());
    warps_ = group_field(builder_.getPtrTy(), offsetof(Group, warps));
    votes_ = builder_.stack_slot(builder_.getInt32Ty());
    next_ = builder_.stack_slot(builder_.getInt32Ty());
    yields_ = builder_.stack_slot(builder_.getInt32Ty());
    last_to_yield_ = builder_.stack_slot(builder_.getPtrTy());
    builder_.CreateStore(warps_, last_to_yield_);
    take(votes_);
    take(yields_);
    shapes_.are_in_step() ? run_in_step() : run_in_rounds();
    builder_.CreateRetVoid();
    return finish();
  }

 private:
  // Its parts lie in the frame, or once for the whole block in a variable.
  struct Slot {
    SmallVector<Frame::Field, 4> fields;
    AllocaInst* common = nullptr;
  };

  unsigned region_count() const { return regions_.all().size(); }

  Value* group_field(Type* type, uint64_t offset) {
    return builder_.CreateLoad(
        type, builder_.CreateConstInBoundsGEP1_64(builder_.getInt8Ty(), function_.getArg(group), offset));
  }

  void lay_out_frame() {
    const unsigned sets = region_count() == 1 ? 0 : shapes_.are_in_step() ? 1 : 2 * region_count();
    for (unsigned i = 0; i < sets; ++i) lane_sets_.push_back(frame_.add(bits_type_));
    if (!shapes_.are_in_step()) {
      for (unsigned i = 0; i < region_count(); ++i) places_.push_back(frame_.add(builder_.getInt32Ty()));
    }
    const Widener types(builder_, shapes_[0], report_);
    for (const auto& [type, shape] : zip(regions_.slot_types(), shapes_.slots())) {
      Slot& slot = slots_.emplace_back();
      if (shape.is_block_uniform()) {
        slot.common = builder_.stack_slot(type);
      } else {
        for (Type* part : types.part_types(type, shape)) slot.fields.push_back(frame_.add(part));
      }
    }
    if (options_.private_bytes != 0) {
      private_offset_ =
          frame_.add(ArrayType::get(builder_.getInt8Ty(), options_.private_bytes * builder_.lanes())).offset;
    }
  }

  // Out of step: the lanes that may run a region, and those that will once the barrier is complete.
  const Frame::Field& ready(unsigned region) const { return lane_sets_[2 * region]; }
  const Frame::Field& arrived(unsigned region) const { return lane_sets_[2 * region + 1]; }

  WarpLoop for_each_warp(function_ref<void(Value* warp, Value* frame)> body) {
    WarpLoop loop{
        builder_.new_block("warps"), builder_.new_block("warp"), builder_.new_block("next.warp"), nullptr, {}, {}};
    AllocaInst* counter = builder_.stack_slot(builder_.getInt64Ty());
    builder_.enter(loop.start);
    builder_.CreateStore(builder_.getInt64(0), counter);
    builder_.enter(loop.header);
    Value* index = builder_.read(counter);
    // The frame's size is known only at the end.
    frame_offsets_.push_back(builder_.Insert(BinaryOperator::CreateMul(index, builder_.getInt64(0))));
    loop.frame = builder_.CreatePtrAdd(function_.getArg(frames), frame_offsets_.back(), "frame");
    body(builder_.CreateInBoundsGEP(ArrayType::get(builder_.getInt8Ty(), sizeof(Warp)), warps_, index), loop.frame);
    builder_.enter(loop.latch);
    Value* next = builder_.CreateAdd(index, builder_.getInt64(1));
    builder_.CreateStore(next, counter);
    BasicBlock* after = builder_.new_block();
    MDNode* once = MDNode::getDistinct(
        builder_.getContext(), {nullptr, option("llvm.loop.unroll.disable"), option("llvm.loop.disable_nonforced")});
    once->replaceOperandWith(0, once);
    builder_.CreateCondBr(builder_.CreateICmpULT(next, warp_count_), loop.header, after)
        ->setMetadata(LLVMContext::MD_loop, once);
    builder_.SetInsertPoint(after);
    return loop;
  }

  MDNode* option(StringRef name) {
    return MDNode::get(builder_.getContext(), MDString::get(builder_.getContext(), name));
  }

  Value* warp_field(Value* warp, Type* type, uint64_t offset) {
    LoadInst* load = builder_.CreateLoad(type, builder_.CreateConstInBoundsGEP1_64(builder_.getInt8Ty(), warp, offset));
    load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(builder_.getContext(), {}));
    return load;
  }

  Value* lanes_of(Value* warp) {
    return builder_.CreateTrunc(warp_field(warp, builder_.getInt64Ty(), offsetof(Warp, lanes)), bits_type_);
  }

  void define_inputs(Widener& widener, const Function& region, Value* warp, Value* frame, Value* votes) {
    const auto define = [&](unsigned input, ArrayRef<Value*> bases) { widener.define(region.getArg(input), bases); };
    const auto by_row = [&](Value* first, unsigned step) {
      SmallVector<Value*, 4> bases;
      for (unsigned row = 0; row < options_.layout.rows; ++row)
        bases.push_back(builder_.CreateAdd(first, builder_.getInt32(row * step), "", true, true));
      return bases;
    };
    define(packed_arguments, function_.getArg(arguments));
    define(shared_memory, function_.getArg(shared));
    define(dynamic_shared_memory, function_.getArg(dynamic_shared));
    define(private_memory, builder_.CreatePtrAdd(frame, builder_.getInt64(private_offset_)));
    define(lane_index, by_row(builder_.getInt32(0), options_.layout.row_lanes));
    define(lane_count, builder_.getInt32(builder_.lanes()));
    define(vote_count, votes);
    for (unsigned axis = 0; axis < 3; ++axis) {
      // Says that it is small and not negative, which saves extending and testing it.
      Value* thread = builder_.CreateAnd(warp_field(warp, builder_.getInt32Ty(), 4 * axis),
                                         axis == 0 ? 1024 - options_.layout.row_lanes : 1023);
      define(thread_index + axis, axis == 1 ? by_row(thread, 1) : SmallVector<Value*, 4>{thread});
      Value* block = group_fields_[axis];
      if (axis == 0 && region_count() == 1)
        block = builder_.CreateAdd(block, warp_field(warp, builder_.getInt32Ty(), offsetof(Warp, block)));
      define(block_index + axis, block);
      define(block_size + axis, group_fields_[3 + axis]);
      define(grid_size + axis, group_fields_[6 + axis]);
      define(block_origin + axis, builder_.CreateMul(block, group_fields_[3 + axis]));
    }
  }

  void suspend(Widener& widener, const Suspension& suspension, Value* frame) {
    const Mask mask = widener.mask;
    const unsigned target = suspension.region();
    const bool in_step = shapes_.are_in_step();
    for (const auto& [index, slot] : enumerate(slots_)) {
      const Value* value = suspension.new_value(index);
      if (value == nullptr) continue;
      const SmallVector<Value*, 4> parts = widener.parts(value, shapes_.slots()[index]);
      if (slot.common != nullptr) builder_.CreateStore(parts.front(), slot.common);
      for (const auto& [field, part] : zip(slot.fields, parts)) {
        field.store(builder_, frame,
                    in_step || mask.full ? part : builder_.blend(mask.lanes, part, field.load(builder_, frame)));
      }
    }
    Value* voters = builder_.bits(builder_.restrict(mask.lanes, widener.vector(suspension.vote())));
    Value* count =
        builder_.CreateZExtOrTrunc(builder_.CreateUnaryIntrinsic(Intrinsic::ctpop, voters), builder_.getInt32Ty());
    builder_.CreateStore(builder_.CreateAdd(builder_.read(votes_), count), votes_);

    Value* bits = builder_.bits(mask.lanes);
    builder_.CreateStore(builder_.CreateOr(builder_.read(widener.at_barrier), bits), widener.at_barrier);
    if (in_step) {
      if (records_lanes_) lane_sets_.front().store(builder_, frame, bits);
    } else {
      arrived(target).store(builder_, frame, builder_.CreateOr(arrived(target).load(builder_, frame), bits));
    }
    builder_.CreateStore(builder_.getInt32(target), next_);
  }

  static bool may_return(const Function& region) {
    return any_of(region, [](const BasicBlock& block) {
      return isa<ReturnInst>(block.getTerminator()) &&
             none_of(block, [](const Instruction& step) { return primitive_of(step) == Primitive::suspend; });
    });
  }

  // Whether each warp comes to every barrier with all its lanes, or with none.
  bool keeps_warps_whole() const {
    return all_of(seq(region_count()), [&](unsigned index) {
      return all_of(instructions(*regions_.all()[index]), [&](const Instruction& step) {
        return primitive_of(step) != Primitive::suspend ||
               shapes_[index].within_warp().leader(step.getParent())->isEntryBlock();
      });
    });
  }

  Copies copies_of(unsigned region) const {
    const bool starts_whole = options_.layout.fit == Fit::aligned && options_.layout.rows == 1;
    if (starts_whole && (region == 0 || keeps_warps_whole_)) return Copies::unmasked;
    return options_.unmasked_copy ? Copies::both : Copies::masked;
  }

  void run_region(unsigned index, Value* votes) {
    const Function& region = *regions_.all()[index];
    const bool in_step = shapes_.are_in_step();
    Widener widener(builder_, shapes_[index], report_);
    widener.is_first_region = index == 0;
    // Read before any warp writes them anew.
    for (const auto& [number, slot] : enumerate(slots_)) {
      if (slot.common != nullptr) widener.define(region.getArg(input_count + number), builder_.read(slot.common));
    }
    SmallVector<BasicBlock*> turn_taking;
    WarpLoop loop = for_each_warp([&](Value* warp, Value* frame) {
      define_inputs(widener, region, warp, frame, votes);
      builder_.enter(builder_.new_block("region." + Twine(index)));
      Value* bits = lanes_of(warp);
      Value* none = Constant::getNullValue(bits_type_);
      records_lanes_ = index == 0 || may_return(region);
      if (index == 0 && in_step) {
        for (const Frame::Field& set : lane_sets_) set.store(builder_, frame, none);
      } else {
        const Frame::Field& set = in_step ? lane_sets_.front() : ready(index);
        bits = set.load(builder_, frame);
        if (records_lanes_ || !in_step) set.store(builder_, frame, none);
      }
      for (const auto& [number, slot] : enumerate(slots_)) {
        SmallVector<Value*, 4> parts;
        for (const Frame::Field& field : slot.fields) parts.push_back(field.load(builder_, frame));
        if (slot.common == nullptr) widener.define(region.getArg(input_count + number), parts);
      }
      turn_taking = widen_region(widener, bits, {copies_of(index), in_step}, [&](const Instruction& call) {
        primitive_of(call) == Primitive::yield ? count_yield(warp) : suspend(widener, Suspension(call), frame);
      });
    });
    loop.turn_taking = turn_taking;
    loop.has_tiles = calls(region, Primitive::warp_function);
    if (!in_step) loop.rounds = {places_[index], has_paused_};
    if (!turn_taking.empty()) turn_loops_.push_back(loop);
    append_range(local_atomics_, widener.local_atomics);
  }

  Value* take(AllocaInst* counter) {
    Value* value = builder_.read(counter);
    builder_.CreateStore(builder_.getInt32(0), counter);
    return value;
  }

  // The warps that spin in one round count as one, however many they are.
  void count_yield(Value* warp) {
    Value* begins_round = builder_.CreateICmpULE(warp, builder_.read(last_to_yield_));
    builder_.CreateStore(warp, last_to_yield_);
    Value* count = builder_.CreateAdd(builder_.read(yields_), builder_.CreateZExt(begins_round, builder_.getInt32Ty()));
    builder_.CreateStore(count, yields_);
    builder_.when(builder_.CreateICmpEQ(count, builder_.getInt32(yields_per_note)), [&] {
      take(yields_);
      builder_.CreateCall(function_.getParent()->getOrInsertFunction("lockstep_note_spinning", builder_.getVoidTy()));
    });
  }

  void run_in_step() {
    SmallVector<BasicBlock*> starts;
    for (unsigned index = 0; index < region_count(); ++index) starts.push_back(builder_.new_block());
    BasicBlock* done = builder_.new_block("finished");
    for (unsigned index = 0; index < region_count(); ++index) {
      builder_.enter(starts[index]);
      take(next_);
      run_region(index, take(votes_));
      SwitchInst* choice = builder_.CreateSwitch(builder_.read(next_), done);
      for (const Instruction& instruction : instructions(*regions_.all()[index])) {
        if (primitive_of(instruction) != Primitive::suspend) continue;
        ConstantInt* target = builder_.getInt32(Suspension(instruction).region());
        if (choice->findCaseValue(target) == choice->case_default())
          choice->addCase(target, starts[target->getZExtValue()]);
      }
      builder_.SetInsertPoint(builder_.new_block("never"));
    }
    builder_.enter(done);
  }

  void run_in_rounds() {
    AllocaInst* last_votes = builder_.stack_slot(builder_.getInt32Ty());
    has_paused_ = builder_.stack_slot(builder_.getInt1Ty());
    take(last_votes);
    take(next_);
    Value* none = Constant::getNullValue(bits_type_);
    for_each_warp([&](Value* warp, Value* frame) {
      for (const Frame::Field& set : lane_sets_) set.store(builder_, frame, none);
      for (const Frame::Field& place : places_) place.store(builder_, frame, builder_.getInt32(0));
      ready(0).store(builder_, frame, lanes_of(warp));
    });
    const auto complete_barrier = [&] {
      builder_.CreateStore(take(votes_), last_votes);
      for_each_warp([&](Value*, Value* frame) {
        for (unsigned index = 1; index < region_count(); ++index) {
          ready(index).store(builder_, frame, arrived(index).load(builder_, frame));
          arrived(index).store(builder_, frame, none);
        }
      });
    };
    BasicBlock* round = builder_.new_block("round");
    builder_.enter(round);
    builder_.CreateStore(builder_.getFalse(), has_paused_);
    for (unsigned index = 0; index < region_count(); ++index) run_region(index, builder_.read(last_votes));
    builder_.when(builder_.read(has_paused_), [&] { builder_.jump(round); });
    builder_.when(builder_.CreateIsNotNull(take(next_)), [&] {
      complete_barrier();
      builder_.jump(round);
    });
  }

  GroupFunction finish() {
    for (Instruction* atomic : local_atomics_) {
      isa<AtomicRMWInst>(atomic) ? lowerAtomicRMWInst(cast<AtomicRMWInst>(atomic))
                                 : lowerAtomicCmpXchgInst(cast<AtomicCmpXchgInst>(atomic));
    }
    const bool keeps_frames = region_count() > 1 || !turn_loops_.empty();
    // Blocks that nothing reaches are about to go.
    const SmallVector<WeakVH> offsets(frame_offsets_.begin(), frame_offsets_.end());
    const DominatorTree dominators(function_);
    for (WarpLoop& loop : turn_loops_) {
      erase_if(loop.turn_taking, [&](const BasicBlock* header) { return !dominators.isReachableFromEntry(header); });
    }
    erase_if(turn_loops_, [](const WarpLoop& loop) { return loop.turn_taking.empty(); });
    builder_.promote_variables();
    for (const WarpLoop& loop : turn_loops_) take_turns(loop, frame_);
    for (Value* offset : offsets) {
      if (offset != nullptr)
        cast<Instruction>(offset)->setOperand(1, builder_.getInt64(keeps_frames ? frame_.bytes() : 0));
    }
    return {&function_, frame_.bytes(), keeps_frames};
  }

  const Regions& regions_;
  GroupOptions options_;
  Report& report_;
  RegionShapes shapes_;
  Function& function_;
  Builder builder_;
  Frame frame_;
  Type* bits_type_;
  bool keeps_warps_whole_ = keeps_warps_whole();

  SmallVector<Value*> group_fields_;  // The three triples.
  Value* warp_count_ = nullptr;
  Value* warps_ = nullptr;
  AllocaInst* votes_ = nullptr;
  AllocaInst* yields_ = nullptr;
  AllocaInst* last_to_yield_ = nullptr;
  AllocaInst* next_ = nullptr;  // The region that the last warp has suspended for, or zero.
  AllocaInst* has_paused_ = nullptr;

  SmallVector<Frame::Field> lane_sets_, places_;
  bool records_lanes_ = false;  // The current region may change which lanes are alive.
  SmallVector<Slot> slots_;
  uint64_t private_offset_ = 0;

  SmallVector<Instruction*> frame_offsets_, local_atomics_;
  SmallVector<WarpLoop> turn_loops_;
};

}  // namespace

GroupFunction build_group_function(const Regions& regions, GroupOptions options, Report& report) {
  return GroupBuilder(regions, options, report).build();
}

}  // namespace lockstep::detail::simd
