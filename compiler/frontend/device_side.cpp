// The device's side, by clang's code generator for CUDA. That leaves out the host's functions, variables and
// exceptions.
#include <clang/AST/Mangle.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "assembly.hpp"
#include "child_launches.hpp"
#include "compiler/marks.hpp"
#include "expressions.hpp"
#include "side.hpp"

namespace lockstep::detail::frontend {
namespace {

// nvcc lets kernels call the constexpr and the compiler's own functions, and much of the C++ library's math. Here any
// inline function serves. The exception is the host's own version of a function that the device has too.
bool may_be_borrowed(const FunctionDecl& function) {
  const FunctionDecl* definition = function.getDefinition();
  if (definition == nullptr || definition->hasAttr<ConstructorAttr>() || definition->hasAttr<DestructorAttr>())
    return false;
  const auto* method = dyn_cast<CXXMethodDecl>(definition);
  if (method != nullptr && method->isVirtual() && method->isUserProvided()) return false;
  const bool has_device_version = definition->isExternC() && definition->getIdentifier() != nullptr &&
                                  llvm::is_contained({"fmin", "fminf", "fmax", "fmaxf"}, definition->getName());
  return !has_device_version && isDiscardableGVALinkage(function.getASTContext().GetGVALinkageForFunction(definition));
}

bool may_be_borrowed(const VarDecl& variable) {
  const VarDecl* definition = variable.getDefinition();
  const ASTContext& context = variable.getASTContext();
  return definition != nullptr && definition->getType().isConstQualified() && definition->hasConstantInitialization() &&
         isDiscardableGVALinkage(context.GetGVALinkageForVariable(definition));
}

bool is_built_in(StringRef variable) {
  return llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"}, variable);
}

void give_to_device(Decl& declaration) {
  declaration.addAttr(CUDADeviceAttr::CreateImplicit(declaration.getASTContext()));
}

bool has_device_methods(const CXXRecordDecl& record) {
  return llvm::any_of(record.methods(), [](const CXXMethodDecl* method) { return is_for_device(*method); });
}

// The file that defines a class's first virtual function holds its table. For the device's table, only the device's
// functions count.
void place_virtual_tables(const File& file) {
  ASTContext& context = file.sema.getASTContext();
  for (CXXRecordDecl* record : file.declarations.dynamic_classes) {
    if (const CXXMethodDecl* key = context.getCurrentKeyFunction(record)) context.setNonKeyFunction(key);
    const CXXMethodDecl* key = context.getCurrentKeyFunction(record);
    if (key != nullptr && key->isDefined()) file.generator.HandleVTable(record);
  }
}

// Without -rdc, nvcc takes `extern __device__ int x;` for a definition.
void define_here(llvm::GlobalVariable& variable, const VarDecl& source) {
  report(source,
         "'" + source.getName() +
             "' is not defined in this file, so it gets a variable of its own. To share one, "
             "compile each file with -dc",
         DiagnosticsEngine::Warning);
  variable.setInitializer(llvm::Constant::getNullValue(variable.getValueType()));
  variable.setConstant(false);
  variable.setLinkage(llvm::GlobalValue::InternalLinkage);
}

void mark_variables(const File& file, llvm::Module& module) {
  SmallVector<llvm::GlobalValue*> listed;
  for (const VarDecl* source : file.declarations.variables) {
    const StringRef space = space_of(*source);
    if (space.empty() || source->isStaticLocal()) continue;
    llvm::GlobalVariable* variable = module.getNamedGlobal(file.generator.GetMangledName(source));
    if (variable == nullptr || variable->hasAttribute(marks::name)) continue;
    variable->addAttribute(marks::name, source->getNameAsString());
    variable->addAttribute(marks::device);
    const bool is_dynamic = space == "__shared__" && source->getType()->isIncompleteArrayType();
    if (variable->isDeclaration() && !file.is_relocatable && !is_dynamic) define_here(*variable, *source);
    if (space == "__shared__") continue;
    variable->addAttribute(marks::space, space);
    if (!variable->isDeclaration()) listed.push_back(variable);
  }
  for (llvm::GlobalVariable& variable : module.globals()) {
    variable.setExternallyInitialized(false);
    if (!variable.isDeclaration()) variable.addAttribute(marks::device);
  }
  ASTContext& context = file.sema.getASTContext();
  const std::unique_ptr<MangleContext> mangler(context.createMangleContext());
  for (const CXXRecordDecl* record : file.declarations.dynamic_classes) {
    if (!has_device_methods(*record)) continue;
    std::string name;
    llvm::raw_string_ostream out(name);
    mangler->mangleCXXVTable(record, out);
    if (llvm::GlobalVariable* table = module.getNamedGlobal(name)) table->addAttribute(marks::device);
  }
  llvm::appendToCompilerUsed(module, listed);
}

bool is_of_ptx_library(const FunctionDecl& function) {
  const auto* label = function.getAttr<AsmLabelAttr>();
  return label != nullptr && label->getLabel().starts_with(marks::ptx_library);
}

// Without -rdc no other file needs them, so only those that kernels reach stay.
void mark_functions(const File& file, llvm::Module& module) {
  for (llvm::Function& function : module) {
    const auto* source = source_of<FunctionDecl>(file, function);
    const bool is_device = source != nullptr && has(*source, "__device__") && !is_library_function(*source) &&
                           !function.getName().starts_with("lockstep_");
    if (!function.isDeclaration() || is_device) function.addFnAttr(marks::device);
    if (source != nullptr && is_kernel(*source)) function.addFnAttr(marks::identifier, source->getNameAsString());
  }
  for (llvm::GlobalValue& value : module.global_values()) {
    const auto* function = dyn_cast<llvm::Function>(&value);
    const bool is_thread = function != nullptr && function->hasFnAttribute(marks::kernel);
    const bool is_code = !isa<llvm::GlobalVariable>(value) || value.getName().starts_with("_ZT");
    if (value.isDeclaration() || is_thread || !is_code || (file.is_relocatable && !value.isDiscardableIfUnused()))
      continue;
    // The PTX reader has yet to make its calls.
    const bool is_awaited = value.getName().starts_with(marks::ptx_library);
    value.setLinkage(is_awaited ? llvm::GlobalValue::ExternalLinkage : llvm::GlobalValue::InternalLinkage);
    if (auto* object = dyn_cast<llvm::GlobalObject>(&value)) object->setComdat(nullptr);
  }
}

}  // namespace

void generate_device_side(File& file) {
  ASTContext& context = file.sema.getASTContext();
  for (CXXRecordDecl* record : file.declarations.dynamic_classes) {
    if (has_device_methods(*record)) file.sema.MarkVirtualMembersReferenced(record->getLocation(), record);
  }
  const bool has_ptx = mark_ptx(file.sema, file.declarations);
  for (FunctionDecl* function : file.declarations.functions) {
    const bool is_own = is_for_device(*function);
    if (is_own || may_be_borrowed(*function)) give_to_device(*function);
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(function)) {
      for (const CXXCtorInitializer* member : constructor->inits()) define_constant_shifts(member->getInit(), context);
    }
    if (!is_own || !function->doesThisDeclarationHaveABody()) continue;
    // No other file's instance is the device's, and unoptimised code would look for one.
    if (function->getTemplateSpecializationKind() == TSK_ExplicitInstantiationDeclaration) {
      function->setTemplateSpecializationKind(TSK_ImplicitInstantiation);
    }
    define_constant_shifts(function->getBody(), context);
    if (context.getLangOpts().Sanitize.has(SanitizerKind::Alignment)) expose_alignments(function->getBody(), context);
  }
  for (VarDecl* variable : file.declarations.variables) {
    define_constant_shifts(variable->getInit(), context);
    if (space_of(*variable).empty() && !may_be_borrowed(*variable)) continue;
    give_to_device(*variable);
    variable->addAttr(NoDestroyAttr::CreateImplicit(context));
  }

