// Atomic updates. The lanes take their turns lowest first, as on fibers.
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "addresses.hpp"

namespace lockstep::detail::simd {
namespace {

// The active lanes' operands as one, where their order makes no difference. Null otherwise.
Value* combined(Builder& builder, AtomicRMWInst::BinOp operation, Mask mask, Value* operands) {
  const auto with = [&](const APInt& neutral) {
    return builder.blend(mask.lanes, operands, builder.splat(builder.getInt(neutral)));
  };
  const unsigned bits = operands->getType()->getScalarSizeInBits();
  switch (operation) {
    case AtomicRMWInst::Add:
    case AtomicRMWInst::Sub: return builder.CreateAddReduce(with(APInt::getZero(bits)));
    case AtomicRMWInst::And: return builder.CreateAndReduce(with(APInt::getAllOnes(bits)));
    case AtomicRMWInst::Or: return builder.CreateOrReduce(with(APInt::getZero(bits)));
    case AtomicRMWInst::Xor: return builder.CreateXorReduce(with(APInt::getZero(bits)));
    case AtomicRMWInst::Min: return builder.CreateIntMinReduce(with(APInt::getSignedMaxValue(bits)), true);
    case AtomicRMWInst::Max: return builder.CreateIntMaxReduce(with(APInt::getSignedMinValue(bits)), true);
    case AtomicRMWInst::UMin: return builder.CreateIntMinReduce(with(APInt::getAllOnes(bits)), false);
    case AtomicRMWInst::UMax: return builder.CreateIntMaxReduce(with(APInt::getZero(bits)), false);
    default: return nullptr;
  }
}

// All lanes update a copy of the word in turn, and one swap publishes the outcome.
Value* update_one_word(Widener& widener, const AtomicRMWInst& update, Value* operands) {
  Builder& builder = widener.builder;
  Type* type = update.getType();
  Type* word = builder.getIntNTy(data_layout(builder.function()).getTypeSizeInBits(type));
  Value* address = widener.base(update.getPointerOperand());
  AllocaInst* running = builder.variable(type);
  BasicBlock* again = builder.new_block("swap");
  builder.enter(again);
  LoadInst* seen = builder.CreateAlignedLoad(word, address, update.getAlign());
  seen->setAtomic(AtomicOrdering::Monotonic);
  builder.CreateStore(builder.CreateBitOrPointerCast(seen, type), running);
  Value* results = builder.for_each_lane(widener.mask, {{operands, type}}, type, [&](ArrayRef<Value*> operand) {
    Value* old = builder.read(running);
    builder.CreateStore(buildAtomicRMWValue(update.getOperation(), builder, old, operand[0]), running);
    return old;
  });
  Value* outcome = builder.CreateBitOrPointerCast(builder.read(running), word);
  if (is_local(update.getPointerOperand())) {
    seen->setAtomic(AtomicOrdering::NotAtomic);
    builder.CreateAlignedStore(outcome, address, update.getAlign());
    return results;
  }
  Value* swap = builder.CreateAtomicCmpXchg(address, seen, outcome, update.getAlign(), update.getOrdering(),
                                            AtomicOrdering::Monotonic);
  builder.when(
      builder.CreateNot(builder.CreateExtractValue(swap, 1)), [&] { builder.jump(again); }, nullptr, Odds::unlikely);
  return results;
}

// Only the scalar instruction flushes subnormals. Floats of 2^-100 and more are multiples of a normal one, and so are
// all their sums.
Value* may_meet_subnormal(Widener& widener, const AtomicRMWInst& update, Value* operands) {
  Builder& builder = widener.builder;
  LoadInst* word =
      builder.CreateAlignedLoad(update.getType(), widener.base(update.getPointerOperand()), update.getAlign());
  word->setAtomic(AtomicOrdering::Monotonic);
  Value* sizes = builder.CreateUnaryIntrinsic(Intrinsic::fabs, operands);
  Value* is_small = builder.CreateAnd(builder.CreateFCmpOLT(sizes, ConstantFP::get(sizes->getType(), 0x1p-100)),
                                      builder.CreateFCmpOGT(sizes, ConstantFP::get(sizes->getType(), 0)));
  return builder.CreateOr(builder.any(builder.CreateFreeze(builder.restrict(widener.mask.lanes, is_small))),
                          builder.createIsFPClass(word, fcSubnormal));
}

}  // namespace

Value* widen_atomic(Widener& widener, const AtomicRMWInst& update) {
  Builder& builder = widener.builder;
  const Value* pointer = update.getPointerOperand();
  Value* operands = widener.vector(update.getValOperand());
  const auto scalar_update = [&](Value* address, Value* operand) {
    Instruction* scalar = widener.copy(update, {address, operand});
    if (is_local(pointer)) widener.local_atomics.push_back(scalar);
    return scalar;
  };
  if (widener.shapes[pointer].is_uniform()) {
    Value* total = update.use_empty() ? combined(builder, update.getOperation(), widener.mask, operands) : nullptr;
    if (total != nullptr) {
      scalar_update(widener.base(pointer), total);
      return nullptr;
    }
  }
  widener.report.note(update, "an atomic operation runs lane by lane");
  Type* result = update.use_empty() ? builder.getVoidTy() : update.getType();
  const auto by_lane = [&] {
    const Addresses addresses(widener, pointer);
    return builder.for_each_lane(
        widener.mask, {addresses.column(), {operands, update.getType()}}, result,
        [&](ArrayRef<Value*> elements) { return scalar_update(addresses.at(builder, elements[0]), elements[1]); });
  };
  const auto as_one = [&] {
    Value* results = update_one_word(widener, update, operands);
    return update.use_empty() ? nullptr : results;
  };
  if (!widener.shapes[pointer].is_uniform()) return by_lane();
  if (!update.getType()->isFloatTy() || update.getOperation() != AtomicRMWInst::FAdd || is_local(pointer))
    return as_one();
  return builder.choose(may_meet_subnormal(widener, update, operands), by_lane, as_one, Odds::unlikely);
}

}  // namespace lockstep::detail::simd
