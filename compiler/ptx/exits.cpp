#include "exits.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

namespace lockstep::detail::ptx {
namespace {

constexpr StringLiteral exit_note = "lockstep.exit";

// A recursion would never end otherwise.
constexpr unsigned deepest_exit = 32, most_inlined_for_exits = 200000;

// The note, and each function that may reach it by calls.
SetVector<Function*> callers_of(Function& note) {
  SetVector<Function*> found;
  found.insert(&note);
  for (size_t i = 0; i < found.size(); ++i) {
    for (User* user : found[i]->users()) {
      if (auto* call = dyn_cast<CallInst>(user)) found.insert(call->getFunction());
    }
  }
  return found;
}

// False if calls are left.
bool inline_exits(Function& kernel, const SetVector<Function*>& exiting) {
  unsigned added = 0;
  for (unsigned depth = 0; depth < deepest_exit; ++depth) {
    SmallVector<CallInst*> calls = instructions_of<CallInst>(kernel);
    erase_if(calls, [&](const CallInst* call) { return !exiting.contains(call->getCalledFunction()); });
    if (calls.empty()) return true;
    // From the end, so that each split of a block moves only a few instructions.
    for (CallInst* call : reverse(calls)) {
      if (call->getCalledFunction() == exiting.front()) {
        IRBuilder<> ir(call);
        replace(*call->getNextNode(), ir.CreateRetVoid());
        call->eraseFromParent();
        continue;
      }
      added += call->getCalledFunction()->getInstructionCount();
      InlineFunctionInfo info;
      if (added > most_inlined_for_exits || !InlineFunction(*call, info).isSuccess()) return false;
    }
  }
  return false;
}

}  // namespace

void note_exit(IRBuilder<>& ir) {
  ir.CreateCall(ir.GetInsertBlock()->getModule()->getOrInsertFunction(exit_note, ir.getVoidTy()));
  ir.CreateUnreachable();
}

void lower_exits(Module& device, const Globals& globals, Faults& faults) {
  Function* note = device.getFunction(exit_note);
  if (note == nullptr) return;
  const SetVector<Function*> exiting = callers_of(*note);
  for (const auto& [name, global] : globals.all()) {
    auto* function = dyn_cast<Function>(global.value);
    if (!exiting.contains(function)) continue;
    const bool is_served = global.is_kernel() ? inline_exits(*function, exiting)
                                              : function->hasLocalLinkage() && !function->hasAddressTaken();
    if (is_served) continue;
    return faults.push_back({global.line(), "'" + name.str() +
                                                "' may reach 'exit' through a recursion, a pointer, another module or "
                                                "too many calls, and that is not offered"});
  }
}

}  // namespace lockstep::detail::ptx
