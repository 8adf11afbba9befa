#include "target.hpp"

#include <llvm/IR/DebugInfoMetadata.h>

namespace lockstep::detail::ptx {

Value* call_library(IRBuilder<>& ir, Target& target, const Twine& name, ArrayRef<Value*> arguments) {
  Function* function = target.library_function(name.str());
  if (function == nullptr || function->arg_size() != arguments.size()) {
    report_fatal_error("lockstep: the backend's headers lack the PTX reader's function '" + name + "'", false);
  }
  SmallVector<Value*> fitted;
  for (const auto& [parameter, argument] : zip(function->args(), arguments)) {
    fitted.push_back(reinterpret(ir, argument, parameter.getType()));
  }
  CallInst* result = ir.CreateCall(function, fitted);
  // LLVM wants a place for each call that it may inline.
  if (DISubprogram* scope = result->getFunction()->getSubprogram(); scope != nullptr && !result->getDebugLoc()) {
    result->setDebugLoc(DILocation::get(ir.getContext(), 0, 0, scope));
  }
  return result;
}

Function* special_register(Target& target, StringRef name) {
  return name.consume_front("%") ? target.library_function(("register_" + name).str()) : nullptr;
}

}  // namespace lockstep::detail::ptx
