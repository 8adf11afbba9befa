#include "runtime_source.hpp"

#include "compiler/marks.hpp"

namespace lockstep::detail::frontend {
namespace {

void qualify_for_device(Decl& declaration) {
  ASTContext& context = declaration.getASTContext();
  if (context.getSourceManager().isInSystemHeader(declaration.getLocation())) return;
  declaration.addAttr(AnnotateAttr::CreateImplicit(context, "__device__", nullptr, 0));
}

// Empty if the pointer leads to neither a kernel nor a variable of the device's.
std::string symbol_behind(const File& file, const VarDecl& pointer) {
  const APValue* value = pointer.evaluateValue();
  if (value == nullptr || !value->isLValue()) return "";
  const auto* target = value->getLValueBase().dyn_cast<const ValueDecl*>();
  if (const auto* function = dyn_cast_or_null<FunctionDecl>(target); function != nullptr && is_kernel(*function))
    return file.generator.GetMangledName(function).str();
  const auto* variable = dyn_cast_or_null<VarDecl>(target);
  if (variable == nullptr || space_of(*variable).empty()) return "";
  const StringRef symbol = file.generator.GetMangledName(variable);
  return (symbol.starts_with("_ZL") ? variable->getName() : symbol).str();
}

}  // namespace

// The device borrows what is inline or constant anyway, and that is all that Lockstep's own headers define.
void give_unqualified_to_device(const Declarations& declarations) {
  for (FunctionDecl* function : declarations.functions) {
    const auto* method = dyn_cast<CXXMethodDecl>(function);
    const bool is_virtual = method != nullptr && method->isVirtual();
    if (function->doesThisDeclarationHaveABody() && !is_for_device(*function) && (is_virtual || !function->isInlined()))
      qualify_for_device(*function);
  }
  for (VarDecl* variable : declarations.variables) {
    if (variable->isThisDeclarationADefinition() != VarDecl::DeclarationOnly && !variable->isStaticLocal() &&
        !variable->getType().isConstQualified() && space_of(*variable).empty())
      qualify_for_device(*variable);
  }
}

std::string lower_names(const File& file) {
  std::string lines;
  for (const VarDecl* variable : file.declarations.variables) {
    if (variable->getIdentifier() == nullptr || !variable->getName().starts_with(marks::name_expression)) continue;
    const std::string symbol = symbol_behind(file, *variable);
    if (symbol.empty())
      report(*variable, "a name expression must be the address of a kernel or of a device's variable");
    lines += symbol + '\n';
  }
  return lines;
}

}  // namespace lockstep::detail::frontend
