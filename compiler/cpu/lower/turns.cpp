// Forward progress on fibers. A loop that waits may be spread over functions and files, so no loop is looked for: a
// thread tells the engine each time that it looks at what others may have written, and the engine decides when to
// switch.
#include <llvm/IR/InlineAsm.h>

#include "../prepare/passes.hpp"
#include "compiler/entry_points.hpp"
#include "lower.hpp"

namespace lockstep::detail::lower {
namespace {

// Empty assembly serves as a fence to the compiler.
bool is_fence(const Instruction& step) {
  const auto* call = dyn_cast<CallInst>(&step);
  return isa<FenceInst>(step) ||
         (call != nullptr && call->isInlineAsm() && call->mayWriteToMemory() &&
          StringRef(cast<InlineAsm>(call->getCalledOperand())->getConstraintString()).contains("~{memory}"));
}

Value* bits_seen(IRBuilder<>& builder, Instruction& step) {
  Value* seen = isa<AtomicCmpXchgInst>(step) ? builder.CreateExtractValue(&step, 0) : &step;
  Type* type = seen->getType();
  if (!type->isIntOrPtrTy() && !type->isFloatingPointTy()) return builder.getInt64(nothing_seen);
  Type* word = builder.getIntNTy(data_layout(*step.getFunction()).getTypeSizeInBits(type));
  return builder.CreateZExtOrTrunc(builder.CreateBitOrPointerCast(seen, word), builder.getInt64Ty());
}

}  // namespace

void add_turns(Function& function, const Options& options) {
  Module& module = *function.getParent();
  for (Instruction* step : instructions_of(function)) {
    IRBuilder<> builder(step);
    const auto poll = [&](Value* seen) {
      builder.CreateCall(module.getOrInsertFunction("lockstep_poll", builder.getVoidTy(), builder.getInt64Ty()), seen);
    };
    // A lock may be a counter that each failed attempt raises and lowers again. No thread should stop in between.
    auto* update = dyn_cast<AtomicRMWInst>(step);
    if (update != nullptr && !update->use_empty()) {
      LoadInst* word = builder.CreateAlignedLoad(update->getType(), update->getPointerOperand(), update->getAlign());
      word->setAtomic(AtomicOrdering::Monotonic);
      poll(options.checks ? builder.getInt64(nothing_seen) : bits_seen(builder, *word));
      if (options.checks) word->eraseFromParent();
    }
    // The checker gives the other turns itself.
    if (update != nullptr || (options.checks && !isa<CallInst>(step))) continue;
    // That keeps a warp's steps in turn, as programs that use volatile expect.
    if (simd::is_volatile_access(*step) && !function.hasFnAttribute(simd::ranked)) {
      builder.CreateCall(module.getOrInsertFunction("lockstep_take_turns", builder.getVoidTy()));
    }
    const bool looks = (step->isAtomic() || simd::is_volatile_access(*step)) && !step->use_empty();
    if (!looks && !is_fence(*step)) continue;
    builder.SetInsertPoint(step->getParent(), std::next(step->getIterator()));
    poll(looks ? bits_seen(builder, *step) : builder.getInt64(nothing_seen));
  }
}

}  // namespace lockstep::detail::lower
