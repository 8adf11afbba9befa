// Code that was ported from CUDA often keeps a wavefront's lanes in 32 bits, and so loses the upper half in silence.
#include "side.hpp"

namespace lockstep::detail::frontend {
namespace {

// HIP's give 64 bits. CUDA's of the same names give 32.
bool gives_wavefront_lanes(const Expr& value, const ASTContext& context) {
  const auto* call = dyn_cast<CallExpr>(value.IgnoreParens());
  const FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
  if (callee == nullptr || callee->getIdentifier() == nullptr || context.getIntWidth(value.getType()) != 64)
    return false;
  StringRef name = callee->getName();
  if (!name.consume_front("__") &&
      !StringRef(callee->getQualifiedNameAsString()).starts_with("lockstep::detail::amd::"))
    return false;
  name.consume_back("_sync");
  return llvm::is_contained({"ballot", "activemask", "match_any", "match_all"}, name);
}

}  // namespace

void warn_of_narrowed_lanes(const File& file) {
  const ASTContext& context = file.sema.getASTContext();
  for (const FunctionDecl* function : file.declarations.functions) {
    if (!function->doesThisDeclarationHaveABody() || !is_for_device(*function)) continue;
    walk(function->getBody(), [&](const Stmt& statement) {
      const auto* cast = dyn_cast<CastExpr>(&statement);
      if (cast == nullptr || cast->getCastKind() != CK_IntegralCast || context.getIntWidth(cast->getType()) >= 64)
        return;
      if (!gives_wavefront_lanes(*cast->getSubExpr(), context)) return;
      report(file.sema.getDiagnostics(), cast->getBeginLoc(),
             "this keeps 32 of a wavefront's 64 lanes; use unsigned long long, and __popcll or __ffsll",
             DiagnosticsEngine::Warning);
    });
  }
}

}  // namespace lockstep::detail::frontend
