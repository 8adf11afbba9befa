#include <llvm/IR/ConstantFold.h>

#include "passes.hpp"

namespace lockstep::detail::amdgpu {
namespace {

bool is_long(const Type* type) { return type->isX86_FP80Ty(); }
bool holds_long(const Type* type) { return is_long(type) || any_of(type->subtypes(), holds_long); }

Type* narrowed(Type* type) { return is_long(type) ? Type::getDoubleTy(type->getContext()) : type; }

FunctionType* narrowed(FunctionType* type) {
  const auto parameters = to_vector(map_range(type->params(), [](Type* parameter) { return narrowed(parameter); }));
  return FunctionType::get(narrowed(type->getReturnType()), parameters, type->isVarArg());
}

// sqrtl becomes sqrt, and llvm.fabs.f80 becomes llvm.fabs.f64.
void narrow_signature(Function& function) {
  FunctionType* type = narrowed(function.getFunctionType());
  Module& module = *function.getParent();
  Value* replacement = nullptr;
  if (function.isDeclaration()) {
    std::string name = function.getName().str();
    if (const size_t suffix = name.find(".f80"); suffix != std::string::npos) name.replace(suffix, 4, ".f64");
    if (!function.isIntrinsic() && name.back() == 'l') name.pop_back();
    function.setName("");
    replacement = module.getOrInsertFunction(name, type).getCallee();
  } else {
    Function* narrow = Function::Create(type, function.getLinkage(), "", module);
    narrow->takeName(&function);
    narrow->copyAttributesFrom(&function);
    narrow->copyMetadata(&function, 0);
    narrow->splice(narrow->end(), &function);
    for (const auto& [before, after] : zip(function.args(), narrow->args())) before.replaceAllUsesWith(&after);
    replacement = narrow;
  }
  function.replaceAllUsesWith(replacement);
  function.eraseFromParent();
}

void narrow_body(Function& function) {
  SmallVector<Instruction*> changed;
  for (Instruction& step : instructions(function)) {
    const auto is_long_value = [](const Value* value) { return is_long(value->getType()); };
    const auto* call = dyn_cast<CallBase>(&step);
    if (!is_long_value(&step) && holds_long(step.getType()))
      refuse(place_of(step) + "error: a pair of long doubles is not offered on the hip backend; use double");
    if (is_long_value(&step) || any_of(step.operand_values(), is_long_value) ||
        (call != nullptr && holds_long(call->getFunctionType())))
      changed.push_back(&step);
  }
  for (Instruction* step : changed) {
    for (Use& operand : step->operands()) {
      auto* constant = dyn_cast<Constant>(operand);
      if (constant == nullptr || !is_long(constant->getType())) continue;
      operand.set(ConstantFoldCastInstruction(Instruction::FPTrunc, constant, narrowed(constant->getType())));
    }
    if (auto* call = dyn_cast<CallBase>(step)) call->mutateFunctionType(narrowed(call->getFunctionType()));
  }
  for (Argument& parameter : function.args()) parameter.mutateType(narrowed(parameter.getType()));
  for (Instruction* step : changed) step->mutateType(narrowed(step->getType()));
  for (Instruction* step : changed) {
    IRBuilder<> builder(step);
    Type *real = builder.getDoubleTy(), *bits = builder.getIntNTy(80), *wide = builder.getInt128Ty();
    const auto to_bits = [&](Value* value) {
      return builder.CreateTrunc(call_library(builder, "lockstep_to_long_double", wide, value), bits);
    };
    const auto from_bits = [&](Value* value) {
      return call_library(builder, "lockstep_from_long_double", real, builder.CreateZExt(value, wide));
    };
    if (auto* load = dyn_cast<LoadInst>(step)) {
      replace(*step, from_bits(builder.CreateAlignedLoad(bits, load->getPointerOperand(), load->getAlign(),
                                                         load->isVolatile())));
    } else if (auto* store = dyn_cast<StoreInst>(step)) {
      store->setOperand(0, to_bits(store->getValueOperand()));
    } else if (isa<BitCastInst>(step)) {
      replace(*step, step->getType() == real ? from_bits(step->getOperand(0)) : to_bits(step->getOperand(0)));
    } else if (isa<FPExtInst, FPTruncInst>(step) && step->getType() == step->getOperand(0)->getType()) {
      replace(*step, step->getOperand(0));
    }
  }
}

}  // namespace

void narrow_long_doubles(Module& device) {
  for (Function& function : device) narrow_body(function);
  for (Function& function : make_early_inc_range(device)) {
    if (any_of(function.getFunctionType()->subtypes(), is_long)) narrow_signature(function);
  }
}

}  // namespace lockstep::detail::amdgpu
