#include "../math_functions.hpp"
#include "passes.hpp"

namespace lockstep::detail::simd {
namespace {

void make_pure(CallInst& call) {
  call.setDoesNotAccessMemory();
  call.setDoesNotThrow();
  call.addFnAttr(Attribute::WillReturn);
}

void split_sincos(CallInst& call) {
  IRBuilder<> builder(&call);
  Value* angle = call.getArgOperand(0);
  Type* type = angle->getType();
  for (const unsigned output : {1, 2}) {
    const std::string name = std::string(output == 1 ? "sin" : "cos") + (type->isFloatTy() ? "f" : "");
    CallInst* part = builder.CreateCall(call.getModule()->getOrInsertFunction(name, type, type), angle);
    make_pure(*part);
    builder.CreateStore(part, call.getArgOperand(output));
  }
  call.eraseFromParent();
}

}  // namespace

void purify_math(Function& thread) {
  for (CallInst* call : instructions_of<CallInst>(thread)) {
    const Function* callee = call->getCalledFunction();
    if (callee == nullptr || !callee->isDeclaration() || callee->isIntrinsic()) continue;
    if (callee->getName() == "sincos" || callee->getName() == "sincosf") {
      split_sincos(*call);
      continue;
    }
    const MathFunction* function = math_function_of(callee);
    if (function == nullptr) continue;
    make_pure(*call);
    if (function->intrinsic == Intrinsic::not_intrinsic) continue;
    const SmallVector<Value*> arguments(call->args());
    call->replaceAllUsesWith(IRBuilder<>(call).CreateIntrinsic(call->getType(), function->intrinsic, arguments));
    call->eraseFromParent();
  }
}

}  // namespace lockstep::detail::simd
