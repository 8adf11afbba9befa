// What --check needs beyond the instrumentation of clang's sanitizers.
#include "lower.hpp"

namespace lockstep::detail::lower {

void prepare_for_checker(Function& function) {
  // The checker knows a barrier, and tells a line, by the address of the call.
  for (CallBase* call : instructions_of<CallBase>(function)) call->addFnAttr(Attribute::NoMerge);
  // A GPU copies a float4 with one instruction, which faults unless the address suits the type.
  for (MemTransferInst* copy : instructions_of<MemTransferInst>(function)) {
    IRBuilder<> builder(copy);
    const auto check = [&](Value* address, MaybeAlign alignment) {
      if (alignment.valueOrOne() == 1 || isa<AllocaInst, Argument>(getUnderlyingObject(address))) return;
      check_alignment(builder, address, alignment.valueOrOne());
    };
    check(copy->getRawSource(), copy->getSourceAlign());
    check(copy->getRawDest(), copy->getDestAlign());
  }
}

}  // namespace lockstep::detail::lower
