// PTX passes every number as an integer and every structure by its address. C++ follows the host's convention.
#include <llvm/Demangle/Demangle.h>

#include "lower.hpp"
#include "module.hpp"
#include "signatures.hpp"

namespace lockstep::detail::ptx {
namespace {

bool can_stand_for(Type* in_ptx, Type* in_source, AttributeSet attributes) {
  if (in_ptx->isVoidTy() || in_source->isVoidTy()) return in_ptx == in_source;
  const bool is_in_memory = attributes.hasAttribute(Attribute::ByVal) || attributes.hasAttribute(Attribute::StructRet);
  if (in_ptx->isPointerTy() || is_in_memory) return in_ptx->isPointerTy() && is_in_memory;
  if (in_source->isPointerTy()) return in_ptx->isIntegerTy(64);
  return (in_source->isIntegerTy() || in_source->isFloatingPointTy()) &&
         in_ptx->isIntegerTy(std::max(32U, in_source->getScalarSizeInBits()));
}

void fit(CallInst& call, Function& callee) {
  const bool enters_ptx = callee.hasFnAttribute(written_in_ptx);
  FunctionType *given = call.getFunctionType(), *taken = callee.getFunctionType();
  const FunctionType &in_ptx = enters_ptx ? *taken : *given, &in_source = enters_ptx ? *given : *taken;
  const AttributeList attributes = enters_ptx ? call.getAttributes() : callee.getAttributes();
  bool fits = given->getNumParams() == taken->getNumParams() && !in_source.isVarArg() &&
              can_stand_for(in_ptx.getReturnType(), in_source.getReturnType(), attributes.getRetAttrs());
  for (unsigned i = 0; fits && i < given->getNumParams(); ++i)
    fits = can_stand_for(in_ptx.getParamType(i), in_source.getParamType(i), attributes.getParamAttrs(i));
  IRBuilder<> ir(&call);
  if (!fits) {
    return refuse(ir, "'" + demangle(callee.getName()) + "'",
                  "between PTX and C++, a function must be declared alike, and cannot take or give a structure of up "
                  "to 16 bytes");
  }
  SmallVector<Value*> arguments;
  for (unsigned i = 0; i < given->getNumParams(); ++i) {
    arguments.push_back(
        reinterpret(ir, call.getArgOperand(i), taken->getParamType(i), attributes.hasParamAttr(i, Attribute::SExt)));
  }
  CallInst* fitted = ir.CreateCall(&callee, arguments);
  if (!enters_ptx) fitted->setAttributes(attributes.removeFnAttributes(call.getContext()));
  replace(call, reinterpret(ir, fitted, call.getType(), attributes.hasRetAttr(Attribute::SExt)));
}

}  // namespace

void fit_calls_across_languages(Module& device) {
  for (Function& caller : device) {
    for (CallInst* call : instructions_of<CallInst>(caller)) {
      auto* callee = dyn_cast<Function>(call->getCalledOperand());
      // The reader has already fitted its calls of the library.
      if (callee == nullptr || callee->isDeclaration() || callee->getName().starts_with("lockstep_") ||
          caller.hasFnAttribute(written_in_ptx) == callee->hasFnAttribute(written_in_ptx)) {
        continue;
      }
      fit(*call, *callee);
    }
  }
}

}  // namespace lockstep::detail::ptx
