// Takes the host's calling convention out of the IR.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/AMDGPUEmitPrintf.h>

#include "passes.hpp"

namespace lockstep::detail::amdgpu {
namespace {

// Only the format tells a string from another pointer, so the library reads it as the kernel runs.
void print_by_unknown_format(IRBuilder<>& builder, ArrayRef<Value*> arguments) {
  Type* word = builder.getInt64Ty();
  Value* message = call_library(builder, "lockstep_begin_printing", word,
                                {arguments.front(), builder.getInt32(arguments.size() - 1)});
  for (const auto& [index, argument] : enumerate(arguments.drop_front())) {
    Value* bits = argument->getType()->isIntegerTy() ? builder.CreateZExtOrTrunc(argument, word)
                                                     : builder.CreateBitOrPointerCast(argument, word);
    message = call_library(
        builder, "lockstep_print_argument", word,
        {message, arguments.front(), builder.getInt32(index), bits, builder.getInt32(arguments.size() - 1)});
  }
}

// CUDA's gives the number of arguments.
void lower_printf(CallInst& call) {
  IRBuilder<> builder(&call);
  const SmallVector<Value*> arguments(call.args());
  for (const Value* argument : arguments) {
    if (!argument->getType()->isIntOrPtrTy() && !argument->getType()->isDoubleTy())
      refuse(place_of(call) + "error: printf takes only numbers and pointers in a kernel on the hip backend");
  }
  if (StringRef format; getConstantStringInfo(arguments.front(), format)) {
    emitAMDGPUPrintfCall(builder, arguments, false);
  } else {
    print_by_unknown_format(builder, arguments);
  }
  replace(call, builder.getInt32(arguments.size() - 1));
}

// The library has these under the C library's names. LLVM's own code for them is inexact or lacking.
void lower_math(Instruction& step) {
  constexpr StringLiteral inexact[] = {"acos", "asin",  "atan", "atan2", "cos",  "cosh", "exp",  "exp10", "exp2",
                                       "log",  "log10", "log2", "pow",   "powi", "sin",  "sinh", "tan",   "tanh"};
  const auto* call = dyn_cast<IntrinsicInst>(&step);
  const StringRef name =
      call != nullptr ? call->getCalledFunction()->getName().split('.').second.split('.').first : "fmod";
  if (call != nullptr ? !is_contained(inexact, name) : step.getOpcode() != Instruction::FRem) return;
  if (!step.getType()->isFloatTy() && !step.getType()->isDoubleTy()) return;
  IRBuilder<> builder(&step);
  SmallVector<Value*> operands(call != nullptr ? call->args() : step.operands());
  if (name == "powi") operands.back() = builder.CreateSIToFP(operands.back(), step.getType());
  replace(step, call_library(builder, (name.rtrim('i') + (step.getType()->isFloatTy() ? "f" : "")).str(),
                             step.getType(), operands));
}

// The callee makes the copy that its caller's code would on the host.
void copy_arguments_in_memory(Function& function) {
  for (Argument& parameter : function.args()) {
    if (parameter.hasByValAttr() && !function.isDeclaration()) {
      IRBuilder<> builder(&function.getEntryBlock().front());
      const uint64_t bytes = data_layout(function).getTypeAllocSize(parameter.getParamByValType());
      AllocaInst* copy = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), bytes));
      copy->setAlignment(parameter.getParamAlign().valueOrOne());
      parameter.replaceAllUsesWith(copy);
      builder.CreateMemCpy(copy, copy->getAlign(), &parameter, copy->getAlign(), bytes);
    }
    for (const auto kind : {Attribute::ByVal, Attribute::StructRet}) parameter.removeAttr(kind);
  }
}

void lower_call(CallInst& call) {
  if (call.getCalledOperand()->getName() == printf_name) return lower_printf(call);
  if (simd::is_barrier(call) && call.use_empty()) {
    IRBuilder<> builder(&call);
    call_library(builder, "lockstep_plain_barrier", builder.getVoidTy());
    call.eraseFromParent();
    return;
  }
  if (isa<IntrinsicInst>(call)) return lower_math(call);
  for (unsigned index = 0; index < call.arg_size(); ++index) {
    for (const auto kind : {Attribute::ByVal, Attribute::StructRet}) call.removeParamAttr(index, kind);
  }
}

}  // namespace

void lower_calls(Module& device) {
  for (Function& function : device) {
    copy_arguments_in_memory(function);
    for (Instruction* step : instructions_of(function)) {
      auto* call = dyn_cast<CallInst>(step);
      call != nullptr ? lower_call(*call) : lower_math(*step);
    }
  }
}

}  // namespace lockstep::detail::amdgpu
