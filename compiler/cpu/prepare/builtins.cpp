// Turns the state that the fiber engine keeps for each worker into the thread function's inputs.
#include <llvm/Transforms/Utils/Cloning.h>

#include "passes.hpp"

namespace lockstep::detail::simd {
namespace {

// The thread-local variable whose address this is.
const GlobalVariable* variable_at(const Value* value) {
  const auto* call = dyn_cast<IntrinsicInst>(value);
  if (call == nullptr || call->getIntrinsicID() != Intrinsic::threadlocal_address) return nullptr;
  return dyn_cast<GlobalVariable>(call->getArgOperand(0));
}

// Code may copy a built-in variable or take its address, so each becomes a private variable, which SROA dissolves.
void bind_variable(Function& thread, StringRef name, unsigned input) {
  IRBuilder<> builder(&thread.getEntryBlock().front());
  AllocaInst* copy = builder.CreateAlloca(ArrayType::get(builder.getInt32Ty(), 3));
  for (unsigned axis = 0; axis < 3; ++axis) {
    builder.CreateStore(thread.getArg(input + axis), builder.CreateConstGEP1_32(builder.getInt32Ty(), copy, axis));
  }
  for (Instruction* instruction : instructions_of(thread)) {
    const GlobalVariable* variable = variable_at(instruction);
    if (variable != nullptr && variable->getName() == name) replace(*instruction, copy);
  }
}

void bind_primitive(CallInst& call) {
  Function& thread = *call.getFunction();
  IRBuilder<> builder(&call);
  const auto update = [&](AtomicRMWInst::BinOp operation) {
    return builder.CreateAtomicRMW(operation, call.getArgOperand(0), call.getArgOperand(1), Align(4),
                                   AtomicOrdering::AcquireRelease);
  };
  switch (primitive_of(call)) {
    case Primitive::lane: return replace(call, builder.CreateAnd(thread.getArg(lane_index), 31));
    case Primitive::dynamic_shared: return replace(call, thread.getArg(dynamic_shared_memory));
    case Primitive::increment: return replace(call, update(AtomicRMWInst::UIncWrap));
    case Primitive::decrement: return replace(call, update(AtomicRMWInst::UDecWrap));
    default: return;
  }
}

// At the start, all lanes share the call, and it can leave the loop over the warps.
void hoist_device_copy(CallInst& call) {
  if (all_of(call.args(), [](const Value* argument) { return isa<Constant>(argument); })) {
    BasicBlock& entry = call.getFunction()->getEntryBlock();
    if (call.getParent() != &entry) call.moveBefore(entry, entry.getTerminator()->getIterator());
  }
}

void pass_builtins(CallInst& call) {
  if (is_device_copy(&call)) return hoist_device_copy(call);
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr || primitive_of(callee) != Primitive::none) return;
  if (callee->isDeclaration() && !callee->getName().starts_with("lockstep_")) return;
  SmallVector<Value*> indices;
  for (unsigned input = thread_index; input < block_size; ++input) indices.push_back(call.getFunction()->getArg(input));
  replace(call, CallInst::Create(&call, OperandBundleDef(builtins_bundle.str(), indices), call.getIterator()));
}

// The product's range is known where that of its factors says nothing, which proves that most indices cannot wrap.
void bind_origins(Function& thread) {
  for (BinaryOperator* product : instructions_of<BinaryOperator>(thread)) {
    if (product->getOpcode() != Instruction::Mul) continue;
    for (unsigned axis = 0; axis < 3; ++axis) {
      if (is_contained(product->operands(), thread.getArg(block_index + axis)) &&
          is_contained(product->operands(), thread.getArg(block_size + axis))) {
        replace(*product, thread.getArg(block_origin + axis));
        break;
      }
    }
  }
}

Function* call_and_inline(Function& callee, function_ref<SmallVector<Value*>(IRBuilder<>&, Function&)> arguments) {
  Function* thread = make_thread_function(callee, "thread");
  IRBuilder<> builder(BasicBlock::Create(callee.getContext(), "", thread));
  CallInst* call = builder.CreateCall(&callee, arguments(builder, *thread));
  builder.CreateRetVoid();
  InlineFunctionInfo info;
  InlineFunction(*call, info, false, nullptr, false);
  return thread;
}

bool may_use_shared_variables(const Function& function, SmallPtrSetImpl<const Function*>& seen) {
  return seen.insert(&function).second && any_of(instructions(function), [&](const Instruction& instruction) {
           const auto* call = dyn_cast<CallBase>(&instruction);
           const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
           const GlobalVariable* variable = variable_at(&instruction);
           return (variable != nullptr && !variable->isDeclaration()) ||
                  (callee != nullptr && may_use_shared_variables(*callee, seen));
         });
}

bool callee_may_use_shared_variables(Function& thread) {
  SmallPtrSet<const Function*, 8> seen;
  return any_of(instructions_of<CallBase>(thread), [&](const CallBase* call) {
    const Function* callee = call->getCalledFunction();
    return callee != nullptr && !callee->isDeclaration() && may_use_shared_variables(*callee, seen);
  });
}

}  // namespace

Function* bind_builtins(Function& flattened) {
  Function* thread = call_and_inline(
      flattened, [](IRBuilder<>&, Function& caller) { return SmallVector<Value*>{caller.getArg(packed_arguments)}; });
  bind_variable(*thread, "threadIdx", thread_index);
  bind_variable(*thread, "blockIdx", block_index);
  bind_variable(*thread, "blockDim", block_size);
  bind_variable(*thread, "gridDim", grid_size);
  for (CallInst* call : instructions_of<CallInst>(*thread)) bind_primitive(*call);
  for (CallInst* call : instructions_of<CallInst>(*thread)) pass_builtins(*call);
  simplify(*thread);
  bind_origins(*thread);
  return thread;
}

uint64_t place_shared_variables(Function& thread) {
  // Such a function would look for them where they were.
  if (callee_may_use_shared_variables(thread)) return 0;
  IRBuilder<> builder(&thread.getEntryBlock().front());
  DenseMap<const GlobalVariable*, Value*> places;
  uint64_t size = 0;
  for (Instruction* instruction : instructions_of(thread)) {
    const GlobalVariable* variable = variable_at(instruction);
    if (variable == nullptr || variable->isDeclaration()) continue;
    Value*& place = places[variable];
    if (place == nullptr) {
      size = alignTo(size, std::max(Align(64), variable->getAlign().valueOrOne()));
      builder.SetInsertPoint(&thread.getEntryBlock().front());
      place = builder.CreateConstGEP1_64(builder.getInt8Ty(), thread.getArg(shared_memory), size);
      size += data_layout(thread).getTypeAllocSize(variable->getValueType());
    }
    replace(*instruction, place);
  }
  return size;
}

Function* linearise_threads(Function& thread) {
  Function* linear = call_and_inline(thread, [](IRBuilder<>& builder, Function& caller) {
    SmallVector<Value*> inputs(make_pointer_range(caller.args()));
    Value* row = builder.CreateUDiv(inputs[thread_index], inputs[block_size]);
    inputs[thread_index] = builder.CreateURem(inputs[thread_index], inputs[block_size]);
    inputs[thread_index + 1] = builder.CreateURem(row, inputs[block_size + 1]);
    inputs[thread_index + 2] = builder.CreateUDiv(row, inputs[block_size + 1]);
    return inputs;
  });
  simplify(*linear);
  canonicalise_flow(*linear);
  return linear;
}

}  // namespace lockstep::detail::simd
