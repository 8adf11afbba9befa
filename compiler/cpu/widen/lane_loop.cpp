// The loop that runs scalar code for each active lane, with its operands passed through memory.
#include "builder.hpp"

namespace lockstep::detail::simd {

// Holds a widened value so that a lane's element can be read or written at a variable index.
class Builder::LaneBuffer {
 public:
  LaneBuffer(Builder& builder, Type* type, unsigned& buffers_taken) : builder_(builder), type_(type) {
    for (Type* member : members_of(type)) members_.emplace_back(builder, member, buffers_taken);
    if (!members_.empty()) return;
    // A vector of odd-sized integers is packed in memory.
    stored_ =
        type->isIntegerTy() ? builder.getIntNTy(std::max<unsigned>(8, PowerOf2Ceil(type->getIntegerBitWidth()))) : type;
    AllocaInst*& shared = builder.lane_buffers_[{stored_, buffers_taken++}];
    if (shared == nullptr) shared = builder.stack_slot(builder.widen(stored_));
    memory_ = shared;
  }

  void write_all(Value* vector) const {
    for (const auto& [index, member] : enumerate(members_))
      member.write_all(builder_.CreateExtractValue(vector, index));
    if (memory_ == nullptr) return;
    builder_.CreateAlignedStore(builder_.CreateZExt(vector, builder_.widen(stored_)), memory_, memory_->getAlign());
  }

  Value* read_all() const {
    if (memory_ != nullptr) {
      return builder_.CreateTrunc(builder_.CreateAlignedLoad(builder_.widen(stored_), memory_, memory_->getAlign()),
                                  builder_.widen(type_));
    }
    Value* whole = PoisonValue::get(builder_.widen(type_));
    for (const auto& [index, member] : enumerate(members_))
      whole = builder_.CreateInsertValue(whole, member.read_all(), index);
    return whole;
  }

  void write(Value* lane, Value* scalar) const {
    for (const auto& [index, member] : enumerate(members_)) {
      member.write(lane, type_->isVectorTy() ? builder_.CreateExtractElement(scalar, index)
                                             : builder_.CreateExtractValue(scalar, index));
    }
    if (memory_ != nullptr) builder_.CreateStore(builder_.CreateZExt(scalar, stored_), element(lane));
  }

  Value* read(Value* lane) const {
    if (memory_ != nullptr) return builder_.CreateTrunc(builder_.CreateLoad(stored_, element(lane)), type_);
    Value* whole = PoisonValue::get(type_);
    for (const auto& [index, member] : enumerate(members_)) {
      whole = type_->isVectorTy() ? builder_.CreateInsertElement(whole, member.read(lane), index)
                                  : builder_.CreateInsertValue(whole, member.read(lane), index);
    }
    return whole;
  }

 private:
  Value* element(Value* lane) const { return builder_.CreateInBoundsGEP(stored_, memory_, lane); }

  Builder& builder_;
  Type* type_;
  Type* stored_ = nullptr;
  AllocaInst* memory_ = nullptr;
  std::vector<LaneBuffer> members_;
};

namespace {

// Unrolled whole, these loops would make up most of the code and of the time to compile it.
MDNode* limited_unrolling(LLVMContext& context, unsigned count) {
  const auto option = [&](const char* name, Constant* value) {
    return MDNode::get(context, {MDString::get(context, name), ConstantAsMetadata::get(value)});
  };
  Type* number = Type::getInt32Ty(context);
  MDNode* loop =
      MDNode::getDistinct(context, {nullptr, option("llvm.loop.unroll.count", ConstantInt::get(number, count)),
                                    option("llvm.loop.isvectorized", ConstantInt::get(number, 1))});
  loop->replaceOperandWith(0, loop);
  return loop;
}

}  // namespace

void Builder::count_up(Value* end, unsigned step, function_ref<void(Value*)> body) {
  AllocaInst* counter = variable(getInt64Ty());
  CreateStore(getInt64(0), counter);
  BasicBlock* loop = new_block();
  enter(loop);
  Value* now = read(counter);
  body(now);
  Value* next = CreateAdd(now, getInt64(step));
  CreateStore(next, counter);
  BasicBlock* after = new_block();
  CreateCondBr(CreateICmpULT(next, end), loop, after)
      ->setMetadata(LLVMContext::MD_loop, limited_unrolling(getContext(), 1));
  SetInsertPoint(after);
}

Value* Builder::for_each_lane(Mask mask, ArrayRef<Column> columns, Type* result_type,
                              function_ref<Value*(ArrayRef<Value*>)> body) {
  unsigned buffers_taken = 0;
  std::vector<LaneBuffer> operands;
  for (const Column& column : columns)
    operands.emplace_back(*this, column.scalar_type, buffers_taken).write_all(column.vector);
  std::optional<LaneBuffer> result;
  if (!result_type->isVoidTy()) result.emplace(*this, result_type, buffers_taken);

  // Counts the lanes if all are active, and otherwise holds those still to run.
  AllocaInst* progress = variable(getInt64Ty());
  CreateStore(mask.full ? getInt64(0) : CreateZExt(bits(mask.lanes), getInt64Ty()), progress);
  BasicBlock* loop = new_block("lane");
  enter(loop);
  Value* now = read(progress);
  Value* lane = mask.full ? now : CreateBinaryIntrinsic(Intrinsic::cttz, now, getTrue());
  SmallVector<Value*> elements;
  for (const LaneBuffer& operand : operands) elements.push_back(operand.read(lane));
  Value* element = body(elements);
  if (result) result->write(lane, element);

  const bool is_short = loop == GetInsertBlock() && loop->size() < 20 &&
                        none_of(
                            *loop,
                            [](const Instruction& step) {
                              return (isa<CallInst>(step) && !isa<IntrinsicInst>(step)) || step.isAtomic();
                            });
  Value* next = mask.full ? CreateAdd(now, getInt64(1)) : CreateAnd(now, CreateSub(now, getInt64(1)));
  CreateStore(next, progress);
  BasicBlock* after = new_block();
  CreateCondBr(CreateICmpNE(next, getInt64(mask.full ? lanes() : 0)), loop, after)
      ->setMetadata(LLVMContext::MD_loop, limited_unrolling(getContext(), mask.full && is_short ? 4 : 1));
  SetInsertPoint(after);
  return result ? result->read_all() : nullptr;
}

}  // namespace lockstep::detail::simd
