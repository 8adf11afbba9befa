#include "spaces.hpp"

#include <clang/AST/DeclFriend.h>

namespace lockstep::detail::frontend {
namespace {

const Decl* pattern_of(const Decl& declaration) {
  if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) {
    if (const FunctionTemplateDecl* primary = function->getPrimaryTemplate()) {
      const FunctionDecl* pattern = function->getTemplateInstantiationPattern();
      return pattern != nullptr ? pattern : primary->getTemplatedDecl();
    }
    return function->getInstantiatedFromMemberFunction();
  }
  const auto* variable = dyn_cast<VarDecl>(&declaration);
  return variable != nullptr ? variable->getTemplateInstantiationPattern() : nullptr;
}

class Collector {
 public:
  explicit Collector(Declarations& found) : found_(found) {}

  void add(Decl* declaration) {
    if (declaration == nullptr || declaration->isInvalidDecl() || !seen_.insert(declaration).second) return;
    if (auto* friendship = dyn_cast<FriendDecl>(declaration)) return add(friendship->getFriendDecl());
    if (auto* pattern = dyn_cast<FunctionTemplateDecl>(declaration)) return add_instances(*pattern);
    if (auto* pattern = dyn_cast<ClassTemplateDecl>(declaration)) return add_instances(*pattern);
    if (auto* pattern = dyn_cast<VarTemplateDecl>(declaration)) return add_instances(*pattern);
    if (declaration->isTemplated()) return;

    auto* variable = dyn_cast<VarDecl>(declaration);
    auto* record = dyn_cast<CXXRecordDecl>(declaration);
    if (auto* function = dyn_cast<FunctionDecl>(declaration)) found_.functions.push_back(function);
    if (variable != nullptr && variable->hasGlobalStorage()) found_.variables.push_back(variable);
    if (record != nullptr && record->isThisDeclarationADefinition() && record->isDynamicClass()) {
      found_.dynamic_classes.push_back(record);
    }
    if (auto* context = dyn_cast<DeclContext>(declaration)) {
      for (Decl* member : context->decls()) add(member);
    }
  }

 private:
  template <class Template>
  void add_instances(Template& pattern) {
    for (auto* instance : pattern.specializations()) {
      for (Decl* declaration : instance->redecls()) add(declaration);
    }
  }

  Declarations& found_;
  llvm::DenseSet<const Decl*> seen_;
};

void settle_shared(VarDecl& variable) {
  const auto* construction = dyn_cast_or_null<CXXConstructExpr>(variable.getInit());
  if (variable.hasInit() && (construction == nullptr || construction->getParenOrBraceRange().isValid())) {
    report(variable, "a __shared__ variable takes no initialiser; let one thread assign to it");
  }
  variable.setInit(nullptr);
  variable.setTSCSpec(TSCS___thread);
  variable.addAttr(NoDestroyAttr::CreateImplicit(variable.getASTContext()));
}

}  // namespace

const AnnotateAttr* find_qualifier(const Decl& declaration, StringRef word) {
  for (const Decl* each : declaration.redecls()) {
    for (const AnnotateAttr* attribute : each->specific_attrs<AnnotateAttr>()) {
      if (attribute->getAnnotation() == word) return attribute;
    }
  }
  const Decl* pattern = pattern_of(declaration);
  const bool is_other = pattern != nullptr && pattern->getCanonicalDecl() != declaration.getCanonicalDecl();
  return is_other ? find_qualifier(*pattern, word) : nullptr;
}

// As under nvcc, a function that is first declared for the host and then for the device is for both. So is one that is
// defaulted there.
bool is_only_for_device(const FunctionDecl& function) {
  if (is_kernel(function)) return true;
  const FunctionDecl* first = function.getFirstDecl();
  if (!has(function, "__device__") || has(function, "__host__") || first->isDefaulted()) return false;
  return first->hasAttr<AnnotateAttr>() || first->getFriendObjectKind() != Decl::FOK_None ||
         pattern_of(function) != nullptr;
}

bool is_library_function(const FunctionDecl& function) {
  const FunctionDecl* first = function.getFirstDecl();
  const bool is_of_system =
      first->isImplicit() || function.getASTContext().getSourceManager().isInSystemHeader(first->getLocation());
  return is_of_system && function.isExternC() && !function.isDefined();
}

StringRef space_of(const VarDecl& variable) {
  for (const StringRef word : {"__shared__", "__managed__", "__constant__", "__device__"}) {
    if (has(variable, word)) return word;
  }
  const RecordDecl* record = variable.getType()->getAsRecordDecl();
  return record != nullptr && record->isAnonymousStructOrUnion() && has(*record, "__shared__") ? "__shared__" : "";
}

Declarations::Declarations(TranslationUnitDecl& file) { Collector(*this).add(&file); }

void settle_qualifiers(const Declarations& declarations) {
  for (const FunctionDecl* function : declarations.functions) {
    if (!function->doesThisDeclarationHaveABody() || !is_kernel(*function)) continue;
    if (!function->getReturnType()->isVoidType()) report(*function, "a kernel must return void");
    if (function->isCXXInstanceMember()) report(*function, "a kernel cannot be a member function, unless it is static");
    if (function->isVariadic()) report(*function, "a kernel cannot take '...'");
  }
  for (VarDecl* variable : declarations.variables) {
    if (space_of(*variable) == "__shared__") settle_shared(*variable);
  }
}

}  // namespace lockstep::detail::frontend