  queue_child_launches(file);

  // The parser has read the file as C++, since clang's rules for calls between the sides are not nvcc's.
  auto& language = const_cast<LangOptions&>(context.getLangOpts());
  language.CUDA = language.CUDAIsDevice = language.GPUAllowDeviceInit = true;
  CodeGenerator& generator = file.generator;
  generator.Initialize(context);
  place_virtual_tables(file);
  file.replay();
  for (const Kernel& kernel : file.kernels) {
    // The kernel that copies for device code is made only where that code needs it.
    if (!is_of_children(kernel.definition, "copy_or_set")) generator.GetAddrOfGlobal(kernel.definition, false);
  }
  for (const FunctionDecl* function : file.declarations.functions) {
    if (has_ptx && is_of_ptx_library(*function)) generator.GetAddrOfGlobal(function, false);
  }
  for (VarDecl* variable : file.declarations.variables) {
    const StringRef space = space_of(*variable);
    const bool is_defined = variable->isThisDeclarationADefinition() != VarDecl::DeclarationOnly || variable->isUsed();
    if (!space.empty() && space != "__shared__" && !variable->isStaticLocal() && is_defined) {
      generator.GetAddrOfGlobal(variable, false);
    }
    // A debugger must know threadIdx and its kin before the runtime is loaded.
    if (variable->hasExternalStorage() && (space == "__shared__" || is_built_in(variable->getName()))) {
      generator.CompleteExternalDeclaration(variable);
    }
  }
  generator.HandleTranslationUnit(context);
  language.CUDA = language.CUDAIsDevice = false;
  llvm::Module* module = generator.GetModule();
  if (module == nullptr) return;

  // These would keep what only the host's headers ask for.
  for (const char* list : {"llvm.used", "llvm.compiler.used"}) {
    if (llvm::GlobalVariable* variable = module->getNamedGlobal(list)) variable->eraseFromParent();
  }
  module->setModuleInlineAsm("");
  for (llvm::GlobalVariable& variable : module->globals()) {
    if (is_built_in(variable.getName())) variable.eraseMetadata(llvm::LLVMContext::MD_dbg);
  }
  for (const Kernel& kernel : file.kernels) {
    llvm::Function* function = module->getFunction(generator.GetMangledName(kernel.definition));
    if (function != nullptr && !function->isDeclaration()) make_thread(kernel, *function);
  }
  mark_variables(file, *module);
  mark_functions(file, *module);
  prune(*module);
  check_device_side(file, *module);
}

}  // namespace lockstep::detail::frontend
