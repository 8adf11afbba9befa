#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/Signals.h>

#include "passes.hpp"

namespace lockstep::detail::amdgpu {

CallInst* call_library(IRBuilderBase& builder, StringRef name, Type* result, ArrayRef<Value*> arguments) {
  const auto types = to_vector(map_range(arguments, [](const Value* argument) { return argument->getType(); }));
  Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction(name, FunctionType::get(result, types, false)), arguments);
}

void fail_at_run_time(IRBuilderBase& builder, Value* text) {
  call_library(builder, "lockstep_fail", builder.getVoidTy(), text)->setDoesNotReturn();
}

std::string place_of(const Instruction& step) {
  for (const DILocation* place = step.getDebugLoc(); place != nullptr; place = place->getInlinedAt()) {
    const StringRef file = place->getFilename();
    if (place->getLine() == 0 || file.contains("backends/common/") || file.contains("backends/hip/")) continue;
    return (file + ":" + Twine(place->getLine()) + ": ").str();
  }
  return "";
}

void refuse(const Twine& message) {
  errs() << message << '\n';
  // That removes the unfinished object. clang would take any gentler exit for a crash.
  sys::RunInterruptHandlers();
  std::_Exit(1);
}

}  // namespace lockstep::detail::amdgpu
