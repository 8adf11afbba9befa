#include "modules.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

namespace lockstep::detail::lower {

std::unique_ptr<Module> read_side(const std::string& file, LLVMContext& context, bool is_outline) {
  SMDiagnostic error;
  std::unique_ptr<Module> side =
      is_outline ? getLazyIRFileModule(file, error, context) : parseIRFile(file, error, context);
  if (side == nullptr) report_fatal_error("lockstep: cannot read '" + Twine(file) + "': " + error.getMessage(), false);
  return side;
}

void link_into(Module& module, std::unique_ptr<Module> other, bool only_what_is_needed) {
  // clang's handler crashes on the linker's messages. LLVM's own prints them, and ends the process after an error.
  LLVMContext& context = module.getContext();
  std::unique_ptr<DiagnosticHandler> handler = context.getDiagnosticHandler();
  context.setDiagnosticHandler(std::make_unique<DiagnosticHandler>());
  Linker::linkModules(module, std::move(other), only_what_is_needed ? Linker::LinkOnlyNeeded : Linker::None);
  context.setDiagnosticHandler(std::move(handler));
}

void remove_unused(Module& module) {
  ModuleAnalysisManager no_analyses;
  GlobalDCEPass().run(module, no_analyses);
}

void drop_kernels_without_stubs(const Module& host, Module& device) {
  StringSet<> keys;
  for (const Function& function : host) keys.insert(function.getFnAttribute(marks::stub).getValueAsString());
  for (Function& function : make_early_inc_range(device)) {
    const Attribute key = function.getFnAttribute(marks::kernel);
    if (key.isValid() && !keys.contains(key.getValueAsString())) function.eraseFromParent();
  }
}

SetVector<Function*> reachable_from(Function& function) {
  SetVector<Function*> found;
  found.insert(&function);
  for (size_t i = 0; i < found.size(); ++i) {
    for (const CallBase* call : instructions_of<CallBase>(*found[i])) {
      if (auto* callee = dyn_cast<Function>(call->getCalledOperand()->stripPointerCastsAndAliases()))
        found.insert(callee);
    }
  }
  return found;
}

void replace_in_functions(GlobalValue& variable, function_ref<bool(const Function&)> is_chosen,
                          function_ref<Value*(IRBuilder<>&)> find) {
  convertUsersOfConstantsToInstructions({&variable});
  MapVector<Function*, SetVector<Instruction*>> users;
  for (User* user : variable.users()) {
    auto* step = dyn_cast<Instruction>(user);
    if (step != nullptr && is_chosen(*step->getFunction())) users[step->getFunction()].insert(step);
  }
  for (const auto& [function, steps] : users) {
    BasicBlock& entry = function->getEntryBlock();
    IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
    builder.SetCurrentDebugLocation({});
    Value* address = find(builder);
    for (Instruction* step : steps) {
      const auto* intrinsic = dyn_cast<IntrinsicInst>(step);
      if (intrinsic != nullptr && intrinsic->getIntrinsicID() == Intrinsic::threadlocal_address) {
        replace(*step, address);
      } else {
        step->replaceUsesOfWith(&variable, address);
      }
    }
  }
}

Constant* private_constant(Module& module, Constant* value) {
  auto* global =
      new GlobalVariable(module, value->getType(), true, GlobalValue::PrivateLinkage, value, "lockstep.table");
  global->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  return global;
}

void relax(Instruction& step, SyncScope::ID scope) {
  constexpr AtomicOrdering relaxed = AtomicOrdering::Monotonic;
  if (auto* fence = dyn_cast<FenceInst>(&step)) fence->setSyncScopeID(scope);
  if (auto* load = dyn_cast<LoadInst>(&step)) load->setAtomic(relaxed, scope);
  if (auto* store = dyn_cast<StoreInst>(&step)) store->setAtomic(relaxed, scope);
  if (auto* update = dyn_cast<AtomicRMWInst>(&step)) {
    update->setSyncScopeID(scope);
    update->setOrdering(relaxed);
  }
  if (auto* swap = dyn_cast<AtomicCmpXchgInst>(&step)) {
    swap->setSyncScopeID(scope);
    swap->setSuccessOrdering(relaxed);
    swap->setFailureOrdering(relaxed);
  }
}

}  // namespace lockstep::detail::lower
