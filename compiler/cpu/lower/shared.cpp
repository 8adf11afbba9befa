// __shared__ variables. They are thread-local while the code is optimised, which tells the optimiser that they are
// distinct. But a process has little such storage, so none is left in the end.
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DIBuilder.h>

#include "globals.hpp"

namespace lockstep::detail::lower {
namespace {

constexpr StringLiteral shared_mark = "lockstep-shared";

const DIGlobalVariable* source_of(const GlobalVariable& variable) {
  SmallVector<DIGlobalVariableExpression*> sources;
  variable.getDebugInfo(sources);
  return sources.empty() ? nullptr : sources.front()->getVariable();
}

// To a debugger it becomes a local variable of each function that uses it.
void describe_as_local(const DIGlobalVariable& source, CallInst& address) {
  Function& function = *address.getFunction();
  DISubprogram* scope = function.getSubprogram();
  if (scope == nullptr) return;
  // The checker tells where the variable is declared by the place of this call.
  DILocation* place = DILocation::get(function.getContext(), source.getLine(), 0,
                                      DILexicalBlockFile::get(function.getContext(), scope, source.getFile(), 0));
  if (!function.hasOptNone()) return address.setDebugLoc(place);
  IRBuilder<> builder(address.getNextNode());
  builder.SetCurrentDebugLocation({});
  AllocaInst* slot = IRBuilder<>(&function.getEntryBlock().front()).CreateAlloca(address.getType());
  builder.CreateStore(&address, slot);
  DIBuilder debug(*function.getParent(), true, scope->getUnit());
  debug.insertDeclare(
      slot, debug.createAutoVariable(scope, source.getName(), source.getFile(), source.getLine(), source.getType()),
      debug.createExpression(ArrayRef<uint64_t>{dwarf::DW_OP_deref}),
      DILocation::get(function.getContext(), source.getLine(), 0, scope), &function.getEntryBlock());
}

void replace_variable(GlobalVariable& variable, StringRef runtime_function, ArrayRef<Value*> arguments) {
  const DIGlobalVariable* source = source_of(variable);
  replace_in_device_code(variable, [&](IRBuilder<>& builder) {
    CallInst* address = ask_for_address(builder, runtime_function, arguments);
    address->addRetAttr(Attribute::getWithAlignment(builder.getContext(), variable.getAlign().valueOrOne()));
    if (source != nullptr) describe_as_local(*source, *address);
    return address;
  });
  for (DICompileUnit* unit : variable.getParent()->debug_compile_units()) {
    if (source == nullptr) break;
    SmallVector<Metadata*> others;
    for (DIGlobalVariableExpression* global : unit->getGlobalVariables()) {
      if (global->getVariable() != source) others.push_back(global);
    }
    unit->replaceGlobalVariables(MDTuple::get(variable.getContext(), others));
  }
  variable.removeDeadConstantUsers();
  if (variable.use_empty()) variable.eraseFromParent();
}

std::string name_of(const GlobalVariable& variable) {
  if (const DIGlobalVariable* source = source_of(variable)) return source->getName().str();
  return demangle(variable.getName().split('.').first);
}

// With -rdc, the files that name one variable must agree on its description.
Constant* describe(GlobalVariable& variable) {
  Module& module = *variable.getParent();
  Constant* fields =
      ConstantStruct::getAnon({text_constant(module, name_of(variable)),
                               number(module, module.getDataLayout().getTypeAllocSize(variable.getValueType())),
                               number(module, variable.getAlign().valueOrOne().value())});
  auto* description = new GlobalVariable(module, fields->getType(), true, variable.getLinkage(),
                                         variable.isDeclaration() ? nullptr : fields, variable.getName() + ".shared");
  if (!variable.hasLocalLinkage()) description->setVisibility(GlobalValue::HiddenVisibility);
  return description;
}

}  // namespace

bool is_shared_variable(const Value& value) {
  const auto* variable = dyn_cast<GlobalVariable>(&value);
  return variable != nullptr && variable->hasAttribute(shared_mark);
}

void find_shared_variables(Module& device, const Options& options) {
  for (GlobalVariable& variable : make_early_inc_range(device.globals())) {
    if (!variable.isThreadLocal() || !variable.hasAttribute(marks::device)) continue;
    if (variable.isDeclaration() && device.getDataLayout().getTypeAllocSize(variable.getValueType()) == 0) {
      replace_variable(variable, "lockstep_dynamic_shared", {});
    } else {
      variable.addAttribute(shared_mark);
      if (!options.is_relocatable) internalise(variable);
    }
  }
}

void lower_shared_variables(Module& object) {
  for (GlobalVariable& variable : make_early_inc_range(object.globals())) {
    if (is_shared_variable(variable)) replace_variable(variable, "lockstep_shared", describe(variable));
  }
}

}  // namespace lockstep::detail::lower
