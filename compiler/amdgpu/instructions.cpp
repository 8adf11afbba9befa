#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/KnownBits.h>

#include "passes.hpp"

namespace lockstep::detail::amdgpu {
namespace {

// The GPU's conversion saturates, and gives zero for NaN. No pass that could take it for undefined is left to run.
void convert_natively(IntrinsicInst& call) {
  IRBuilder<> builder(&call);
  const bool is_signed = call.getIntrinsicID() == Intrinsic::fptosi_sat;
  Value* real = call.getArgOperand(0);
  replace(call, builder.CreateFreeze(is_signed ? builder.CreateFPToSI(real, call.getType())
                                               : builder.CreateFPToUI(real, call.getType())));
}

// The optimiser narrows these where their operands are halves, and the GPU's instructions for those round wrongly.
void compute_in_float(Instruction& step) {
  IRBuilder<> builder(&step);
  Type* wide = step.getType()->getWithNewType(builder.getFloatTy());
  const auto operand = [&](unsigned index) { return builder.CreateFPExt(step.getOperand(index), wide); };
  Value* exact = isa<CallInst>(step) ? builder.CreateUnaryIntrinsic(Intrinsic::sqrt, operand(0))
                                     : builder.CreateFDiv(operand(0), operand(1));
  replace(step, builder.CreateFPTrunc(exact, step.getType()));
}

// The same value, of which the code generator knows nothing.
CallInst* hidden(Value* value, Instruction* place) {
  InlineAsm* unchanged =
      InlineAsm::get(FunctionType::get(value->getType(), value->getType(), false), "", "=v,0", false);
  CallInst* call = IRBuilder<>(place).CreateCall(unchanged, value);
  call->setDoesNotAccessMemory();
  return call;
}

// LLVM would multiply and convert in one instruction that adds +0, which turns a product of -0 into +0.
void convert_apart(Instruction& conversion) {
  Value* real = conversion.getOperand(0);
  const auto* source = dyn_cast<Instruction>(real);
  while (isa_and_nonnull<ExtractElementInst, FreezeInst>(source)) source = dyn_cast<Instruction>(source->getOperand(0));
  if (source != nullptr && source->getOpcode() == Instruction::FMul)
    conversion.setOperand(0, hidden(real, &conversion));
}

// LLVM would make one instruction of (a + b) + carry, and then take its carry for that of the second addition alone.
void add_carry_apart(Instruction& sum) {
  const auto is_carry = [](const Value* term) {
    return isa<ZExtInst, SExtInst>(term) && cast<CastInst>(term)->getSrcTy()->isIntegerTy(1);
  };
  const bool gives_carry = isa<CallInst>(sum) ||
                           any_of(sum.users(), [](const User* user) { return isa<ICmpInst>(user); }) ||
                           any_of(sum.getOperand(0)->users(), [&](const User* user) {
                             return isa<ICmpInst>(user) && is_contained(user->operands(), sum.getOperand(1));
                           });
  for (const unsigned side : {0, 1}) {
    auto* term = dyn_cast<BinaryOperator>(sum.getOperand(side));
    if (!gives_carry || term == nullptr || !term->getType()->isIntegerTy(32) || !is_carry(sum.getOperand(1 - side)))
      continue;
    CallInst* opaque = hidden(term, term->getNextNode());
    term->replaceUsesWithIf(opaque, [&](const Use& use) { return use.getUser() != opaque; });
  }
}

// LLVM 19 divides in fewer bits if the operands repeat their sign, even where it is an unsigned number's leading ones.
void divide_whole(Instruction& division) {
  const DataLayout& layout = data_layout(*division.getFunction());
  if (division.getType()->getScalarSizeInBits() < 32) return;
  for (Use& operand : division.operands()) {
    if (ComputeNumSignBits(operand, layout) > 8 && !computeKnownBits(operand, layout).isNonNegative())
      operand.set(hidden(operand, &division));
  }
}

// LLVM joins neighbouring loads by comparing their indices, and overlooks that they may count elements of two sizes.
void index_by_bytes_where_types_differ(Function& function) {
  MapVector<const Value*, SmallVector<GetElementPtrInst*>> by_object;
  for (GetElementPtrInst* address : instructions_of<GetElementPtrInst>(function)) {
    if (!address->hasAllConstantIndices()) by_object[getUnderlyingObject(address, 0)].push_back(address);
  }
  for (const auto& [object, addresses] : by_object) {
    if (all_equal(map_range(addresses, [](const auto* address) { return address->getSourceElementType(); }))) continue;
    for (GetElementPtrInst* address : addresses) {
      IRBuilder<> builder(address);
      Value* bytes = emitGEPOffset(&builder, data_layout(function), address);
      replace(*address, builder.CreatePtrAdd(address->getPointerOperand(), bytes, "", address->getNoWrapFlags()));
    }
  }
}

// LLVM 19 has no instruction for a vector of pointers that changes its address space, and may make one of either step.
void find_addresses_apart(Instruction& step) {
  IRBuilder<> builder(&step);
  Value* whole = PoisonValue::get(step.getType());
  for (unsigned index = 0; index < cast<FixedVectorType>(step.getType())->getNumElements(); ++index) {
    Instruction* part = step.clone();
    part->mutateType(step.getType()->getScalarType());
    for (Use& operand : part->operands()) {
      if (operand->getType()->isVectorTy()) operand.set(builder.CreateExtractElement(operand, index));
    }
    whole = builder.CreateInsertElement(whole, builder.Insert(part), index);
  }
  replace(step, whole);
}

bool acquires_from_other_blocks(const Instruction& step) {
  const auto acquires = [&](AtomicOrdering order, SyncScope::ID scope) {
    return isAcquireOrStronger(order) &&
           (scope == SyncScope::System || scope == step.getContext().getOrInsertSyncScopeID("agent"));
  };
  if (const auto* fence = dyn_cast<FenceInst>(&step)) return acquires(fence->getOrdering(), fence->getSyncScopeID());
  if (const auto* update = dyn_cast<AtomicRMWInst>(&step))
    return acquires(update->getOrdering(), update->getSyncScopeID());
  const auto* swap = dyn_cast<AtomicCmpXchgInst>(&step);
  return swap != nullptr && acquires(swap->getMergedOrdering(), swap->getSyncScopeID());
}

// LLVM reads through the scalar cache whatever the kernel itself has not written, and no fence empties that cache.
void seem_to_write_after(Instruction& step) {
  IRBuilder<> builder(step.getNextNode());
  builder.CreateCall(InlineAsm::get(FunctionType::get(builder.getVoidTy(), false), "", "~{memory}", true));
  // The code generator marks again those loads for which this still holds.
  for (Instruction& load : instructions(*step.getFunction())) load.setMetadata("amdgpu.noclobber", nullptr);
}

}  // namespace

void choose_instructions(Function& function) {
  index_by_bytes_where_types_differ(function);
  for (Instruction* step : instructions_of(function)) {
    auto* call = dyn_cast<IntrinsicInst>(step);
    const Intrinsic::ID id = call != nullptr ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
    const Type* type = step->getType()->getScalarType();
    if (acquires_from_other_blocks(*step)) seem_to_write_after(*step);
    if (const auto* room = dyn_cast<AllocaInst>(step); room != nullptr && !isa<Constant>(room->getArraySize()))
      refuse(place_of(*step) + "error: local memory of a size that is no constant is not offered on the hip backend");
    if ((id == Intrinsic::fptosi_sat || id == Intrinsic::fptoui_sat) && type->isIntegerTy(32)) {
      convert_natively(*call);
    } else if (step->getType()->isVectorTy() && isa<GetElementPtrInst, AddrSpaceCastInst>(step)) {
      find_addresses_apart(*step);
    } else if (type->isHalfTy() && (id == Intrinsic::sqrt || step->getOpcode() == Instruction::FDiv)) {
      compute_in_float(*step);
    } else if (type->isHalfTy() && isa<FPTruncInst>(step)) {
      convert_apart(*step);
    } else if (isa<WithOverflowInst>(step) || step->getOpcode() == Instruction::Add ||
               step->getOpcode() == Instruction::Sub) {
      add_carry_apart(*step);
    } else if (step->getOpcode() == Instruction::UDiv || step->getOpcode() == Instruction::URem) {
      divide_whole(*step);
    } else if (const auto* swap = dyn_cast<AtomicCmpXchgInst>(step);
               swap != nullptr && swap->getNewValOperand()->getType()->isIntegerTy(128)) {
      refuse(place_of(*step) + "error: an atomic operation on 16 bytes is not offered on the hip backend");
    }
  }
}

}  // namespace lockstep::detail::amdgpu
