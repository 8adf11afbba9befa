// The pass plugin that makes a device's side of a file of PTX. clang is compiling an empty file, and only lends its
// LLVM.
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#if __has_include(<llvm/Plugins/PassPlugin.h>)
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

#include "compiler/passes/modules.hpp"

namespace lockstep::detail::lower {
namespace {

// The second holds the reader's library, and gets the result.
cl::opt<std::string> ptx_file("lockstep-ptx"), device_file("lockstep-device");
cl::opt<bool> is_for_amd("lockstep-amd"), checks("lockstep-check"), is_relocatable("lockstep-relocatable"),
    contracts("lockstep-contract");

Error read_file(LLVMContext& context) {
  const auto text = MemoryBuffer::getFile(ptx_file);
  if (!text) return createFileError(ptx_file, text.getError());
  Options options;
  options.checks = checks;
  options.is_relocatable = is_relocatable;
  options.contracts = contracts;
  if (is_for_amd) options.sync_scope = amd_sync_scope;
  const std::unique_ptr<Module> device = read_side(device_file, context);
  device->setSourceFileName(sys::path::filename(ptx_file));
  // clang would take any gentler exit for a crash.
  if (!read_ptx_module((*text)->getBuffer(), *device, options, errs())) std::_Exit(1);
  if (verifyModule(*device, &errs())) return createStringError(inconvertibleErrorCode(), "the PTX gave invalid code");
  return writeToOutput(device_file,
                       [&](raw_ostream& out) { return WriteBitcodeToFile(*device, out), Error::success(); });
}

struct ReadPtx : PassInfoMixin<ReadPtx> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module& empty, ModuleAnalysisManager&) {
    if (Error error = read_file(empty.getContext())) empty.getContext().emitError(toString(std::move(error)));
    return PreservedAnalyses::all();
  }
};

}  // namespace
}  // namespace lockstep::detail::lower

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "lockstep", "1", [](llvm::PassBuilder& builder) {
            builder.registerPipelineStartEPCallback(
                [](llvm::ModulePassManager& passes, auto...) { passes.addPass(lockstep::detail::lower::ReadPtx()); });
          }};
}
