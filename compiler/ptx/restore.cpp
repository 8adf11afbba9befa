#include "restore.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace lockstep::detail::ptx {
namespace {

// nvcc writes most registers once. Without its first zero, such a register needs no search for the places of phis,
// which would take time in proportion to the function's length.
void drop_unread_zero(AllocaInst& variable, const DominatorTree& dominators) {
  SmallVector<StoreInst*> stores;
  for (User* user : variable.users()) {
    if (isa<LoadInst>(user)) continue;
    auto* store = dyn_cast<StoreInst>(user);
    if (store == nullptr || store->getValueOperand()->getType() != variable.getAllocatedType()) return;
    stores.push_back(store);
  }
  if (stores.size() != 2 || !is_contained(stores, variable.getNextNode())) return;
  if (stores[0] != variable.getNextNode()) std::swap(stores[0], stores[1]);
  const auto follows_write = [&](const User* user) {
    return isa<StoreInst>(user) || dominators.dominates(stores[1], cast<Instruction>(user));
  };
  if (all_of(variable.users(), follows_write)) stores[0]->eraseFromParent();
}

void promote_registers(Function& function) {
  FunctionAnalysisManager analyses;
  analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return DominatorTreeAnalysis(); });
  analyses.registerPass([] { return TargetIRAnalysis(); });
  analyses.registerPass([] { return AssumptionAnalysis(); });
  const DominatorTree& dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  for (AllocaInst* variable : instructions_of<AllocaInst>(function)) drop_unread_zero(*variable, dominators);
  SROAPass(SROAOptions::PreserveCFG).run(function, analyses);
}

// A shift by a constant leaves a choice that is already made.
void fold_choices(Function& function) {
  for (SelectInst* choice : instructions_of<SelectInst>(function)) {
    if (const auto* condition = dyn_cast<ConstantInt>(choice->getCondition()))
      replace(*choice, condition->isOne() ? choice->getTrueValue() : choice->getFalseValue());
  }
}

// nvcc writes `or` for a sum whose terms have no bit in common. Only in a sum can a stride be followed.
void restore_sums(Function& function, Target& target) {
  const Function* thread_index = target.library_function("register_tid");
  for (CallInst* call : instructions_of<CallInst>(function)) {
    if (call->getCalledOperand() == thread_index)
      call->setMetadata(LLVMContext::MD_range,
                        MDBuilder(call->getContext()).createRange(APInt(32, 0), APInt(32, 1024)));
  }
  for (BinaryOperator* step : instructions_of<BinaryOperator>(function)) {
    if (step->getOpcode() != Instruction::Or || step->getType()->getScalarSizeInBits() < 32) continue;
    Value *a = step->getOperand(0), *b = step->getOperand(1);
    if (haveNoCommonBitsSet(a, b, data_layout(function))) replace(*step, IRBuilder<>(step).CreateAdd(a, b));
  }
}

// Only in a choice can a clamped index be followed.
void restore_clamps(Function& function) {
  for (MinMaxIntrinsic* call : instructions_of<MinMaxIntrinsic>(function)) {
    IRBuilder<> ir(call);
    Value *a = call->getLHS(), *b = call->getRHS();
    replace(*call, ir.CreateSelect(ir.CreateICmp(call->getPredicate(), a, b), a, b));
  }
}

// In a loop that nvcc has unrolled, a counter or a pointer takes several steps a trip. This makes one step of them.
void join_steps(PHINode& phi, Use& next, const DominatorTree& dominators) {
  constexpr size_t most_steps = 32;
  const auto is_fixed = [&](const Value* value) {
    const auto* step = dyn_cast<Instruction>(value);
    return step == nullptr || dominators.properlyDominates(step->getParent(), phi.getParent());
  };
  SmallVector<Value*> steps;
  for (Value* value = next; value != &phi;) {
    auto* step = dyn_cast<Instruction>(value);
    const auto* element = dyn_cast<GetElementPtrInst>(value);
    const bool adds = element != nullptr ? !element->isInBounds() && element->getSourceElementType()->isIntegerTy(8)
                                         : step != nullptr && step->getOpcode() == Instruction::Add;
    if (!adds || steps.size() == most_steps) return;
    const unsigned side = element == nullptr && is_fixed(step->getOperand(0)) ? 0 : 1;
    if (!is_fixed(step->getOperand(side))) return;
    steps.push_back(step->getOperand(side));
    value = step->getOperand(1 - side);
  }
  if (steps.size() < 2) return;
  auto& last = *cast<Instruction>(next);
  IRBuilder<> ir(&last);
  Value* whole = steps.front();
  for (Value* step : drop_begin(steps)) whole = ir.CreateAdd(whole, step);
  last.setOperand(0, &phi);
  last.setOperand(1, whole);
}

void restore_steps(Function& function) {
  const DominatorTree dominators(function);
  for (PHINode* phi : instructions_of<PHINode>(function)) {
    for (Use& next : phi->incoming_values()) join_steps(*phi, next, dominators);
  }
}

}  // namespace

void restore_meaning(Function& function, Target& target) {
  EliminateUnreachableBlocks(function);
  promote_registers(function);
  fold_choices(function);
  restore_sums(function, target);
  restore_pointers(function, target);
  restore_clamps(function);
  restore_steps(function);
  skip_unseen_nans(function);
}

}  // namespace lockstep::detail::ptx
