// Code may copy a built-in variable or take its address, so each function gets its own, which the optimiser dissolves.
#include <llvm/Transforms/Utils/Cloning.h>

#include "passes.hpp"

namespace lockstep::detail::amdgpu {
namespace {

bool outlives_function(const Value* address) {
  return any_of(address->users(), [&](const User* user) {
    const auto* store = dyn_cast<StoreInst>(user);
    const auto* intrinsic = dyn_cast<IntrinsicInst>(user);
    const bool passes_on = isa<GetElementPtrInst, SelectInst>(user) ||
                           (intrinsic != nullptr && intrinsic->getIntrinsicID() == Intrinsic::threadlocal_address);
    return isa<ReturnInst, PHINode>(user) || (store != nullptr && store->getValueOperand() == address) ||
           (passes_on && outlives_function(user));
  });
}

// A function that returns a reference to the variable must not return one to its own copy.
void inline_lenders(GlobalVariable& variable) {
  constexpr unsigned deepest = 16;
  for (unsigned round = 0; round < deepest; ++round) {
    SetVector<Function*> lenders;
    for (User* user : variable.users()) {
      auto* step = dyn_cast<Instruction>(user);
      if (step != nullptr && !step->getFunction()->use_empty() && outlives_function(step))
        lenders.insert(step->getFunction());
    }
    if (lenders.empty()) return;
    for (Function* lender : lenders) {
      for (User* user : to_vector(lender->users())) {
        auto* call = dyn_cast<CallBase>(user);
        InlineFunctionInfo info;
        if (call != nullptr && call->getCalledFunction() == lender && call->getFunction() != lender)
          InlineFunction(*call, info);
      }
    }
  }
}

void bind(Module& device, StringRef name, StringRef query) {
  GlobalVariable* variable = device.getNamedGlobal(name);
  if (variable == nullptr) return;
  inline_lenders(*variable);
  lower::replace_in_device_code(*variable, [&](IRBuilder<>& builder) {
    AllocaInst* copy = builder.CreateAlloca(ArrayType::get(builder.getInt32Ty(), 3));
    for (unsigned axis = 0; axis < 3; ++axis) {
      builder.CreateStore(call_library(builder, query, builder.getInt32Ty(), builder.getInt32(axis)),
                          builder.CreateConstInBoundsGEP1_32(builder.getInt32Ty(), copy, axis));
    }
    return copy;
  });
}

}  // namespace

void bind_builtins(Module& device) {
  bind(device, "threadIdx", "lockstep_thread_index");
  bind(device, "blockIdx", "lockstep_block_index");
  bind(device, "blockDim", "lockstep_block_size");
  bind(device, "gridDim", "lockstep_grid_size");
}

}  // namespace lockstep::detail::amdgpu
