#include <llvm/Transforms/IPO/GlobalDCE.h>

#include "side.hpp"

namespace lockstep::detail::frontend {

void prune(llvm::Module& module) {
  if (llvm::GlobalVariable* annotations = module.getNamedGlobal("llvm.global.annotations")) {
    annotations->eraseFromParent();
  }
  llvm::ModuleAnalysisManager no_analyses;
  llvm::GlobalDCEPass().run(module, no_analyses);
  for (llvm::Function& function : module) {
    for (llvm::Instruction& step : llvm::make_early_inc_range(llvm::instructions(function))) {
      // A local variable with a qualifier, and a place in a source that the next run of clang does not read.
      const auto* note = dyn_cast<llvm::IntrinsicInst>(&step);
      step.setMetadata("srcloc", nullptr);
      if (note != nullptr && note->getIntrinsicID() == llvm::Intrinsic::var_annotation) step.eraseFromParent();
    }
  }
}

}  // namespace lockstep::detail::frontend
