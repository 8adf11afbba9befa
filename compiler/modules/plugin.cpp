// The pass plugin that joins the device's sides of files into a module, lists its symbols, and makes up a host's side
// for it. It writes files of its own, and leaves alone the empty file that clang is compiling.
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#if __has_include(<llvm/Plugins/PassPlugin.h>)
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

#include "compiler/passes/children.hpp"
#include "compiler/requests.hpp"

namespace lockstep::detail::modules {
namespace {

using requests::Symbol;

cl::list<std::string> part_files("lockstep-part");
cl::opt<std::string> folder("lockstep-folder");
cl::opt<bool> is_whole("lockstep-whole"), needs_first_values("lockstep-first-values");

constexpr StringLiteral thread_suffix = ".thread";

[[noreturn]] void refuse(const Twine& message) {
  errs() << "error: " << message << '\n';
  std::_Exit(1);
}

bool is_kernel(const GlobalValue& value) {
  return isa<Function>(value) && cast<Function>(value).hasFnAttribute(marks::kernel);
}

// The passes know these functions by name, and every file has the same ones.
bool is_of_headers(const GlobalValue& value) {
  return isa<Function>(value) && value.getName().starts_with("lockstep_") && !is_kernel(value);
}

std::unique_ptr<Module> read_part(const std::string& file, const Module& model) {
  const auto bytes = MemoryBuffer::getFile(file);
  if (!bytes) refuse("cannot read '" + file + "'");
  Expected<std::unique_ptr<Module>> part = parseBitcodeFile(**bytes, model.getContext());
  if (!part) refuse("this LLVM cannot read the image, so compile it again: " + toString(part.takeError()));
  const Triple built_for((*part)->getTargetTriple());
  if (built_for.getArch() != Triple(model.getTargetTriple()).getArch())
    refuse("the image is for " + built_for.getArchName() + " hosts, so compile it again on this one");
  return std::move(*part);
}

// A kernel's function always has external linkage, so only its name tells whether another file may have its like.
void allow_repeats(Module& part, const Module& joined) {
  for (Function& function : part) {
    if (function.isDeclaration()) continue;
    const StringRef name = function.getName();
    if (is_of_headers(function)) {
      function.setLinkage(GlobalValue::WeakODRLinkage);
    } else if (is_kernel(function) && joined.getFunction(name) != nullptr) {
      const StringRef kernel = name.drop_back(thread_suffix.size());
      if (kernel.starts_with("_ZL") || kernel.contains("_GLOBAL__N")) {
        const std::string own = (kernel + "." + Twine(joined.size())).str();
        if (Function* stub = part.getFunction(kernel)) stub->setName(own);
        function.setName(own + thread_suffix);
      } else if (StringRef(demangle(kernel)).starts_with("void ")) {
        // Only the name of a template's instance has a return type.
        function.setLinkage(GlobalValue::WeakODRLinkage);
      }
    }
  }
}

std::unique_ptr<Module> join_parts(const Module& model) {
  std::unique_ptr<Module> joined = read_part(part_files.front(), model);
  if (part_files.size() == 1) return joined;
  allow_repeats(*joined, model);
  for (const std::string& file : drop_begin(part_files)) {
    std::unique_ptr<Module> part = read_part(file, model);
    allow_repeats(*part, *joined);
    lower::link_into(*joined, std::move(part));
  }
  for (Function& function : *joined) {
    if (function.isDeclaration() || !is_of_headers(function)) continue;
    if (function.getName().starts_with(marks::ptx_library)) {
      function.setLinkage(GlobalValue::ExternalLinkage);
    } else {
      lower::internalise(function);
    }
  }
  return joined;
}

// Leaves what the kernels and the variables reach, all of which must be defined.
void close_module(Module& device) {
  SmallVector<GlobalValue*> variables;
  for (GlobalValue& value : device.global_values()) {
    if (value.isDeclaration()) {
      // An object may have been compiled for a program, and this becomes a shared library.
      value.setDSOLocal(!value.hasDefaultVisibility());
    } else if (const auto* variable = dyn_cast<GlobalVariable>(&value)) {
      if (variable->hasAttribute(marks::space)) variables.push_back(&value);
    } else if (!is_kernel(value) && !is_of_headers(value)) {
      lower::internalise(value);
    }
  }
  device.setModuleFlag(Module::Max, "PIE Level",
                       ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(device.getContext()), 0)));
  appendToCompilerUsed(device, variables);
  lower::remove_unused(device);
  for (const GlobalObject& object : device.global_objects()) {
    const auto* variable = dyn_cast<GlobalVariable>(&object);
    const bool is_own = variable != nullptr ? variable->hasAttribute(marks::device) && !variable->isThreadLocal()
                                            : cast<Function>(object).hasFnAttribute(marks::device);
    if (is_own && object.isDeclaration())
      refuse("device code uses '" + demangle(object.getName()) + "', which no part of the module defines");
  }
}

