#include "widener.hpp"

namespace lockstep::detail::simd {
namespace {

void set_builtin(Builder& builder, StringRef name, ArrayRef<Value*> axes) {
  Module& module = *builder.function().getParent();
  auto* variable = cast<GlobalVariable>(module.getOrInsertGlobal(name, ArrayType::get(builder.getInt32Ty(), 3)));
  variable->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
  Value* address = builder.CreateThreadLocalAddress(variable);
  for (const auto& [axis, value] : enumerate(axes)) {
    builder.CreateStore(value, builder.CreateConstGEP1_32(builder.getInt32Ty(), address, axis));
  }
}

std::string describe(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (call == nullptr)
    return instruction.isAtomic() ? "an atomic operation" : std::string("'") + instruction.getOpcodeName() + "'";
  return call->isInlineAsm() ? "an asm statement" : "the call of '" + readable_name(*call->getCalledOperand()) + "'";
}

}  // namespace

Value* Widener::base(const Value* value, unsigned row) const {
  if (!isa<Instruction, Argument>(value)) return const_cast<Value*>(value);
  const SmallVector<Value*, 4>& parts = forms_.at(value).parts;
  return parts[std::min<size_t>(row, parts.size() - 1)];
}

SmallVector<Value*, 4> Widener::bases(const Value* value) const {
  SmallVector<Value*, 4> all;
  for (unsigned row = 0; row < builder.layout.rows; ++row) all.push_back(base(value, row));
  return all;
}

Value* Widener::guard(const Value* value) const {
  return shapes[value].guarded ? forms_.at(value).guard : builder.getTrue();
}

Value* Widener::vector_from_bases(const Value* value) {
  const Shape shape = shapes[value];
  Type* type = value->getType();
  Value* spread = builder.splat(base(value));
  if (shape.per_row && spread->getType()->isVectorTy()) {
    SmallVector<Value*, 4> rows = bases(value);
    for (Value*& row : rows) row = builder.CreateVectorSplat(builder.layout.row_lanes, row);
    spread = builder.concatenate(rows);
  } else if (shape.per_row) {
    for (unsigned row = 1; row < builder.layout.rows; ++row) {
      const APInt later = APInt::getBitsSetFrom(builder.lanes(), row * builder.layout.row_lanes);
      spread = builder.blend(builder.mask_of(builder.getInt(later)), builder.splat(base(value, row)), spread);
    }
  }
  if (shape.stride == 0) return spread;
  return type->isPointerTy() ? builder.CreatePtrAdd(spread, builder.steps(builder.getInt64Ty(), shape.stride))
                             : builder.CreateAdd(spread, builder.steps(type, shape.stride));
}

Value* Widener::vector(const Value* value) {
  const Shape shape = shapes[value];
  if (shape.varying) return forms_.at(value).parts.front();
  if (built_in_ == builder.GetInsertBlock() && built_.contains(value)) return built_[value];
  Value* result = nullptr;
  if (!shape.guarded) {
    result = vector_from_bases(value);
  } else if (const auto* division = cast<Instruction>(value);
             division->isIntDivRem() && !isa<Constant>(division->getOperand(1))) {
    result = builder.choose(
        guard(value), [&] { return vector_from_bases(value); }, [&] { return widen_arithmetic(*this, *division); });
  } else {
    result = widen_arithmetic(*this, *cast<Instruction>(value));
  }
  if (std::exchange(built_in_, builder.GetInsertBlock()) != builder.GetInsertBlock()) built_.clear();
  return built_[value] = result;
}

SmallVector<Type*, 4> Widener::part_types(Type* type, const Shape& shape) const {
  if (shape.varying) return {builder.widen(type)};
  return SmallVector<Type*, 4>(shape.per_row ? builder.layout.rows : 1, type);
}

SmallVector<Value*, 4> Widener::parts(const Value* value, const Shape& shape) {
  if (isa<UndefValue>(value)) value = Constant::getNullValue(value->getType());
  if (shape.varying) return {vector(value)};
  return shape.per_row ? bases(value) : SmallVector<Value*, 4>{base(value)};
}

void Widener::define(const Value* value, ArrayRef<Value*> parts, Value* guard) {
  forms_[value] = {SmallVector<Value*, 4>(parts), guard};
  built_.erase(value);
}

Instruction* Widener::copy(const Instruction& instruction, ArrayRef<Value*> operands) {
  Instruction* again = instruction.clone();
  for (const auto& [index, operand] : enumerate(operands)) again->setOperand(index, operand);
  again->dropUnknownNonDebugMetadata();
  again->setDebugLoc({});
  return builder.Insert(again, again->getType()->isVoidTy() ? "" : instruction.getName());
}

Value* Widener::lane_by_lane(const Instruction& instruction) {
  report.note(instruction, describe(instruction) + " runs lane by lane");
  const auto values = instruction.operand_values();
  SmallVector<Builder::Column> columns;
  for (const Value* value : values) {
    if (!shapes[value].is_uniform()) columns.push_back({vector(value), value->getType()});
  }
  return builder.for_each_lane(mask, columns, instruction.getType(), [&](ArrayRef<Value*> elements) {
    SmallVector<Value*> operands;
    for (const Value* value : values) {
      operands.push_back(shapes[value].is_uniform() ? base(value) : elements.front());
      if (!shapes[value].is_uniform()) elements = elements.drop_front();
    }
    const auto* call = dyn_cast<CallInst>(&instruction);
    if (call != nullptr && call->getOperandBundle(builtins_bundle)) {
      const ArrayRef<Value*> indices = ArrayRef(operands).slice(call->arg_size(), 6);
      set_builtin(builder, "threadIdx", indices.take_front(3));
      set_builtin(builder, "blockIdx", indices.take_back(3));
      CallInst* plain =
          builder.CreateCall(call->getFunctionType(), operands.back(), ArrayRef(operands).take_front(call->arg_size()));
      plain->setAttributes(call->getAttributes());
      plain->setCallingConv(call->getCallingConv());
      return cast<Instruction>(plain);
    }
    Instruction* scalar = copy(instruction, operands);
    if (isa<AtomicCmpXchgInst>(scalar) && is_local(instruction.getOperand(0))) local_atomics.push_back(scalar);
    return scalar;
  });
}

void Widener::widen(const Instruction& instruction) {
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) return widen_load(*this, *load);
  if (const auto* store = dyn_cast<StoreInst>(&instruction)) return widen_store(*this, *store);
  if (const auto* call = dyn_cast<MemIntrinsic>(&instruction)) return widen_copy(*this, *call);
  if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction)) return define(update, widen_atomic(*this, *update));
  if (primitive_of(instruction) == Primitive::warp_function)
    return widen_warp_function(*this, cast<CallInst>(instruction));
  if (is_warp_operation(primitive_of(instruction))) return widen_warp_operation(*this, cast<CallInst>(instruction));
  if (primitive_of(instruction) == Primitive::read_ahead)
    return define(&instruction, widen_read_ahead(*this, cast<CallInst>(instruction)));
  if (primitive_of(instruction) == Primitive::prefetch) return widen_prefetch(*this, cast<CallInst>(instruction));
  if (isa<FenceInst>(instruction)) return static_cast<void>(copy(instruction, {}));
  if (!is_pure(instruction)) return define(&instruction, lane_by_lane(instruction));
  if (instruction.getType()->isVoidTy()) return;
  if (!shapes[&instruction].varying) return compute_bases(*this, instruction);
  define(&instruction, widen_arithmetic(*this, instruction));
}

}  // namespace lockstep::detail::simd
