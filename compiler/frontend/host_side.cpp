// The host's side: kernels become stubs, and what is only for the device has no body.
#include "assembly.hpp"
#include "compiler/marks.hpp"
#include "side.hpp"

namespace lockstep::detail::frontend {
namespace {

// A constexpr function may be needed for a constant.
bool loses_body(const FunctionDecl& function) { return is_only_for_device(function) && !function.isConstexpr(); }

void refuse_calls(llvm::Function& function, const FunctionDecl& source) {
  function.dropAllReferences();
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(function.getContext(), "", &function));
  builder.CreateCall(
      function.getParent()->getOrInsertFunction(marks::called_on_host, builder.getVoidTy(), builder.getPtrTy()),
      builder.CreateGlobalString(source.getQualifiedNameAsString()));
  builder.CreateUnreachable();
}

}  // namespace

void generate_host_side(File& file) {
  ASTContext& context = file.sema.getASTContext();
  for (FunctionDecl* function : file.declarations.functions) {
    const Stmt* body = function->doesThisDeclarationHaveABody() ? function->getBody() : nullptr;
    if (body == nullptr || !loses_body(*function)) continue;
    function->setBody(CompoundStmt::Create(context, {}, {}, body->getBeginLoc(), body->getEndLoc()));
  }
  refuse_foreign_assembly(file.sema, file.declarations);
  file.generator.Initialize(context);
  file.replay();
  file.generator.HandleTranslationUnit(context);
  llvm::Module* module = file.generator.GetModule();
  if (module == nullptr) return;

  for (const Kernel& kernel : file.kernels) {
    llvm::Function* function = module->getFunction(file.generator.GetMangledName(kernel.definition));
    if (function == nullptr || function->isDeclaration()) continue;
    // An instance that another file is to define is left to that file.
    function->hasAvailableExternallyLinkage() ? function->deleteBody() : make_stub(kernel, *function);
  }
  for (llvm::Function& function : *module) {
    const auto* source = source_of<FunctionDecl>(file, function);
    if (source == nullptr) continue;
    if (is_kernel(*source)) {
      function.addFnAttr(marks::identifier, source->getNameAsString());
    } else if (!function.isDeclaration() && loses_body(*source) &&
               !isa<CXXConstructorDecl, CXXDestructorDecl>(source)) {
      // A constructor or a destructor may run for the host's copy of a __device__ variable.
      refuse_calls(function, *source);
    }
  }
  for (llvm::GlobalVariable& variable : module->globals()) {
    const auto* source = source_of<VarDecl>(file, variable);
    const StringRef space = source != nullptr ? space_of(*source) : "";
    if (space.empty()) continue;
    variable.addAttribute(marks::space, space);
    if (!variable.isDeclaration() || (file.is_relocatable && space != "__shared__")) continue;
    variable.setInitializer(llvm::Constant::getNullValue(variable.getValueType()));
    variable.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  prune(*module);
}

}  // namespace lockstep::detail::frontend
