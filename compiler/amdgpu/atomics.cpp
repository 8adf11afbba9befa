#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "passes.hpp"

namespace lockstep::detail::amdgpu {
namespace {

void make_counters_atomic(Module& device, StringRef name, AtomicRMWInst::BinOp operation) {
  Function* function = device.getFunction(name);
  if (function == nullptr) return;
  for (User* user : make_early_inc_range(function->users())) {
    auto& call = *cast<CallInst>(user);
    replace(call, IRBuilder<>(&call).CreateAtomicRMW(operation, call.getArgOperand(0), call.getArgOperand(1), Align(4),
                                                     AtomicOrdering::Monotonic));
  }
}

void inline_helpers(Function& function) {
  for (bool changed = true; std::exchange(changed, false);) {
    for (CallInst* call : instructions_of<CallInst>(function)) {
      const Function* callee = call->getCalledFunction();
      InlineFunctionInfo info;
      if (callee != nullptr && callee->getName().starts_with("_ZN8lockstep6detail6atomic"))
        changed |= InlineFunction(*call, info).isSuccess();
    }
  }
}

Value* flushed(IRBuilder<>& builder, Value* real) {
  Value* zero = builder.CreateCopySign(ConstantFP::get(real->getType(), 0), real);
  return builder.CreateSelect(builder.createIsFPClass(real, fcSubnormal), zero, real);
}

// The GPU's own instruction would do nothing to memory that the host shares.
void expand(AtomicRMWInst& update) {
  Value* address = update.getPointerOperand();
  BasicBlock* before = update.getParent();
  BasicBlock* after = before->splitBasicBlock(&update);
  BasicBlock* again = BasicBlock::Create(update.getContext(), "", before->getParent(), after);
  before->getTerminator()->setSuccessor(0, again);

  IRBuilder<> builder(before->getTerminator());
  builder.SetCurrentDebugLocation(update.getDebugLoc());
  Type* word = builder.getInt32Ty();
  Value* operand = flushed(builder, update.getValOperand());
  Value* first = builder.CreateAlignedLoad(word, address, update.getAlign());
  builder.SetInsertPoint(again);
  PHINode* seen = builder.CreatePHI(word, 2);
  Value* old = builder.CreateBitCast(seen, update.getType());
  Value* sum = flushed(builder, builder.CreateFAdd(flushed(builder, old), operand));
  Value* outcome =
      builder.CreateAtomicCmpXchg(address, seen, builder.CreateBitCast(sum, word), update.getAlign(),
                                  update.getOrdering(), AtomicOrdering::Monotonic, update.getSyncScopeID());
  seen->addIncoming(first, before);
  seen->addIncoming(builder.CreateExtractValue(outcome, 0), again);
  builder.CreateCondBr(builder.CreateExtractValue(outcome, 1), after, again);
  replace(update, old);
}

// Gives the copy for global memory.
AtomicRMWInst& split_by_space(AtomicRMWInst& update) {
  IRBuilder<> builder(&update);
  Value* address = update.getPointerOperand();
  Instruction *in_lds = nullptr, *elsewhere = nullptr;
  SplitBlockAndInsertIfThenElse(builder.CreateIntrinsic(builder.getInt1Ty(), Intrinsic::amdgcn_is_shared, {address}),
                                &update, &in_lds, &elsewhere);
  builder.SetInsertPoint(&update);
  PHINode* old = builder.CreatePHI(update.getType(), 2);
  for (const auto& [end, space] : {std::pair(in_lds, lds_space), std::pair(elsewhere, global_space)}) {
    builder.SetInsertPoint(end);
    Instruction* copy = update.clone();
    copy->setOperand(0, builder.CreateAddrSpaceCast(address, builder.getPtrTy(space)));
    old->addIncoming(builder.Insert(copy), end->getParent());
  }
  replace(update, old);
  return *cast<AtomicRMWInst>(old->getIncomingValue(1));
}

}  // namespace

void scope_atomics(Module& device) {
  make_counters_atomic(device, "lockstep_increment", AtomicRMWInst::UIncWrap);
  make_counters_atomic(device, "lockstep_decrement", AtomicRMWInst::UDecWrap);
  Function* note = device.getFunction("lockstep_scope");
  if (note == nullptr) return;
  for (User* user : make_early_inc_range(note->users())) {
    auto* call = cast<CallInst>(user);
    Function& function = *call->getFunction();
    const auto scope = static_cast<ptx::Scope>(cast<ConstantInt>(call->getArgOperand(0))->getZExtValue());
    call->eraseFromParent();
    inline_helpers(function);
    for (Instruction& step : instructions(function)) {
      if (step.isAtomic()) lower::relax(step, lower::amd_sync_scope(device.getContext(), scope));
    }
  }
}

void expand_float_atomics(Function& function) {
  for (AtomicRMWInst* update : instructions_of<AtomicRMWInst>(function)) {
    if (update->getOperation() != AtomicRMWInst::FAdd || !update->getType()->isFloatTy()) continue;
    if (update->getPointerAddressSpace() == global_space) {
      expand(*update);
    } else if (update->getPointerAddressSpace() == flat_space) {
      expand(split_by_space(*update));
    }
  }
}

}  // namespace lockstep::detail::amdgpu
