// A lane that waits inside a call cannot let the lanes outside it run. So a function that cannot be inlined becomes a
// part of the kernel, once: a call jumps to its start, and a return jumps back to the call that its frame names.
#include <llvm/Demangle/Demangle.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include <deque>

#include "compiler/cpu/analyse/structure.hpp"
#include "compiler/cpu/prepare/passes.hpp"
#include "passes.hpp"

namespace lockstep::detail::amdgpu {
namespace {

// Besides one frame of each function. CUDA's stack has 1 KiB unless a program asks for more.
constexpr uint64_t recursion_bytes = 16 << 10;

struct Routine {
  Function* function;
  // Of its first call.
  DebugLoc location;
  std::string place;

  SmallVector<AllocaInst*> arguments, frame;
  AllocaInst* result = nullptr;
  BasicBlock* start = nullptr;
  SwitchInst* way_back = nullptr;
  uint64_t frame_bytes = 0;
};

class Absorber {
 public:
  Absorber(Function& kernel, simd::Inliner& inliner, function_ref<bool(Function&)> is_chosen)
      : kernel_(kernel), inliner_(inliner), is_chosen_(is_chosen), builder_(kernel.getContext()) {}

  SmallVector<Function*> absorb() {
    cut_at_calls(kernel_.begin());
    if (routines_.empty()) return {};
    caller_ = variable(builder_.getInt32Ty());
    for (size_t i = 0; i < routines_.size(); ++i) add_body(routines_[i]);
    make_stack();
    for (const Jump& jump : jumps_) {
      SwitchInst& way_back = *jump.routine->way_back;
      builder_.SetInsertPoint(jump.branch);
      ConstantInt* number = builder_.getInt32(way_back.getNumCases());
      builder_.CreateStore(number, caller_);
      way_back.addCase(number, jump.branch->getSuccessor(0));
      jump.branch->setSuccessor(0, jump.routine->start);
    }
    removeUnreachableBlocks(kernel_);
    simd::promote_variables(kernel_);
    return to_vector(map_range(routines_, [](const Routine& routine) { return routine.function; }));
  }

 private:
  struct Jump {
    BranchInst* branch;  // It still leads to the code after the call.
    Routine* routine;
  };

  AllocaInst* variable(Type* type) { return IRBuilder<>(&kernel_.getEntryBlock().front()).CreateAlloca(type); }
  Value* read(AllocaInst* from) { return builder_.CreateLoad(from->getAllocatedType(), from); }

  Routine& routine_of(CallInst& call) {
    Function* callee = call.getCalledFunction();
    const auto known = find_if(routines_, [&](const Routine& routine) { return routine.function == callee; });
    if (known != routines_.end()) return *known;
    Routine& routine = routines_.emplace_back();
    routine.function = callee;
    routine.location = call.getDebugLoc();
    routine.place = place_of(call);
    for (const Argument& parameter : callee->args()) routine.arguments.push_back(variable(parameter.getType()));
    if (!call.getType()->isVoidTy()) routine.result = variable(call.getType());
    return routine;
  }

  // Works on the blocks from `first` on, and gives the variables that now hold the values that outlive a call.
  SmallVector<AllocaInst*> cut_at_calls(Function::iterator first) {
    const auto steps = [&] {
      SmallVector<Instruction*> all;
      for (BasicBlock& block : make_range(first, kernel_.end())) append_range(all, make_pointer_range(block));
      return all;
    };
    SmallVector<BasicBlock*> after_calls;
    for (Instruction* step : steps()) {
      auto* call = dyn_cast<CallInst>(step);
      Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
      if (callee == nullptr || callee->isDeclaration() || !is_chosen_(*callee)) continue;
      Routine& routine = routine_of(*call);
      builder_.SetInsertPoint(call);
      for (const auto& [value, place] : zip(call->args(), routine.arguments)) builder_.CreateStore(value, place);
      BasicBlock* before = call->getParent();
      after_calls.push_back(before->splitBasicBlock(call, "returned"));
      jumps_.push_back({cast<BranchInst>(before->getTerminator()), &routine});
      builder_.SetInsertPoint(call);
      if (routine.result != nullptr) call->replaceAllUsesWith(read(routine.result));
      call->eraseFromParent();
    }
    SmallVector<AllocaInst*> kept;
    for (Instruction* value : steps()) {
      if (isa<AllocaInst>(value) || after_calls.empty()) continue;
      const simd::Blocks live = simd::blocks_entered_live(*value);
      if (any_of(after_calls, [&](const BasicBlock* block) { return live.contains(block); }))
        kept.push_back(DemoteRegToStack(*value));
    }
    return kept;
  }

