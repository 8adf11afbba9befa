// Leaves one kind of call: to a function by its own name, with a fixed list of arguments, and with no exceptions.
#include <llvm/Transforms/Utils/Local.h>

#include "passes.hpp"

namespace lockstep::detail::amdgpu {
namespace {

bool takes_packed_arguments(const FunctionType& type, const Value& callee) {
  return type.isVarArg() && callee.getName() != printf_name && !callee.getName().starts_with("llvm.");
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

void make_plain(CallInst& call) {
  if (takes_packed_arguments(*call.getFunctionType(), *call.getCalledOperand())) return pack_variable_arguments(call);
  if (isa<VACopyInst>(call)) {
    constexpr uint64_t list_bytes = 24;
    IRBuilder<>(&call).CreateMemCpy(call.getArgOperand(0), Align(8), call.getArgOperand(1), Align(8), list_bytes);
  }
  if (isa<VACopyInst, VAEndInst>(call)) call.eraseFromParent();
}

}  // namespace

void make_calls_plain(Module& device) {
  for (GlobalAlias& alias : make_early_inc_range(device.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
  for (Function& function : device) {
    if (function.isDeclaration()) continue;
    // A function of the host's that both sides may call has been compiled with exceptions.
    for (InvokeInst* invoke : instructions_of<InvokeInst>(function)) changeToCall(invoke);
    removeUnreachableBlocks(function);
    function.setPersonalityFn(nullptr);
    for (CallInst* call : instructions_of<CallInst>(function)) make_plain(*call);
  }
  for (Function& function : make_early_inc_range(device)) {
    if (takes_packed_arguments(*function.getFunctionType(), function)) take_packed_arguments(function);
  }
}

}  // namespace lockstep::detail::amdgpu