// ROCm cannot give a managed variable its first value once the program runs, so the runtime copies it from this one.
std::string keep_first_value(GlobalVariable& managed) {
  if (managed.getInitializer()->isNullValue()) return "";
  auto* copy = new GlobalVariable(*managed.getParent(), managed.getValueType(), false, GlobalValue::ExternalLinkage,
                                  managed.getInitializer(), managed.getName() + ".first");
  copy->addAttribute(marks::device);
  copy->addAttribute(marks::space, "__device__");
  return copy->getName().str();
}

std::vector<Symbol> list_symbols(Module& device) {
  std::vector<Symbol> symbols;
  for (Function& function : device) {
    if (!is_kernel(function)) continue;
    const StringRef name = function.getName().drop_back(thread_suffix.size());
    // The keys of different files may be the same.
    function.addFnAttr(marks::kernel, name);
    symbols.push_back({name.str(), "", 0, ""});
  }
  for (const auto& [symbol, kernel] : zip(symbols, lower::find_linked_kernels(device)))
    symbol = {symbol.name, "", kernel.argument_bytes, "", kernel.parameter_count, kernel.is_parent};
  for (GlobalVariable* variable : to_vector(make_pointer_range(device.globals()))) {
    const StringRef space = variable->getAttribute(marks::space).getValueAsString();
    if (space.empty() || variable->isDeclaration()) continue;
    // nvcc does not mangle the name of a static or a constant variable.
    if (variable->getName().starts_with("_ZL"))
      variable->setName(variable->getAttribute(marks::name).getValueAsString());
    symbols.push_back({variable->getName().str(), space.str(),
                       device.getDataLayout().getTypeAllocSize(variable->getValueType()),
                       needs_first_values && space == "__managed__" ? keep_first_value(*variable) : ""});
  }
  return symbols;
}

// Nothing calls these stubs or reads these variables. The runtime knows the device's by their addresses.
void make_host_side(Module& host, ArrayRef<Symbol> symbols) {
  IRBuilder<> builder(host.getContext());
  SmallVector<Constant*> addresses;
  for (const Symbol& symbol : symbols) {
    if (!symbol.space.empty()) {
      addresses.push_back(new GlobalVariable(host, builder.getInt8Ty(), false, GlobalValue::InternalLinkage,
                                             builder.getInt8(0), symbol.name));
      continue;
    }
    Function* stub =
        Function::Create(FunctionType::get(builder.getVoidTy(), false), Function::InternalLinkage, symbol.name, host);
    stub->addFnAttr(marks::stub, symbol.name);
    builder.SetInsertPoint(BasicBlock::Create(host.getContext(), "", stub));
    builder.CreateRetVoid();
    addresses.push_back(stub);
  }
  addresses.push_back(ConstantPointerNull::get(builder.getPtrTy()));
  auto* type = ArrayType::get(builder.getPtrTy(), addresses.size());
  cast<GlobalVariable>(host.getOrInsertGlobal(requests::symbol_addresses, type))
      ->setInitializer(ConstantArray::get(type, addresses));
}

void write(const char* name, function_ref<void(raw_ostream&)> fill) {
  Error error = writeToOutput(folder + "/" + name, [&](raw_ostream& out) {
    fill(out);
    return Error::success();
  });
  if (error) refuse(toString(std::move(error)));
}

struct MakeModule : PassInfoMixin<MakeModule> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module& model, ModuleAnalysisManager&) {
    const std::unique_ptr<Module> device = join_parts(model);
    if (is_whole) close_module(*device);
    const std::vector<Symbol> symbols = list_symbols(*device);
    Module host(device->getSourceFileName(), model.getContext());
    host.setTargetTriple(device->getTargetTriple());
    host.setDataLayout(device->getDataLayout());
    make_host_side(host, symbols);
    write("joined.bc", [&](raw_ostream& out) { WriteBitcodeToFile(*device, out); });
    write("host.bc", [&](raw_ostream& out) { WriteBitcodeToFile(host, out); });
    write("symbols", [&](raw_ostream& out) { out << requests::pack_symbols(symbols); });
    return PreservedAnalyses::all();
  }
};

void add_pass(PassBuilder& builder) {
  builder.registerPipelineStartEPCallback(
      [](ModulePassManager& passes, OptimizationLevel) { passes.addPass(MakeModule()); });
}

}  // namespace
}  // namespace lockstep::detail::modules

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "lockstep", "1", lockstep::detail::modules::add_pass};
}
