#include "warnings.hpp"

#include <clang/AST/DeclFriend.h>
#include <clang/Basic/Version.h>
#include <clang/Sema/Sema.h>

#include "spaces.hpp"

namespace lockstep::detail::frontend {
namespace {

bool is_in_device_function(const DeclContext* context) {
  for (; context != nullptr; context = context->getParent()) {
    const auto* function = dyn_cast<FunctionDecl>(context);
    if (function != nullptr && is_only_for_device(*function)) return true;
  }
  return false;
}

// What clang finds in a function's flow comes once the function has been left.
bool has_device_function_at(const DeclContext& context, SourceLocation place, const SourceManager& sources) {
  return llvm::any_of(context.decls(), [&](const Decl* member) {
    if (const auto* pattern = dyn_cast<TemplateDecl>(member)) member = pattern->getTemplatedDecl();
    if (const auto* friendship = dyn_cast_or_null<FriendDecl>(member)) member = friendship->getFriendDecl();
    if (const auto* record = dyn_cast_or_null<CXXRecordDecl>(member))
      return has_device_function_at(*record, place, sources);
    const auto* function = dyn_cast_or_null<FunctionDecl>(member);
    if (function == nullptr || !function->doesThisDeclarationHaveABody()) return false;
    const CharSourceRange range = sources.getExpansionRange(function->getSourceRange());
    return range.getBegin() <= place && place <= range.getEnd() && is_only_for_device(*function);
  });
}

// Other warnings come once their declaration has been left, as that it is unused does.
bool is_about_device_declaration(const Diagnostic& warning) {
  for (unsigned i = 0; i < warning.getNumArgs(); ++i) {
    if (warning.getArgKind(i) != DiagnosticsEngine::ak_nameddecl) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): so clang keeps a declaration.
    const auto* named = reinterpret_cast<const NamedDecl*>(warning.getRawArg(i));
    if (named == nullptr || named->getLocation() != warning.getLocation()) continue;
    const auto* variable = dyn_cast<VarDecl>(named);
    if (variable != nullptr && !space_of(*variable).empty()) return true;
    if (is_in_device_function(isa<DeclContext>(named) ? cast<DeclContext>(named) : named->getDeclContext()))
      return true;
  }
  return false;
}

class OwnWarnings final : public DiagnosticConsumer {
 public:
  OwnWarnings(CompilerInstance& compiler, bool is_device, OwnHeaders own_headers)
      : compiler_(compiler),
        is_device_(is_device),
        own_headers_(std::move(own_headers)),
        printer_(compiler.getDiagnostics().takeClient()) {}

  void BeginSourceFile(const LangOptions& language, const Preprocessor* preprocessor) override {
    printer_->BeginSourceFile(language, preprocessor);
  }
  void EndSourceFile() override { printer_->EndSourceFile(); }
  void finish() override { printer_->finish(); }

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& message) override {
    if (level != DiagnosticsEngine::Note) drops_ = is_unwanted(level, message);
    if (!drops_) {
      DiagnosticConsumer::HandleDiagnostic(level, message);
      printer_->HandleDiagnostic(level, message);
    } else if (level >= DiagnosticsEngine::Error) {
      // clang has counted what -Werror made of it. It would generate no code, and soon stop for too many errors.
      DiagnosticsEngine& diagnostics = compiler_.getDiagnostics();
      const unsigned limit = compiler_.getDiagnosticOpts().ErrorLimit;
      getNumErrors() == 0 ? diagnostics.Reset(true) : diagnostics.setErrorLimit(limit == 0 ? 0 : limit + ++uncounted_);
    }
  }

 private:
  bool is_unwanted(DiagnosticsEngine::Level level, const Diagnostic& message) const {
    // The front end's own warnings are given once anyway.
    if (message.getID() >= diag::DIAG_UPPER_LIMIT) return false;
    const DiagnosticIDs& kinds = *message.getDiags()->getDiagnosticIDs();
    const unsigned kind = message.getID();
#if CLANG_VERSION_MAJOR >= 20
    const bool is_warning = kinds.isWarningOrExtension(kind);
#else
    const bool is_warning = DiagnosticIDs::isBuiltinWarningOrExtension(kind);
#endif
    const bool is_error = level != DiagnosticsEngine::Warning && (!is_warning || kinds.isDefaultMappingAsError(kind));
    if (is_error) return false;
    return own_headers_.hold(message.getLocation(), compiler_.getSourceManager()) ||
           is_about_device(message) != is_device_;
  }

  bool is_about_device(const Diagnostic& warning) const {
    const DeclContext* context = compiler_.hasSema() ? compiler_.getSema().CurContext : nullptr;
    if (context == nullptr || warning.getLocation().isInvalid()) return false;
    const SourceManager& sources = compiler_.getSourceManager();
    return is_in_device_function(context) || is_about_device_declaration(warning) ||
           has_device_function_at(*context, sources.getExpansionLoc(warning.getLocation()), sources);
  }

  CompilerInstance& compiler_;
  bool is_device_;
  OwnHeaders own_headers_;
  std::unique_ptr<DiagnosticConsumer> printer_;
  unsigned uncounted_ = 0;
  bool drops_ = false;  // A note goes with the message before it.
};

}  // namespace

void keep_own_warnings(CompilerInstance& compiler, bool is_device, OwnHeaders own_headers) {
  compiler.getDiagnostics().setClient(new OwnWarnings(compiler, is_device, std::move(own_headers)));
}

}  // namespace lockstep::detail::frontend
