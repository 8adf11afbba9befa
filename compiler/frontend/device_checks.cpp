// Errors for what the kernels reach and cannot have. Code that no kernel reaches may hold anything.
#include "compiler/marks.hpp"
#include "side.hpp"

namespace lockstep::detail::frontend {
namespace {

// Where in the function the first statement stands that `matches`, or else the function itself.
SourceLocation find_place(const FunctionDecl& function, llvm::function_ref<bool(const Stmt&)> matches) {
  SourceLocation place = function.getLocation();
  walk(function.getBody(), [&](const Stmt& statement) {
    if (matches(statement)) place = statement.getBeginLoc();
  });
  return place;
}

bool names(const Stmt& statement, const Decl& declaration) {
  const Decl* named = nullptr;
  if (const auto* reference = dyn_cast<DeclRefExpr>(&statement)) named = reference->getDecl();
  if (const auto* member = dyn_cast<MemberExpr>(&statement)) named = member->getMemberDecl();
  if (const auto* construction = dyn_cast<CXXConstructExpr>(&statement)) named = construction->getConstructor();
  return named != nullptr && named->getCanonicalDecl() == declaration.getCanonicalDecl();
}

// The C library and the runtime serve both sides.
bool is_of_library(const NamedDecl& declaration, const llvm::GlobalValue& value) {
  const SourceLocation first = declaration.getCanonicalDecl()->getLocation();
  return first.isInvalid() || declaration.getCanonicalDecl()->isImplicit() || value.isThreadLocal() ||
         declaration.getASTContext().getSourceManager().isInSystemHeader(first) ||
         value.getName().starts_with("lockstep_") || value.getName().starts_with("_ZN8lockstep6detail");
}

class DeviceChecks {
 public:
  DeviceChecks(const File& file, const FunctionDecl& function) : file_(file), function_(function) {}

  void check(const llvm::Value& operand) {
    const llvm::Value* target = operand.stripInBoundsOffsets();
    if (!seen_.insert(target).second) return;
    const auto* value = dyn_cast<llvm::GlobalValue>(target);
    const auto* source = value != nullptr && value->isDeclaration() ? source_of<NamedDecl>(file_, *value) : nullptr;
    if (source != nullptr) check_use(*value, *source);
  }

 private:
  void check_use(const llvm::GlobalValue& value, const NamedDecl& source) {
    const auto is_use = [&](const Stmt& statement) { return names(statement, source); };
    const auto* function = dyn_cast<FunctionDecl>(&source);
    if (function != nullptr && is_kernel(*function)) {
      if (is_for_device(function_)) not_offered("dynamic parallelism", is_use);
      return;
    }
    const bool is_device = function != nullptr ? is_for_device(*function) : !space_of(cast<VarDecl>(source)).empty();
    // nvcc only warns of what a function for both sides calls, since the device may never take that path.
    if (is_device || is_of_library(source, value) || !is_only_for_device(function_)) return;
    const std::string name = "'" + source.getQualifiedNameAsString() + "'";
    report(file_.sema.getDiagnostics(), find_place(function_, is_use),
           function != nullptr ? name +
                                     " is a host function, and device code cannot call it; declare it __device__, or "
                                     "__host__ __device__"
                               : name +
                                     " is a host variable, and device code cannot use it; declare it __device__ or "
                                     "__constant__, or pass it as an argument");
  }

  void not_offered(StringRef feature, llvm::function_ref<bool(const Stmt&)> matches) {
    report(file_.sema.getDiagnostics(), find_place(function_, matches),
           feature + " is not offered on hip and omp; it needs -DBACKEND=cuda");
  }

  const File& file_;
  const FunctionDecl& function_;
  llvm::SmallPtrSet<const llvm::Value*, 16> seen_;
};

}  // namespace

void check_device_side(const File& file, llvm::Module& module) {
  llvm::StringMap<const FunctionDecl*> kernels;
  for (const Kernel& kernel : file.kernels) kernels[kernel.key] = kernel.definition;
  for (const llvm::Function& function : module) {
    const FunctionDecl* source = kernels.lookup(function.getFnAttribute(marks::kernel).getValueAsString());
    if (source == nullptr) source = source_of<FunctionDecl>(file, function);
    if (source == nullptr || function.isDeclaration()) continue;
    DeviceChecks checks(file, *source);
    for (const llvm::Instruction& step : llvm::instructions(function)) {
      for (const llvm::Value* operand : step.operand_values()) {
        if (isa<llvm::Constant>(operand)) checks.check(*operand);
      }
    }
  }
}

}  // namespace lockstep::detail::frontend
