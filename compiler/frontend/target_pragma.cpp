#include "target_pragma.hpp"

#include <clang/Lex/Preprocessor.h>

namespace lockstep::detail::frontend {

class TargetPragmas::Handler final : public PragmaHandler {
 public:
  Handler(StringRef name, TargetPragmas& owner) : PragmaHandler(name), owner_(owner) {}

  void HandlePragma(Preprocessor& preprocessor, PragmaIntroducer introducer, Token& token) override {
    std::vector<std::string>& stack = owner_.stack_;
    if (getName() == "push_options") stack.push_back(stack.back());
    if (getName() == "pop_options" && stack.size() > 1) stack.pop_back();
    for (preprocessor.Lex(token); token.isNot(tok::eod); preprocessor.Lex(token)) {
      if (token.isNot(tok::string_literal)) continue;
      stack.back() += (stack.back().empty() ? "" : ",") + StringRef(preprocessor.getSpelling(token)).trim('"').str();
    }
    owner_.changes_.emplace_back(introducer.Loc, stack.back());
  }

 private:
  TargetPragmas& owner_;
};

TargetPragmas::TargetPragmas(Preprocessor& preprocessor) {
  for (const char* name : {"target", "push_options", "pop_options"})
    preprocessor.AddPragmaHandler("GCC", new Handler(name, *this));
}

void TargetPragmas::apply(const Declarations& declarations) const {
  for (FunctionDecl* function : declarations.functions) {
    if (changes_.empty() || !function->doesThisDeclarationHaveABody() || function->hasAttr<TargetAttr>()) continue;
    ASTContext& context = function->getASTContext();
    const SourceManager& sources = context.getSourceManager();
    if (function->getLocation().isInvalid() || sources.isInSystemHeader(function->getLocation())) continue;
    const auto change = llvm::find_if(llvm::reverse(changes_), [&](const auto& entry) {
      return sources.isBeforeInTranslationUnit(entry.first, function->getLocation());
    });
    if (change != changes_.rend() && !change->second.empty())
      function->addAttr(TargetAttr::CreateImplicit(context, change->second));
  }
}

}  // namespace lockstep::detail::frontend
