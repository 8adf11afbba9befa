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
    if (value == nullptr) return;
    if (value->getName() == "cudaDeviceSynchronize") {
      return refuse_runtime_call(*value,
                                 "since CUDA 12, a kernel cannot wait for its children. Launch the work that needs "
                                 "their results in cudaStreamTailLaunch");
    }
    const auto* source = value->isDeclaration() ? source_of<NamedDecl>(file_, *value) : nullptr;
    if (source != nullptr) check_use(*value, *source);
  }

  // Every launch has become a request by now.
  void check_call(const llvm::CallBase& call) {
    const llvm::Function* callee = call.getCalledFunction();
    if (!file_.is_relocatable || callee == nullptr || !callee->hasFnAttribute(marks::identifier)) return;
    const auto& kernel = *source_of<FunctionDecl>(file_, *callee);
    refuse([&](const Stmt& statement) { return names(statement, kernel); },
           "'" + kernel.getNameAsString() + "' is a kernel; launch it with <<<grid, block>>>, in a function's body");
  }

 private:
  void check_use(const llvm::GlobalValue& value, const NamedDecl& source) {
    const auto is_use = [&](const Stmt& statement) { return names(statement, source); };
    const auto* function = dyn_cast<FunctionDecl>(&source);
    if (function != nullptr && is_kernel(*function)) {
      if (is_for_device(function_) && !file_.is_relocatable)
        refuse(is_use, "device code can launch a kernel, or take its address, only if it is compiled with -rdc=true");
      return;
    }
    const bool is_device = function != nullptr ? is_for_device(*function) : !space_of(cast<VarDecl>(source)).empty();
    if (function != nullptr && !is_device && function->isExternC() && value.getName().ltrim('_').starts_with("cuda")) {
      return refuse_runtime_call(value, file_.is_relocatable
                                            ? "docs/child-launches.md lists the calls that kernels have"
                                            : "with -rdc=true, kernels have those that docs/child-launches.md lists");
    }
    // nvcc only warns of what a function for both sides calls, since the device may never take that path.
    if (is_device || is_of_library(source, value) || !is_only_for_device(function_)) return;
    const std::string name = "'" + source.getQualifiedNameAsString() + "'";
    refuse(is_use, function != nullptr
                       ? name +
                             " is a host function, and device code cannot call it; declare it __device__, or "
                             "__host__ __device__"
                       : name +
                             " is a host variable, and device code cannot use it; declare it __device__ or "
                             "__constant__, or pass it as an argument");
  }

  void refuse_runtime_call(const llvm::GlobalValue& callee, StringRef advice) {
    if (!is_only_for_device(function_)) return;
    const auto is_use = [&](const Stmt& statement) {
      const auto* reference = dyn_cast<DeclRefExpr>(&statement);
      return reference != nullptr && reference->getDecl()->getNameAsString() == callee.getName();
    };
    refuse(is_use, "device code cannot call '" + callee.getName() + "'; " + advice);
  }

  void refuse(llvm::function_ref<bool(const Stmt&)> matches, const llvm::Twine& message) {
    report(file_.sema.getDiagnostics(), find_place(function_, matches), message);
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
      if (const auto* call = dyn_cast<llvm::CallBase>(&step)) checks.check_call(*call);
      for (const llvm::Value* operand : step.operand_values()) {
        if (isa<llvm::Constant>(operand)) checks.check(*operand);
      }
    }
  }
}

}  // namespace lockstep::detail::frontend
