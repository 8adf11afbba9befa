// The host aligns __int128 and long double to 16 bytes. LLVM would lay them out otherwise for the GPU.
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/Utils/Local.h>

#include "passes.hpp"

namespace lockstep::detail::amdgpu {
namespace {

bool differs(const Type* type) {
  return type->isIntegerTy(128) || type->isX86_FP80Ty() || any_of(type->subtypes(), differs);
}

Type* bytes_for(Type* type, const DataLayout& layout) {
  return ArrayType::get(Type::getInt8Ty(type->getContext()), layout.getTypeAllocSize(type));
}

// The same bytes, in a type whose layout is plain.
Constant* packed(Constant* value, const DataLayout& layout) {
  Type* type = value->getType();
  if (!differs(type) || type->isIntegerTy()) return value;
  if (value->isNullValue() || isa<UndefValue>(value)) return Constant::getNullValue(bytes_for(type, layout));
  if (const auto* real = dyn_cast<ConstantFP>(value))
    return ConstantInt::get(type->getContext(), real->getValue().bitcastToAPInt().zext(128));
  SmallVector<Constant*> parts;
  uint64_t end = 0;
  const auto pad_to = [&](uint64_t offset) {
    parts.push_back(Constant::getNullValue(ArrayType::get(Type::getInt8Ty(type->getContext()), offset - end)));
    end = offset;
  };
  for (unsigned index = 0; Constant* element = value->getAggregateElement(index); ++index) {
    if (auto* record = dyn_cast<StructType>(type)) pad_to(layout.getStructLayout(record)->getElementOffset(index));
    parts.push_back(packed(element, layout));
    end += layout.getTypeAllocSize(element->getType());
  }
  pad_to(layout.getTypeAllocSize(type));
  return ConstantStruct::getAnon(parts, true);
}

}  // namespace

void fix_layouts(Module& device) {
  const DataLayout& layout = device.getDataLayout();
  // Folding turns a constant's indices into bytes.
  for (GlobalVariable& variable : make_early_inc_range(device.globals())) {
    if (!variable.hasInitializer()) continue;
    variable.setInitializer(ConstantFoldConstant(variable.getInitializer(), layout));
    if (!differs(variable.getValueType())) continue;
    Constant* bytes = packed(variable.getInitializer(), layout);
    auto* plain = new GlobalVariable(device, bytes->getType(), variable.isConstant(), variable.getLinkage(), bytes, "",
                                     &variable);
    plain->copyAttributesFrom(&variable);
    plain->setAlignment(layout.getPreferredAlign(&variable));
    plain->takeName(&variable);
    variable.replaceAllUsesWith(plain);
    variable.eraseFromParent();
  }
  for (Function& function : device) {
    for (Instruction* step : instructions_of(function)) {
      for (Use& operand : step->operands()) {
        if (auto* constant = dyn_cast<ConstantExpr>(operand)) operand.set(ConstantFoldConstant(constant, layout));
      }
      if (auto* variable = dyn_cast<AllocaInst>(step); variable != nullptr && differs(variable->getAllocatedType()))
        variable->setAllocatedType(bytes_for(variable->getAllocatedType(), layout));
      auto* address = dyn_cast<GetElementPtrInst>(step);
      if (address == nullptr || !differs(address->getSourceElementType())) continue;
      IRBuilder<> builder(address);
      replace(*address, builder.CreatePtrAdd(address->getPointerOperand(), emitGEPOffset(&builder, layout, address)));
    }
  }
}

}  // namespace lockstep::detail::amdgpu
