// Turns copies of structs into loads and stores.
#include <numeric>

#include "passes.hpp"

namespace lockstep::detail::simd {
namespace {

constexpr uint64_t longest_expanded_move = 256;

bool stays_in_one_array(const MemTransferInst& copy) {
  SmallVector<const Value*> sources, destinations;
  getUnderlyingObjects(copy.getRawSource(), sources, nullptr, 0);
  getUnderlyingObjects(copy.getRawDest(), destinations, nullptr, 0);
  return any_of(sources,
                [&](const Value* array) { return !isa<AllocaInst>(array) && is_contained(destinations, array); });
}

}  // namespace

uint64_t copy_word_bytes(const MemIntrinsic& call) {
  const auto* length = dyn_cast<ConstantInt>(call.getLength());
  if (length == nullptr || (isa<MemMoveInst>(call) && length->getZExtValue() > longest_expanded_move)) return 0;
  Align alignment = std::min(Align(8), call.getDestAlign().valueOrOne());
  if (const auto* copy = dyn_cast<MemTransferInst>(&call))
    alignment = std::min(alignment, copy->getSourceAlign().valueOrOne());
  return std::gcd(alignment.value(), length->getZExtValue());
}

void expand_copy(MemIntrinsic& call, uint64_t unit) {
  IRBuilder<> builder(&call);
  IntegerType* type = builder.getIntNTy(unit * 8);
  const uint64_t count = cast<ConstantInt>(call.getLength())->getZExtValue() / unit;
  const auto read = [&](Value* index) -> Value* {
    if (const auto* copy = dyn_cast<MemTransferInst>(&call)) {
      return builder.CreateAlignedLoad(type, builder.CreateGEP(type, copy->getRawSource(), index), Align(unit));
    }
    return builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(call).getValue(), type),
                             builder.getInt(APInt::getSplat(unit * 8, APInt(8, 1))));
  };
  const auto write = [&](Value* index, Value* value) {
    builder.CreateAlignedStore(value, builder.CreateGEP(type, call.getRawDest(), index), Align(unit));
  };
  if (count <= 8 || isa<MemMoveInst>(call)) {
    SmallVector<Value*> values;
    for (uint64_t i = 0; i < count; ++i) values.push_back(read(builder.getInt64(i)));
    for (uint64_t i = 0; i < count; ++i) write(builder.getInt64(i), values[i]);
  } else {
    BasicBlock* before = call.getParent();
    BasicBlock* body = before->splitBasicBlock(&call);
    BasicBlock* after = body->splitBasicBlock(&call);
    body->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(body);
    PHINode* index = builder.CreatePHI(builder.getInt64Ty(), 2);
    write(index, read(index));
    Value* next = builder.CreateAdd(index, builder.getInt64(1));
    builder.CreateCondBr(builder.CreateICmpULT(next, builder.getInt64(count)), body, after);
    index->addIncoming(builder.getInt64(0), before);
    index->addIncoming(next, body);
  }
  call.eraseFromParent();
}

void expand_copies_within_arrays(Function& thread) {
  for (MemTransferInst* copy : instructions_of<MemTransferInst>(thread)) {
    const uint64_t word = copy_word_bytes(*copy);
    if (word != 0 && cast<ConstantInt>(copy->getLength())->getZExtValue() <= longest_expanded_move &&
        stays_in_one_array(*copy))
      expand_copy(*copy, word);
  }
}

}  // namespace lockstep::detail::simd
