// The clang plugin that compiles one side of a .cu file to IR. Its arguments are "host" or "device", the file of
// repairs, "default-device" for NVRTC's option, "relocatable" for -rdc, "paired" if the other side is compiled too, and
// "own=FOLDER" for each folder of Lockstep's headers.
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <llvm/Bitcode/BitcodeWriter.h>

#include <fstream>

#include "compiler/marks.hpp"
#include "leniency.hpp"
#include "runtime_source.hpp"
#include "side.hpp"
#include "target_pragma.hpp"
#include "warnings.hpp"

namespace lockstep::detail::frontend {
namespace {

struct Request {
  bool is_device = false;
  bool is_relocatable = false;
  std::string repairs_file;
  bool defaults_to_device = false;
  bool is_paired = false;
  OwnHeaders own_headers{};
};

// Sets up clang's code generator as clang would.
class Generation final : public EmitLLVMOnlyAction {
 public:
  Generation(CompilerInstance& compiler, StringRef file) {
    setCompilerInstance(&compiler);
    owner_ = CreateASTConsumer(compiler, file);
  }

 private:
  std::unique_ptr<ASTConsumer> owner_;
};

// Lockstep's headers give the `error` attribute to what they only declare. clang would report a call when it makes
// machine code, but by then it has no source to point at, and says nothing.
void report_calls_not_offered(const File& file, const llvm::Module& module) {
  for (const llvm::Function& function : module) {
    const StringRef message = function.getFnAttribute("dontcall-error").getValueAsString();
    if (!message.contains(" is not offered on ") || function.use_empty()) continue;
    const auto* call = dyn_cast<llvm::Instruction>(function.user_back());
    const auto* caller = call != nullptr ? source_of<FunctionDecl>(file, *call->getFunction()) : nullptr;
    report(file.sema.getDiagnostics(), caller != nullptr ? caller->getLocation() : SourceLocation(), message);
  }
}

// A later declaration may give a function another side. So the generator hears of nothing until the file has ended.
class WholeFile final : public ASTConsumer {
 public:
  WholeFile(CompilerInstance& compiler, StringRef file, Request request, const dialect::Repairs& repairs)
      : compiler_(compiler),
        request_(std::move(request)),
        tokens_(compiler.getPreprocessor(), repairs),
        targets_(compiler.getPreprocessor()),
        generation_(compiler, file),
        generator_(*generation_.getCodeGenerator()) {
    note_repairs(compiler.getDiagnostics(), tokens_, repairs, request_.repairs_file);
    relax_errors(compiler.getDiagnostics());
    hide_macros(compiler.getPreprocessor(), request_.own_headers);
    if (request_.is_paired) keep_own_warnings(compiler, request_.is_device, request_.own_headers);
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    later(&ASTConsumer::HandleTopLevelDecl, group);
    return true;
  }
  void HandleInlineFunctionDefinition(FunctionDecl* function) override {
    later(&ASTConsumer::HandleInlineFunctionDefinition, function);
  }
  void HandleTagDeclDefinition(TagDecl* tag) override { later(&ASTConsumer::HandleTagDeclDefinition, tag); }
  void HandleTagDeclRequiredDefinition(const TagDecl* tag) override {
    later(&ASTConsumer::HandleTagDeclRequiredDefinition, tag);
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl* variable) override {
    later(&ASTConsumer::HandleCXXStaticMemberVarInstantiation, variable);
  }
  void HandleVTable(CXXRecordDecl* record) override {
    if (!request_.is_device) later(&ASTConsumer::HandleVTable, record);
  }

  void HandleTranslationUnit(ASTContext& context) override {
    const DiagnosticsEngine& diagnostics = compiler_.getDiagnostics();
    if (diagnostics.hasErrorOccurred()) return;
    const auto replay = [&] {
      // The generator may make the parser's analysis find more.
      for (size_t i = 0; i < calls_.size(); ++i) calls_[i]();  // NOLINT(modernize-loop-convert)
    };
    File file{compiler_.getSema(),     generator_, Declarations(*context.getTranslationUnitDecl()), {},
              request_.is_relocatable, replay};
    if (request_.defaults_to_device) give_unqualified_to_device(file.declarations);
    settle_qualifiers(file.declarations);
    if (diagnostics.hasErrorOccurred()) return;
    if (!request_.is_device) {
      targets_.apply(file.declarations);
      warn_of_narrowed_lanes(file);
    }
    file.kernels = prepare_kernels(context, file.declarations, tokens_);
    request_.is_device ? generate_device_side(file) : generate_host_side(file);
    if (!diagnostics.hasErrorOccurred()) report_calls_not_offered(file, *generator_.GetModule());
    if (diagnostics.hasErrorOccurred()) return;
    const std::string names = lower_names(file);
    if (diagnostics.hasErrorOccurred()) return;
    if (!names.empty()) std::ofstream(compiler_.getFrontendOpts().OutputFile + marks::lowered_names_suffix) << names;
    if (const auto out = compiler_.createDefaultOutputFile()) llvm::WriteBitcodeToFile(*generator_.GetModule(), *out);
  }

 private:
  template <class Method, class Argument>
  void later(Method method, Argument argument) {
    calls_.emplace_back([this, method, argument] { (generator_.*method)(argument); });
  }

  CompilerInstance& compiler_;
  Request request_;
  TokenStream tokens_;
  TargetPragmas targets_;
  Generation generation_;
  CodeGenerator& generator_;
  std::deque<std::function<void()>> calls_;
};

class CompileSide final : public PluginASTAction {
 public:
  ActionType getActionType() override { return ReplaceAction; }

  bool ParseArgs(const CompilerInstance&, const std::vector<std::string>& arguments) override {
    if (arguments.size() < 2) return false;
    const auto has_word = [&](const char* word) { return llvm::is_contained(arguments, word); };
    request_ = {arguments[0] == "device", has_word("relocatable"), arguments[1], has_word("default-device"),
                has_word("paired")};
    for (StringRef argument : arguments) {
      if (argument.consume_front("own=")) request_.own_headers.folders.push_back(argument.str());
    }
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef file) override {
    const dialect::Repairs repairs = read_repairs(request_.repairs_file);
    if (repairs.count({dialect::Repair::late_templates, 0}) != 0) compiler.getLangOpts().DelayedTemplateParsing = true;
    return std::make_unique<WholeFile>(compiler, file, request_, repairs);
  }

 private:
  Request request_;
};

const FrontendPluginRegistry::Add<CompileSide> registration("lockstep", "compiles one side of a CUDA file");

}  // namespace
}  // namespace lockstep::detail::frontend
