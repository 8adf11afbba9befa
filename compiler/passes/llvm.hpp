// The parts of LLVM that nearly every pass uses.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <optional>
#include <string>
#include <vector>

namespace lockstep::detail {

using namespace llvm;

// A copy of the list, so that a pass may change the function as it goes.
template <class Kind = Instruction>
SmallVector<Kind*> instructions_of(Function& function) {
  SmallVector<Kind*> found;
  for (Instruction& instruction : instructions(function)) {
    if (auto* match = dyn_cast<Kind>(&instruction)) found.push_back(match);
  }
  return found;
}

inline void replace(Instruction& instruction, Value* value) {
  instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
}

inline const DataLayout& data_layout(const Function& function) { return function.getParent()->getDataLayout(); }

}  // namespace lockstep::detail
