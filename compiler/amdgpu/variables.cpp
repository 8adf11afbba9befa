// Each variable moves to its address space. Its users keep a flat pointer, which LLVM narrows again where it can.
#include <llvm/Demangle/Demangle.h>
#include <llvm/Transforms/Utils/Evaluator.h>

#include "passes.hpp"

namespace lockstep::detail::amdgpu {
namespace {

void place_in_scratch(AllocaInst& variable) {
  IRBuilder<> builder(&variable);
  AllocaInst* placed = builder.CreateAlloca(variable.getAllocatedType(), scratch_space, variable.getArraySize());
  placed->setAlignment(variable.getAlign());
  for (User* user : make_early_inc_range(variable.users())) {
    auto* note = dyn_cast<IntrinsicInst>(user);
    if (note == nullptr || !note->isLifetimeStartOrEnd()) continue;
    IRBuilder<> there(note);
    note->getIntrinsicID() == Intrinsic::lifetime_start ? there.CreateLifetimeStart(placed)
                                                        : there.CreateLifetimeEnd(placed);
    note->eraseFromParent();
  }
  replace(variable, builder.CreateAddrSpaceCast(placed, variable.getType()));
}

GlobalVariable* move(GlobalVariable& variable, AddressSpace space, Constant* initial) {
  auto* moved = new GlobalVariable(*variable.getParent(), variable.getValueType(), variable.isConstant(),
                                   variable.getLinkage(), initial, "", &variable, GlobalValue::NotThreadLocal, space);
  moved->takeName(&variable);
  moved->setAlignment(variable.getAlign());
  moved->setUnnamedAddr(variable.getUnnamedAddr());
  variable.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(moved, variable.getType()));
  variable.eraseFromParent();
  return moved;
}

// ROCm finds it by name, and the host may change it.
void show_to_host(GlobalVariable& variable) {
  variable.setLinkage(GlobalValue::ExternalLinkage);
  variable.setVisibility(GlobalValue::ProtectedVisibility);
  variable.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
  variable.setExternallyInitialized(!variable.isConstant());
}

void place_in_lds(GlobalVariable& variable) {
  // All that have no size begin where the launch's dynamic memory does.
  if (variable.isDeclaration()) variable.setAlignment(std::max(variable.getAlign().valueOrOne(), Align(16)));
  move(variable, lds_space, variable.isDeclaration() ? nullptr : UndefValue::get(variable.getValueType()));
}

// ROCm allocates it, and leaves its address in a variable of that name.
void place_in_managed_memory(GlobalVariable& variable) {
  Module& device = *variable.getParent();
  auto* type = PointerType::get(device.getContext(), global_space);
  auto* address = new GlobalVariable(device, type, false, GlobalValue::ExternalLinkage, ConstantPointerNull::get(type),
                                     "", &variable, GlobalValue::NotThreadLocal, global_space);
  lower::replace_in_device_code(variable, [&](IRBuilder<>& builder) {
    LoadInst* load = builder.CreateLoad(type, address);
    load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(device.getContext(), {}));
    return builder.CreateAddrSpaceCast(load, variable.getType());
  });
  address->takeName(&variable);
  show_to_host(*address);
  variable.removeDeadConstantUsers();
  if (!variable.use_empty()) refuse_address_of_managed(*address);
  variable.eraseFromParent();
}

void define_constant_test(Module& device, ArrayRef<GlobalVariable*> constants) {
  LLVMContext& context = device.getContext();
  auto* type = FunctionType::get(Type::getInt1Ty(context), {PointerType::get(context, 0)}, false);
  Function* test = Function::Create(type, Function::ExternalLinkage, "lockstep_is_constant", device);
  IRBuilder<> builder(BasicBlock::Create(context, "", test));
  Value* found = builder.getFalse();
  for (GlobalVariable* variable : constants) {
    Value* offset = builder.CreateSub(builder.CreatePtrToInt(test->getArg(0), builder.getInt64Ty()),
                                      builder.CreatePtrToInt(variable, builder.getInt64Ty()));
    const uint64_t bytes = device.getDataLayout().getTypeAllocSize(variable->getValueType());
    found = builder.CreateOr(found, builder.CreateICmpULT(offset, builder.getInt64(bytes)));
  }
  builder.CreateRet(found);
}

}  // namespace

void refuse_address_of_managed(const GlobalVariable& variable) {
  refuse(variable.getParent()->getSourceFileName() + ": error: the address of the __managed__ variable '" +
         demangle(variable.getName()) + "' is no constant; take it in a function");
}

void run_constructors(Module& device) {
  GlobalVariable* list = device.getNamedGlobal("llvm.global_ctors");
  if (list == nullptr) return;
  for (const Value* entry : list->getInitializer()->operand_values()) {
    auto* constructor = cast<Function>(cast<Constant>(entry)->getAggregateElement(1));
    simd::Inliner inliner;
    Evaluator evaluator(device.getDataLayout(), nullptr);
    Constant* nothing = nullptr;
    Function& flat = inliner.flatten(*constructor);
    // A loop over an array of empty objects does nothing.
    if (none_of(instructions(flat), [](const Instruction& step) { return step.mayWriteToMemory(); })) continue;
    if (!evaluator.EvaluateFunction(&flat, nothing, SmallVector<Constant*, 0>()))
      refuse(device.getSourceFileName() + ": error: a __device__ variable needs an initial value that is a constant");
    for (const auto& [variable, value] : evaluator.getMutatedInitializers()) variable->setInitializer(value);
  }
  list->eraseFromParent();
}

void place_variables(Module& device) {
  for (Function& function : device) {
    for (IntrinsicInst* call : instructions_of<IntrinsicInst>(function)) {
      if (call->getIntrinsicID() == Intrinsic::threadlocal_address) replace(*call, call->getArgOperand(0));
    }
    for (AllocaInst* variable : instructions_of<AllocaInst>(function)) place_in_scratch(*variable);
  }
  SmallVector<GlobalVariable*> constants;
  for (GlobalVariable* variable : to_vector(make_pointer_range(device.globals()))) {
    const StringRef space = variable->getAttribute(marks::space).getValueAsString();
    const bool is_own = variable->hasAttribute(marks::device);
    const bool is_dynamic =
        variable->isThreadLocal() && device.getDataLayout().getTypeAllocSize(variable->getValueType()) == 0;
    if (variable->isDeclaration() && !(is_own && is_dynamic)) {
      if (is_own && !variable->use_empty()) refuse_undefined(*variable);
      // It is the host's, on a path that the device should never take.
      variable->replaceAllUsesWith(Constant::getNullValue(variable->getType()));
      variable->eraseFromParent();
    } else if (variable->isThreadLocal()) {
      place_in_lds(*variable);
    } else if (space == "__managed__") {
      place_in_managed_memory(*variable);
    } else {
      const bool is_constant = space == "__constant__" || variable->isConstant();
      GlobalVariable* placed = move(*variable, is_constant ? constant_space : global_space, variable->getInitializer());
      if (!space.empty()) show_to_host(*placed);
      if (space == "__constant__") constants.push_back(placed);
    }
  }
  define_constant_test(device, constants);
}

}  // namespace lockstep::detail::amdgpu
