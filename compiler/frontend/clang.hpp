// The parts of clang that nearly every file of the front end uses.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace lockstep::detail::frontend {

using namespace clang;

inline void report(DiagnosticsEngine& diagnostics, SourceLocation place, const llvm::Twine& message,
                   DiagnosticsEngine::Level level = DiagnosticsEngine::Error) {
  diagnostics.Report(place, diagnostics.getCustomDiagID(level, "%0")) << message.str();
}

inline void report(const Decl& declaration, const llvm::Twine& message,
                   DiagnosticsEngine::Level level = DiagnosticsEngine::Error) {
  report(declaration.getASTContext().getDiagnostics(), declaration.getLocation(), message, level);
}

// Calls `visit` for the statement and for all within it.
inline void walk(Stmt* statement, llvm::function_ref<void(Stmt&)> visit) {
  for (SmallVector<Stmt*> waiting{statement}; !waiting.empty();) {
    Stmt* next = waiting.pop_back_val();
    if (next == nullptr) continue;
    visit(*next);
    waiting.append(next->child_begin(), next->child_end());
  }
}

}  // namespace lockstep::detail::frontend
