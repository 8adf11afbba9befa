// Takes the host's calling convention out of the IR.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/AMDGPUEmitPrintf.h>
#include <llvm/Transforms/Utils/Local.h>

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

// The rest of the arguments go into one buffer, laid out as the host's stack would be.
void pack_variable_arguments(CallInst& call) {
  const DataLayout& layout = data_layout(*call.getFunction());
  const unsigned fixed = call.getFunctionType()->getNumParams();
  IRBuilder<> builder(&call.getFunction()->getEntryBlock().front());
  AllocaInst* buffer = builder.CreateAlloca(builder.getInt8Ty());
  buffer->setAlignment(Align(16));
  builder.SetInsertPoint(&call);
  uint64_t end = 0;
  for (unsigned index = fixed; index < call.arg_size(); ++index) {
    Value* argument = call.getArgOperand(index);
    Type* type = call.isByValArgument(index) ? call.getParamByValType(index) : argument->getType();
    end = alignTo(end, std::max(Align(8), layout.getABITypeAlign(type)));
    Value* place = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), buffer, end);
    call.isByValArgument(index)
        ? cast<Value>(builder.CreateMemCpy(place, Align(8), argument, Align(1), layout.getTypeAllocSize(type)))
        : builder.CreateStore(argument, place);
    end += layout.getTypeAllocSize(type);
  }
  buffer->setAllocatedType(ArrayType::get(builder.getInt8Ty(), alignTo(end, 8)));
  SmallVector<Value*> arguments(call.arg_begin(), call.arg_begin() + fixed);
  arguments.push_back(buffer);
  const auto types = to_vector(map_range(arguments, [](const Value* argument) { return argument->getType(); }));
  replace(call,
          builder.CreateCall(FunctionType::get(call.getType(), types, false), call.getCalledOperand(), arguments));
}

// Its va_list says that the registers are used up, so that va_arg takes everything from the buffer.
void take_packed_arguments(Function& function) {
  SmallVector<Type*> parameters(function.getFunctionType()->params());
  parameters.push_back(PointerType::get(function.getContext(), 0));
  Function* fixed = Function::Create(FunctionType::get(function.getReturnType(), parameters, false),
                                     function.getLinkage(), "", function.getParent());
  fixed->takeName(&function);
  fixed->copyAttributesFrom(&function);
  fixed->copyMetadata(&function, 0);
  fixed->splice(fixed->end(), &function);
  for (Argument& parameter : function.args()) parameter.replaceAllUsesWith(fixed->getArg(parameter.getArgNo()));
  function.replaceAllUsesWith(fixed);
  function.eraseFromParent();
  for (VAStartInst* start : instructions_of<VAStartInst>(*fixed)) {
    IRBuilder<> builder(start);
    constexpr uint64_t integers_used = 48, reals_used = 176;
    builder.CreateStore(builder.getInt64(reals_used << 32 | integers_used), start->getArgList());
    builder.CreateStore(fixed->getArg(parameters.size() - 1),
                        builder.CreatePtrAdd(start->getArgList(), builder.getInt64(8)));
    start->eraseFromParent();
  }
}

void lower_call(CallInst& call) {
  if (call.getCalledOperand()->getName() == "lockstep_printf") return lower_printf(call);
  if (simd::is_barrier(call) && call.use_empty()) {
    IRBuilder<> builder(&call);
    call_library(builder, "lockstep_plain_barrier", builder.getVoidTy());
    call.eraseFromParent();
    return;
  }
  if (isa<VACopyInst>(call)) {
    constexpr uint64_t list_bytes = 24;
    IRBuilder<>(&call).CreateMemCpy(call.getArgOperand(0), Align(8), call.getArgOperand(1), Align(8), list_bytes);
  }
  if (isa<VACopyInst, VAEndInst>(call)) {
    call.eraseFromParent();
    return;
  }
  if (isa<IntrinsicInst>(call)) return lower_math(call);
  if (call.getFunctionType()->isVarArg()) return pack_variable_arguments(call);
  for (unsigned index = 0; index < call.arg_size(); ++index) {
    for (const auto kind : {Attribute::ByVal, Attribute::StructRet}) call.removeParamAttr(index, kind);
  }
}

}  // namespace

void lower_calls(Module& device) {
  for (GlobalAlias& alias : make_early_inc_range(device.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
  for (Function& function : device) {
    copy_arguments_in_memory(function);
    if (function.isDeclaration()) continue;
    // A function of the host's that both sides may call has been compiled with exceptions.
    for (InvokeInst* invoke : instructions_of<InvokeInst>(function)) changeToCall(invoke);
    removeUnreachableBlocks(function);
    function.setPersonalityFn(nullptr);
    for (Instruction* step : instructions_of(function)) {
      auto* call = dyn_cast<CallInst>(step);
      call != nullptr ? lower_call(*call) : lower_math(*step);
    }
  }
  for (Function& function : make_early_inc_range(device)) {
    if (function.isVarArg() && !function.isIntrinsic()) take_packed_arguments(function);
  }
}

}  // namespace lockstep::detail::amdgpu