  void add_body(Routine& routine) {
    LLVMContext& context = kernel_.getContext();
    routine.start = BasicBlock::Create(context, "routine", &kernel_);
    BasicBlock* body = BasicBlock::Create(context, "body", &kernel_);
    BasicBlock* end = BasicBlock::Create(context, "return", &kernel_);
    BasicBlock* nowhere = BasicBlock::Create(context, "nowhere", &kernel_);
    IRBuilder<>(nowhere).CreateUnreachable();
    builder_.SetInsertPoint(routine.start);
    builder_.CreateBr(body);
    builder_.SetInsertPoint(body);
    Value* caller = read(caller_);
    const auto arguments = to_vector(map_range(routine.arguments, [&](AllocaInst* each) { return read(each); }));
    CallInst* call = builder_.CreateCall(&inliner_.flatten(*routine.function), arguments);
    call->setDebugLoc(routine.location);
    if (routine.result != nullptr) builder_.CreateStore(call, routine.result);
    builder_.CreateBr(end);
    builder_.SetInsertPoint(end);
    routine.way_back = builder_.CreateSwitch(caller, nowhere);
    InlineFunctionInfo info;
    InlineFunction(*call, info, false, nullptr, false);
    routine.frame = cut_at_calls(routine.start->getIterator());
    append_range(routine.frame, info.StaticAllocas);
  }

  // `top_` is the end of the frame of the routine that runs.
  void make_stack() {
    Align alignment(4);
    for (const Routine& routine : routines_) {
      for (const AllocaInst* each : routine.frame) alignment = std::max(alignment, each->getAlign());
    }
    top_ = variable(builder_.getInt32Ty());
    IRBuilder<>(kernel_.getEntryBlock().getTerminator()).CreateStore(builder_.getInt32(0), top_);
    stack_ = variable(builder_.getInt8Ty());
    stack_->setAlignment(alignment);
    uint64_t bytes = recursion_bytes;
    for (Routine& routine : routines_) {
      uint64_t depth = 0;
      for (AllocaInst* each : routine.frame) {
        depth = alignTo(depth + each->getAllocationSize(data_layout(kernel_)).value_or(TypeSize::getFixed(0)),
                        each->getAlign());
        move_to_stack(*each, depth);
      }
      bytes += routine.frame_bytes = alignTo(depth, alignment);
    }
    stack_->setAllocatedType(ArrayType::get(builder_.getInt8Ty(), bytes));
    for (const Routine& routine : routines_) push_and_pop(routine, bytes);
  }

  void move_to_stack(AllocaInst& local, uint64_t depth) {
    while (!local.use_empty()) {
      Use& use = *local.use_begin();
      auto* user = cast<Instruction>(use.getUser());
      auto* phi = dyn_cast<PHINode>(user);
      builder_.SetInsertPoint(phi != nullptr ? phi->getIncomingBlock(use)->getTerminator() : user);
      Value* address = builder_.CreateInBoundsPtrAdd(stack_, builder_.CreateSub(read(top_), builder_.getInt32(depth)));
      phi != nullptr ? phi->setIncomingValueForBlock(phi->getIncomingBlock(use), address) : use.set(address);
    }
    local.eraseFromParent();
  }

  void push_and_pop(const Routine& routine, uint64_t stack_bytes) {
    builder_.SetInsertPoint(routine.way_back);
    builder_.CreateStore(builder_.CreateSub(read(top_), builder_.getInt32(routine.frame_bytes)), top_);
    Instruction* end = routine.start->getTerminator();
    builder_.SetInsertPoint(end);
    Value* top = builder_.CreateAdd(read(top_), builder_.getInt32(routine.frame_bytes));
    builder_.CreateStore(top, top_);
    Value* is_full = builder_.CreateICmpUGT(top, builder_.getInt32(stack_bytes));
    builder_.SetInsertPoint(SplitBlockAndInsertIfThen(is_full, end, true));
    fail_at_run_time(builder_, builder_.CreateGlobalString(
                                   routine.place + "the recursion of '" + demangle(routine.function->getName()) +
                                   "' needs more than " + std::to_string(recursion_bytes >> 10) +
                                   " KiB of stack. That is the limit on an AMD GPU for a function that may wait for "
                                   "other threads"));
  }

  Function& kernel_;
  simd::Inliner& inliner_;
  function_ref<bool(Function&)> is_chosen_;
  IRBuilder<> builder_;
  std::deque<Routine> routines_;
  SmallVector<Jump> jumps_;
  AllocaInst *caller_ = nullptr, *top_ = nullptr, *stack_ = nullptr;
};

}  // namespace

SmallVector<Function*> absorb_calls(Function& flat, simd::Inliner& inliner, function_ref<bool(Function&)> is_chosen) {
  return Absorber(flat, inliner, is_chosen).absorb();
}

}  // namespace lockstep::detail::amdgpu
