// The clang pass plugin. Before any optimisation, it replaces each call of lockstep_compile_kernel (device/stub.hpp) by
// what it has made of that kernel. It optimises that itself, after clang has dealt with the rest.
#include <llvm/Passes/PassBuilder.h>
#if __has_include(<llvm/Plugins/PassPlugin.h>)
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

#include "finish/passes.hpp"
#include "kernel.hpp"
#include "wrapping.hpp"

namespace lockstep::detail::simd {
namespace {

struct CompileKernels : PassInfoMixin<CompileKernels> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module& module, ModuleAnalysisManager&) {
    Function* request = module.getFunction("lockstep_compile_kernel");
    if (request == nullptr) return PreservedAnalyses::all();
    SmallVector<CallInst*> calls;
    for (User* user : request->users()) calls.push_back(cast<CallInst>(user));
    Inliner inliner;
    for (CallInst* call : reverse(calls)) {
      auto* thread = cast<Function>(call->getArgOperand(0));
      const auto* body = cast<Function>(call->getArgOperand(1));
      const bool is_single = cast<ConstantInt>(call->getArgOperand(2))->isOne();
      const bool explains = cast<ConstantInt>(call->getArgOperand(3))->isOne();
      call->replaceAllUsesWith(compile_kernel(*thread, *body, is_single, inliner, explains ? &errs() : nullptr));
      call->eraseFromParent();
    }
    return PreservedAnalyses::none();
  }
};

struct FinishKernels : PassInfoMixin<FinishKernels> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Function& function, FunctionAnalysisManager& analyses) {
    if (!take_back(function)) return PreservedAnalyses::all();
    optimise(function, analyses);
    widen_masks(function);
    return PreservedAnalyses::none();
  }
};

}  // namespace
}  // namespace lockstep::detail::simd

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "lockstep", "1", [](llvm::PassBuilder& builder) {
            builder.registerPipelineStartEPCallback([](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
              passes.addPass(lockstep::detail::simd::CompileKernels());
              passes.addPass(lockstep::detail::simd::WrapSignedOverflow());
            });
            // Later releases pass one more argument.
            builder.registerOptimizerLastEPCallback([](llvm::ModulePassManager& passes, auto...) {
              passes.addPass(llvm::createModuleToFunctionPassAdaptor(lockstep::detail::simd::FinishKernels()));
            });
          }};
}
