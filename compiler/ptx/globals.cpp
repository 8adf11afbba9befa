#include "globals.hpp"

#include <llvm/IR/ValueHandle.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/marks.hpp"
#include "signatures.hpp"

namespace lockstep::detail::ptx {
namespace {

// No name in PTX or C++ has a dot, so what has this suffix meets nothing of the library's.
constexpr StringLiteral private_suffix = ".ptx";

// nvcc and LLVM both make up such names for texts, so nvcc's must stay private.
bool has_made_up_name(StringRef name, const Global& global) {
  return global.linkage() == Linkage::own && name.starts_with("__unnamed_");
}

// Whether the host can find it by its name.
bool is_listed(StringRef name, const Global& global) {
  return global.variable != nullptr && global.space() != Space::shared && !has_made_up_name(name, global);
}

// The bytes between the addresses are arrays, and the last of those holds the zeros that nothing spelled out.
Constant* initial_value(const Declaration& declaration, LLVMContext& context,
                        function_ref<Constant*(const Reference&)> address) {
  SmallVector<Constant*> parts;
  uint64_t end = 0;
  const auto fill_to = [&](uint64_t offset) {
    const StringRef given = StringRef(declaration.initial).slice(end, offset);
    if (!given.empty()) parts.push_back(ConstantDataArray::getString(context, given, false));
    if (const uint64_t zeros = offset - end - given.size(); zeros != 0)
      parts.push_back(ConstantAggregateZero::get(ArrayType::get(Type::getInt8Ty(context), zeros)));
  };
  for (const Reference& reference : declaration.references) {
    fill_to(reference.offset);
    parts.push_back(address(reference));
    end = reference.offset + 8;
  }
  fill_to(declaration.bytes);
  return ConstantStruct::getAnon(context, parts, true);
}

}  // namespace

bool Global::is_defined() const {
  return variable != nullptr ? variable->linkage != Linkage::external : !routine->body.empty();
}

Globals::Globals(const ModuleSyntax& syntax, Module& device, Target& target, bool is_relocatable, Faults& faults)
    : device_(device), target_(target), is_relocatable_(is_relocatable), faults_(faults) {
  for (const Declaration& variable : syntax.variables) choose(variable.name, {&variable});
  for (const Routine& routine : syntax.routines) {
    if (routine.alias_of.empty()) choose(routine.name, {nullptr, &routine});
  }
  for (auto& [name, global] : globals_) {
    if (global.variable != nullptr) global.value = make_variable(*global.variable);
    if (global.routine != nullptr) global.value = make_function(*global.routine);
  }
  for (const Routine& routine : syntax.routines) {
    if (!routine.alias_of.empty()) resolve_alias(routine);
  }
  for (const auto& [name, global] : globals_) {
    if (global.variable != nullptr) initialise(*cast<GlobalVariable>(global.value), *global.variable);
  }
}

void Globals::choose(StringRef name, const Global& candidate) {
  const auto [entry, is_new] = globals_.insert({name, candidate});
  Global& known = entry->second;
  if (is_new) return;
  const bool agree = known.space() == candidate.space() && known.is_kernel() == candidate.is_kernel() &&
                     (known.routine == nullptr) == (candidate.routine == nullptr);
  if (!agree || (known.is_defined() && candidate.is_defined())) {
    faults_.push_back({std::max(known.line(), candidate.line()), "'" + name.str() + "' is declared twice"});
  } else if (candidate.is_defined()) {
    known = candidate;
  }
}

void Globals::resolve_alias(const Routine& alias) {
  const Global *declared = find(alias.name), *meant = find(alias.alias_of);
  const auto is_function = [](const Global* global) {
    return global != nullptr && global->routine != nullptr && !global->is_kernel();
  };
  if (!is_function(declared) || !is_function(meant) || declared->is_defined() || !meant->is_defined())
    return faults_.push_back({alias.line, ".alias takes a function that is only declared, and one that is defined"});
  const Global copy = *meant;
  aliases_[alias.name] = copy;
}

const Global* Globals::find(StringRef name) const {
  for (const auto* table : {&aliases_, &globals_}) {
    if (const auto found = table->find(name); found != table->end()) return &found->second;
  }
  return nullptr;
}

// A weak definition is taken to do what any other of its name does, so that it may be inlined.
GlobalValue::LinkageTypes Globals::linkage_for(Linkage linkage) const {
  if (!is_relocatable_ || linkage == Linkage::own) return GlobalValue::InternalLinkage;
  return linkage == Linkage::weak ? GlobalValue::WeakODRLinkage : GlobalValue::ExternalLinkage;
}

GlobalVariable* Globals::make_variable(const Declaration& declaration) {
  LLVMContext& context = device_.getContext();
  const bool is_shared = declaration.space == Space::shared;
  // Unless another module may define it, an .extern .shared variable is the launch's dynamic memory.
  const bool is_dynamic = is_shared && declaration.linkage == Linkage::external && !is_relocatable_;
  const auto null = [&](const Reference&) { return ConstantPointerNull::get(PointerType::get(context, 0)); };
  Type* type = declaration.initial.empty()
                   ? ArrayType::get(Type::getInt8Ty(context), is_dynamic ? 0 : declaration.bytes)
                   : initial_value(declaration, context, null)->getType();
  auto* variable = new GlobalVariable(device_, type, false, GlobalValue::ExternalLinkage, nullptr,
                                      declaration.name + private_suffix);
  variable->setThreadLocal(is_shared);
  variable->setAlignment(declaration.alignment);
  variable->addAttribute(marks::device);
  return variable;
}

void Globals::initialise(GlobalVariable& variable, const Declaration& declaration) {
  if (declaration.linkage == Linkage::external) return;
  IRBuilder<> ir(device_.getContext());
  const auto address = [&](const Reference& reference) -> Constant* {
    const Global* global = find(reference.name);
    if (global != nullptr && !global->is_kernel() && global->space() != Space::shared)
      return ConstantExpr::getGetElementPtr(ir.getInt8Ty(), global->value, ir.getInt64(reference.addend));
    faults_.push_back({declaration.line, "'" + reference.name + "' is no .func, and no .global or .const variable"});
    return ConstantPointerNull::get(ir.getPtrTy());
  };
  variable.setLinkage(linkage_for(declaration.linkage));
  variable.setInitializer(variable.getValueType()->isArrayTy() ? Constant::getNullValue(variable.getValueType())
                                                               : initial_value(declaration, ir.getContext(), address));
}

GlobalVariable* Globals::add_variable(const Declaration& declaration) {
  const bool is_dynamic = declaration.space == Space::shared && declaration.linkage == Linkage::external;
  if (declaration.is_managed || (declaration.linkage != Linkage::own && !is_dynamic))
    faults_.push_back({declaration.line, "'" + declaration.name + "' must be declared outside the function"});
  GlobalVariable* variable = make_variable(declaration);
  initialise(*variable, declaration);
  return variable;
}

Function* Globals::make_function(const Routine& routine) {
  LLVMContext& context = device_.getContext();
  Function* function = Function::Create(
      routine.is_kernel ? FunctionType::get(Type::getVoidTy(context), {PointerType::get(context, 0)}, false)
                        : type_for(routine.signature, context),
      Function::ExternalLinkage, routine.name + private_suffix, device_);
  // The library's functions show what the front end says of any, such as the processor and the sanitizers.
  AttrBuilder attributes(context, target_.library_function("register_tid")->getAttributes().getFnAttrs());
  function->addFnAttrs(attributes.removeAttribute(Attribute::InlineHint).removeAttribute(Attribute::MustProgress));
  if (routine.body.empty()) return function;
  function->addFnAttr(written_in_ptx);
  const bool is_shown = routine.is_kernel && (routine.linkage != Linkage::weak || !is_relocatable_);
  function->setLinkage(is_shown ? Function::ExternalLinkage : linkage_for(routine.linkage));
  return function;
}

void Globals::publish(GlobalObject& value, const std::string& name, unsigned line) {
  GlobalValue* other = device_.getNamedValue(name);
  if (other != nullptr && !other->hasLocalLinkage())
    return faults_.push_back({line, "the name '" + name + "' is one that Lockstep's own library needs"});
  if (other != nullptr) other->setName(name + ".library");
  value.setName(name);
}

void Globals::finish() {
  SmallVector<GlobalValue*> listed;
  SmallVector<WeakVH> values;
  for (const auto& [name, global] : globals_) {
    values.emplace_back(global.value);
    if (!is_listed(name, global)) continue;
    auto& variable = *cast<GlobalVariable>(global.value);
    variable.addAttribute(marks::name, name);
    variable.addAttribute(marks::space, global.variable->is_managed       ? "__managed__"
                                        : global.space() == Space::global ? "__device__"
                                                                          : "__constant__");
    if (global.is_defined()) listed.push_back(&variable);
    if (!is_relocatable_) variable.setLinkage(GlobalValue::ExternalLinkage);
  }
  appendToCompilerUsed(device_, listed);
  ModuleAnalysisManager no_analyses;
  GlobalDCEPass().run(device_, no_analyses);

  for (const auto& [entry, kept] : zip(globals_, values)) {
    const std::string name = entry.first.str();
    const Global& global = entry.second;
    if (kept == nullptr) continue;
    const bool is_shared = global.space() == Space::shared;
    if (global.value->isDeclaration() && !is_relocatable_ && !is_shared) {
      faults_.push_back({global.line(), "'" + name + "' is used, and this module does not define it"});
    } else if (global.is_kernel()) {
      publish(*global.value, name + ".thread", global.line());
    } else if (!global.value->hasLocalLinkage() || is_listed(name, global)) {
      publish(*global.value, name, global.line());
    }
  }
}

}  // namespace lockstep::detail::ptx
