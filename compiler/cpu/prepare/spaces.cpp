// Addresses within shared memory, and questions about a pointer's memory, without calls of the runtime.
#include "passes.hpp"

namespace lockstep::detail::simd {
namespace {

// As in backends/common/frontend/spaces.hpp.
constexpr unsigned shared_space = 1, local_space = 3;

SmallVector<CallInst*> calls_of(Function& thread, StringRef name) {
  SmallVector<CallInst*> found = instructions_of<CallInst>(thread);
  erase_if(found, [&](const CallInst* call) { return call->getCalledOperand()->getName() != name; });
  return found;
}

// If the number is a pointer's offset plus other terms, gives that pointer and lists the terms.
Value* pointer_behind(Value* number, SmallVectorImpl<Value*>& terms, unsigned depth = 0) {
  auto* step = dyn_cast<Instruction>(number);
  if (step == nullptr || depth > 8 || step->getType()->getScalarSizeInBits() < 32) return nullptr;
  if (const auto* call = dyn_cast<CallInst>(step))
    return call->getCalledOperand()->getName() == "lockstep_shared_offset" ? call->getArgOperand(0) : nullptr;
  if (isa<TruncInst, ZExtInst, SExtInst>(step)) return pointer_behind(step->getOperand(0), terms, depth + 1);
  if (step->getOpcode() != Instruction::Add) return nullptr;
  for (const unsigned side : {0, 1}) {
    if (Value* pointer = pointer_behind(step->getOperand(side), terms, depth + 1)) {
      terms.push_back(step->getOperand(1 - side));
      return pointer;
    }
  }
  return nullptr;
}

void answer_questions(CallInst& call) {
  const Value* pointer = call.getArgOperand(0);
  const Value* object = getUnderlyingObject(pointer, 0);
  const auto answer = [&](unsigned space) { replace(call, ConstantInt::get(call.getType(), space)); };
  if (is_input(object, shared_memory) || is_input(object, dynamic_shared_memory)) return answer(shared_space);
  if (isa<AllocaInst>(object)) return answer(local_space);
  if (!is_global(pointer)) return;
  // It may still be constant memory.
  for (User* user : make_early_inc_range(call.users())) {
    auto* test = dyn_cast<ICmpInst>(user);
    const auto* space = test != nullptr && test->isEquality() ? dyn_cast<ConstantInt>(test->getOperand(1)) : nullptr;
    if (space == nullptr || !(space->equalsInt(shared_space) || space->equalsInt(local_space))) continue;
    replace(*test, ConstantInt::getBool(test->getType(), !test->isTrueWhenEqual()));
  }
}

}  // namespace

void resolve_spaces(Function& thread) {
  // Offsets count from the margin before the dynamic memory.
  Value* dynamic = thread.getArg(dynamic_shared_memory);
  for (CallInst* call : calls_of(thread, "lockstep_shared_address")) {
    IRBuilder<> builder(call);
    SmallVector<Value*> terms;
    Value* pointer = pointer_behind(call->getArgOperand(0), terms);
    if (pointer == nullptr) {
      pointer = builder.CreatePtrAdd(dynamic, builder.getInt64(-int64_t{shared_margin}));
      terms.push_back(call->getArgOperand(0));
    }
    Value* distance = builder.getInt32(0);
    for (Value* term : terms) distance = builder.CreateAdd(builder.CreateTrunc(term, builder.getInt32Ty()), distance);
    replace(*call, builder.CreatePtrAdd(pointer, builder.CreateSExt(distance, builder.getInt64Ty())));
  }
  for (CallInst* call : calls_of(thread, "lockstep_shared_offset")) {
    IRBuilder<> builder(call);
    replace(*call, builder.CreateAdd(builder.CreatePtrDiff(builder.getInt8Ty(), call->getArgOperand(0), dynamic),
                                     builder.getInt64(shared_margin)));
  }
  for (CallInst* call : calls_of(thread, "lockstep_space_of")) answer_questions(*call);
}

}  // namespace lockstep::detail::simd
