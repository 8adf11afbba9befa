#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/passes/children.hpp"
#include "globals.hpp"

namespace lockstep::detail::lower {
namespace {

constexpr StringLiteral suffix = ".device";

bool belongs_to_device(const GlobalValue& value) {
  if (const auto* function = dyn_cast<Function>(&value)) return function->hasFnAttribute(marks::device);
  const auto* variable = dyn_cast<GlobalVariable>(&value);
  return variable == nullptr || (variable->hasAttribute(marks::device) && !variable->getName().starts_with("llvm."));
}

// As under nvcc, device code does not link across the boundary of a shared library. But an instance of a template has
// one shadow in the whole process, and so it must have one storage.
void rename_for_device(GlobalValue& value) {
  value.setName(value.getName() + suffix);
  if (!value.hasLocalLinkage() && !value.isWeakForLinker()) value.setVisibility(GlobalValue::HiddenVisibility);
  auto* object = dyn_cast<GlobalObject>(&value);
  if (object == nullptr || !object->hasComdat()) return;
  object->setComdat(value.hasLocalLinkage() ? nullptr : value.getParent()->getOrInsertComdat(value.getName()));
}

// Whether a kernel may hand a pointer to the constant back to the host, which may give it to another launch.
bool may_escape(const Value& constant) {
  return any_of(constant.users(), [](const User* user) {
    if (isa<GEPOperator>(user)) return may_escape(*user);
    const auto* call = dyn_cast<CallBase>(user);
    return !isa<LoadInst, MemTransferInst>(user) &&
           (call == nullptr || !call->getCalledOperand()->getName().starts_with("lockstep_"));
  });
}

std::vector<Variable> list_variables(Module& device, const Options& options) {
  std::vector<Variable> variables;
  for (GlobalVariable& variable : device.globals()) {
    const StringRef symbol = variable.getName();
    if (variable.isThreadLocal() || !belongs_to_device(variable) || symbol.starts_with("_ZGV")) continue;
    const bool is_plain_constant = variable.isConstant() && !variable.hasAttribute(marks::space);
    if (is_plain_constant && (options.checks || symbol.starts_with("_ZT") || !may_escape(variable))) continue;
    // What is writable and private is a sanitizer's.
    if (symbol.empty() || (!variable.isConstant() && variable.hasPrivateLinkage())) continue;
    // It must not share its bytes with one of the host's.
    variable.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
    const StringRef name = variable.getAttribute(marks::name).getValueAsString();
    variables.push_back({name.str(), variable.getAttribute(marks::space).getValueAsString().str(), symbol.str()});
  }
  return variables;
}

// A device variable's constructor, should it have one that is no constant, runs before the variable is registered.
void construct_early(Module& device) {
  GlobalVariable* list = device.getNamedGlobal("llvm.global_ctors");
  if (list == nullptr) return;
  SmallVector<std::pair<Function*, Constant*>> constructors;
  for (const Value* entry : list->getInitializer()->operand_values()) {
    const auto* fields = cast<Constant>(entry);
    Constant* variable = fields->getAggregateElement(2);
    constructors.emplace_back(cast<Function>(fields->getAggregateElement(1)),
                              variable->isNullValue() ? nullptr : variable);
  }
  list->eraseFromParent();
  for (const auto& [function, variable] : constructors) appendToGlobalCtors(device, function, 100, variable);
}

// What one side declares may be the other's and internal, which the linker would not join.
class Exposed {
 public:
  void expose(GlobalValue* value) {
    if (value == nullptr || !value->hasLocalLinkage()) return;
    value->setLinkage(GlobalValue::ExternalLinkage);
    names_.push_back(value->getName().str());
  }

  void hide_again(Module& object) const {
    for (const std::string& name : names_) internalise(*object.getNamedValue(name));
  }

 private:
  std::vector<std::string> names_;
};

// Without -rdc, each file's variables are its own, as under nvcc. A managed variable is one for both sides.
void pair_with_shadow(const Variable& variable, Module& host, Module& device, const Options& options,
                      Exposed& exposed) {
  GlobalVariable* storage = device.getNamedGlobal(variable.symbol);
  GlobalVariable* shadow = variable.space.empty() ? nullptr : host.getNamedGlobal(variable.symbol);
  if (!options.is_relocatable && storage->hasExternalLinkage() && !storage->isDeclaration()) {
    internalise(*storage);
    if (shadow != nullptr && !shadow->isDeclaration()) internalise(*shadow);
  }
  if (variable.space != "__managed__") return exposed.expose(shadow);
  storage->setAttributes(storage->getAttributes().removeAttribute(device.getContext(), marks::device));
  exposed.expose(storage);
  if (shadow == nullptr) return;
  shadow->setInitializer(nullptr);
  shadow->setLinkage(GlobalValue::ExternalLinkage);
  shadow->setComdat(nullptr);
}

// Device code knows a kernel by its stub. The two sides' names differ if they number a lambda differently.
void lead_to_stubs(Module& host, Module& device) {
  for (const auto& [named, stub] : give_children_stubs(host, device)) {
    if (named->getName() == stub->getName()) continue;
    named->setName(GlobalAlias::create(GlobalValue::InternalLinkage, named->getName() + ".stub", stub)->getName());
  }
}

}  // namespace

std::vector<Variable> link_sides(Module& object, std::unique_ptr<Module> host, std::unique_ptr<Module> device,
                                 const Options& options) {
  if (options.is_relocatable) lead_to_stubs(*host, *device);
  drop_kernels_without_stubs(*host, *device);
  construct_early(*device);
  Exposed exposed;
  std::vector<Variable> variables = list_variables(*device, options);
  for (const Variable& variable : variables) pair_with_shadow(variable, *host, *device, options, exposed);
  for (GlobalValue& value : device->global_values()) {
    GlobalValue* twin = host->getNamedValue(value.getName());
    if (!belongs_to_device(value)) {
      if (value.isDeclaration()) exposed.expose(twin);
    } else if (!value.getName().starts_with("lockstep_") || !value.hasLocalLinkage() || !isa<Function>(value)) {
      rename_for_device(value);
    } else if (twin != nullptr && !twin->isDeclaration()) {
      // The passes know these by name.
      internalise(*twin);
      twin->setName(twin->getName() + ".host");
    }
  }

  object.setSourceFileName(host->getSourceFileName());
  link_into(object, std::move(device));
  link_into(object, std::move(host));
  exposed.hide_again(object);
  for (Variable& variable : variables) {
    variable.storage = object.getNamedGlobal(variable.symbol + (variable.space == "__managed__" ? "" : suffix.str()));
    if (!variable.space.empty()) variable.shadow = object.getNamedGlobal(variable.symbol);
  }
  erase_if(variables, [](const Variable& variable) { return variable.storage == nullptr; });
  return variables;
}

}  // namespace lockstep::detail::lower
