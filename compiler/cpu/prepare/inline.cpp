// Inlines from the leaves up, so that each function is simplified once however often it is called.
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "passes.hpp"

namespace lockstep::detail::simd {
namespace {

// Far beyond what is vectorised. It only stops a deep tree of calls from exhausting memory.
constexpr unsigned most_inlined_instructions = 100000;

bool is_long_double(const Type* type) { return type->isX86_FP80Ty() || type->isFP128Ty() || type->isPPC_FP128Ty(); }

bool is_only_a_hint(const Instruction& instruction) {
  const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  return intrinsic != nullptr && intrinsic->isAssumeLikeIntrinsic() && intrinsic->use_empty();
}

Function* copy_to_inline(Function& function) {
  ValueToValueMapTy map;
  Function* copy = CloneFunction(&function, map);
  copy->setLinkage(Function::InternalLinkage);
  copy->setComdat(nullptr);
  copy->removeFnAttr(Attribute::OptimizeNone);
  // Inlining would turn these into promises that know nothing of other threads.
  for (Argument& parameter : copy->args()) parameter.removeAttr(Attribute::NoAlias);
  // A function of the host's that both sides may call has been compiled with exceptions.
  for (InvokeInst* invoke : instructions_of<InvokeInst>(*copy)) changeToCall(invoke);
  removeUnreachableBlocks(*copy);
  copy->setPersonalityFn(nullptr);
  for (Instruction* instruction : instructions_of(*copy)) {
    instruction->dropDbgRecords();
    // clang calls a constructor by an alias.
    if (auto* call = dyn_cast<CallBase>(instruction))
      call->setCalledOperand(call->getCalledOperand()->stripPointerCastsAndAliases());
    if (primitive_of(*instruction) != Primitive::none) cast<CallBase>(instruction)->setConvergent();
    if (is_only_a_hint(*instruction)) instruction->eraseFromParent();
  }
  return copy;
}

}  // namespace

bool uses_long_double(const Function& function) {
  return any_of(instructions(function), [](const Instruction& instruction) {
    return is_long_double(instruction.getType()) ||
           any_of(instruction.operands(), [](const Use& operand) { return is_long_double(operand->getType()); });
  });
}

Inliner::~Inliner() {
  for (const auto& [original, copy] : copies_) copy->eraseFromParent();
}

bool Inliner::inline_call(CallBase& call) {
  Function* callee = call.getCalledFunction();
  if (callee == nullptr || callee->isDeclaration() || callee->isInterposable() || callee->isVarArg() ||
      primitive_of(callee) != Primitive::none || is_for_one_lane(callee)) {
    return false;
  }
  if (in_progress_.contains(callee)) recursive_.insert(callee);
  if (recursive_.contains(callee)) return false;
  Function& copy = flatten(*callee);
  if (recursive_.contains(callee)) return false;
  // The outermost function that hides the type is the one to call lane by lane.
  const bool shows_long_double = any_of(callee->getFunctionType()->subtypes(), is_long_double);
  if (!shows_long_double && uses_long_double(copy)) return false;

  call.setCalledFunction(&copy);
  for (unsigned index = 0; index < call.arg_size(); ++index) call.removeParamAttr(index, Attribute::NoAlias);
  InlineFunctionInfo info;
  if (InlineFunction(call, info, false, nullptr, false).isSuccess()) return true;
  call.setCalledFunction(callee);
  return false;
}

Function& Inliner::flatten(Function& function) {
  if (Function* known = copies_.lookup(&function)) return *known;
  Function* copy = copies_[&function] = copy_to_inline(function);
  in_progress_.insert(&function);
  // A call through a parameter may become a direct one once its function has been inlined.
  for (unsigned round = 0; round < 8; ++round) {
    bool changed = false;
    // An upper bound, since counting after every call would take quadratic time.
    unsigned size = copy->getInstructionCount();
    for (CallBase* call : instructions_of<CallBase>(*copy)) {
      if (size >= most_inlined_instructions) size = copy->getInstructionCount();
      if (size >= most_inlined_instructions) break;
      const Function* callee = call->getCalledFunction();
      if (!inline_call(*call)) continue;
      size += copies_.lookup(callee)->getInstructionCount();
      changed = true;
    }
    if (!changed && round > 0) break;
    simplify(*copy);
  }
  in_progress_.erase(&function);
  return *copy;
}

}  // namespace lockstep::detail::simd
