// __device__, __constant__ and __managed__ variables, and the static variables of device functions.
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "../thread.hpp"
#include "compiler/entry_points.hpp"
#include "globals.hpp"

namespace lockstep::detail::lower {
namespace {

// Code reaches its data within 2 GiB, of which the host's shadows take as much again.
constexpr uint64_t most_near_bytes = 16 << 20;

// Gives the variable's new name for it.
GlobalValue* put_between_margins(GlobalVariable& variable) {
  Module& module = *variable.getParent();
  const auto margin = [&](uint64_t bytes) {
    return ConstantAggregateZero::get(ArrayType::get(Type::getInt8Ty(module.getContext()), bytes));
  };
  const uint64_t before = alignTo(variable_margin, variable.getAlign().valueOrOne());
  Constant* value = ConstantStruct::getAnon({margin(before), variable.getInitializer(), margin(variable_margin)}, true);
  auto* whole =
      new GlobalVariable(module, value->getType(), false, GlobalValue::PrivateLinkage, value, "lockstep.margins");
  whole->setAlignment(variable.getAlign());
  Constant* middle =
      ConstantExpr::getInBoundsGetElementPtr(Type::getInt8Ty(module.getContext()), whole, number(module, before));
  GlobalAlias* alias = GlobalAlias::create(variable.getValueType(), 0, variable.getLinkage(), "", middle, &module);
  alias->setVisibility(variable.getVisibility());
  alias->takeName(&variable);
  variable.replaceAllUsesWith(alias);
  variable.eraseFromParent();
  return alias;
}

// The name of a function's static variable is in its symbol.
std::string name_of(const Variable& variable) {
  return variable.name.empty() ? StringRef(demangle(variable.symbol)).rsplit("::").second.str() : variable.name;
}

}  // namespace

std::vector<Constant*> lower_variables(Module& object, ArrayRef<Variable> variables, const Options& options) {
  std::vector<Constant*> entries;
  for (const Variable& variable : variables) {
    const VariableSpace space = variable.space == "__managed__"    ? VariableSpace::managed
                                : variable.space == "__constant__" ? VariableSpace::constant
                                                                   : VariableSpace::device;
    const bool is_defined = !variable.storage->isDeclaration();
    // A constant needs none, but the checker would take device 0's for another device's memory.
    const bool has_copies = space != VariableSpace::managed && (options.checks || !variable.storage->isConstant());
    const bool has_margins = options.checks && is_defined && !variable.storage->hasComdat();
    const uint64_t bytes = is_defined ? object.getDataLayout().getTypeAllocSize(variable.storage->getValueType()) : 0;
    if (bytes > most_near_bytes) variable.storage->setCodeModel(CodeModel::Large);
    GlobalValue* storage = has_margins ? put_between_margins(*variable.storage) : variable.storage;
    if (has_copies) {
      replace_in_device_code(
          *storage, [&](IRBuilder<>& builder) { return ask_for_address(builder, "lockstep_device_copy", storage); });
    }
    if (!is_defined) continue;
    entries.push_back(ConstantStruct::getAnon(
        {text_constant(object, name_of(variable)),
         space == VariableSpace::managed ? storage : or_null(object, variable.shadow), storage, number(object, bytes),
         number(object, static_cast<uint32_t>(space), 32), number(object, has_margins, 8)}));
  }
  return entries;
}

void skip_copies_on_one_device(Function& function) {
  LLVMContext& context = function.getContext();
  for (CallInst* call : instructions_of<CallInst>(function)) {
    if (!simd::is_device_copy(call)) continue;
    // What is cut off from the first block would no longer be a fixed part of the frame.
    BasicBlock* before = call->getParent();
    for (Instruction& step : make_early_inc_range(make_range(call->getIterator(), before->end()))) {
      const auto* variable = dyn_cast<AllocaInst>(&step);
      if (variable != nullptr && variable->isStaticAlloca()) step.moveBefore(*before, call->getIterator());
    }
    IRBuilder<> builder(call);
    Value* flag = function.getParent()->getOrInsertGlobal("lockstep_has_several_devices", builder.getInt8Ty());
    LoadInst* has_several = builder.CreateLoad(builder.getInt8Ty(), flag);
    has_several->setMetadata(LLVMContext::MD_nosanitize, MDNode::get(context, {}));
    MDNode* rarely = MDBuilder(context).createUnlikelyBranchWeights();
    BasicBlock* finding =
        SplitBlockAndInsertIfThen(builder.CreateIsNotNull(has_several), call->getIterator(), false, rarely)
            ->getParent();
    builder.SetInsertPoint(call);
    PHINode* address = builder.CreatePHI(call->getType(), 2);
    call->replaceAllUsesWith(address);
    call->moveBefore(*finding, finding->begin());
    address->addIncoming(call->getArgOperand(0), before);
    address->addIncoming(call, finding);
  }
}

}  // namespace lockstep::detail::lower
