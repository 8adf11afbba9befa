// Gives scalar code what -fwrapv would, where lockstep-cc asks for it. Vectorised kernels must have been made before:
// that an index does not wrap is how they know that a warp's addresses are adjacent.
#pragma once

#include <llvm/IR/Operator.h>
#include <llvm/IR/PassManager.h>

#include "llvm.hpp"

namespace lockstep::detail::simd {

struct WrapSignedOverflow : PassInfoMixin<WrapSignedOverflow> {
  static PreservedAnalyses run(Module& module, ModuleAnalysisManager&) {
    bool changed = false;
    for (Function& function : module) {
      // Those that are not optimised include the kernels that have been set aside.
      if (!function.hasFnAttribute("lockstep-wraps") || function.hasOptNone()) continue;
      for (Instruction& step : instructions(function)) {
        if (isa<OverflowingBinaryOperator>(step)) step.setHasNoSignedWrap(false);
      }
      changed = true;
    }
    return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

}  // namespace lockstep::detail::simd
