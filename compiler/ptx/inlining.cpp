// Inlines the functions whose PTX makes sense only within their callers.
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "assembly.hpp"

namespace lockstep::detail::ptx {
namespace {

bool reads_carry(const Statement& statement) { return is_contained({"addc", "subc", "madc"}, statement.name); }
bool writes_carry(const Statement& statement) { return is_contained(statement.modifiers, "cc"); }
bool always_writes_carry(const Statement& statement) { return writes_carry(statement) && !statement.guard; }

Function* callee_of(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  auto* callee =
      call != nullptr ? dyn_cast<Function>(call->getCalledOperand()->stripPointerCastsAndAliases()) : nullptr;
  return callee != nullptr && callee->getFunctionType() == call->getFunctionType() ? callee : nullptr;
}

void add_names(const Operand& operand, StringSet<>& names) {
  if (operand.kind == Operand::name) names.insert(operand.text);
  for (const Operand& part : operand.parts) add_names(part, names);
}

bool defines(const Statement& statement, StringRef name) {
  return (statement.kind != Statement::instruction && statement.name == name) ||
         any_of(statement.declarations, [&](const Declaration& declaration) { return declares(declaration, name); });
}

class OpenFunctions {
 public:
  OpenFunctions(Module& device, Target& target, Assemblies& assemblies)
      : device_(device), target_(target), assemblies_(assemblies) {
    for (Function& function : device) {
      for (const std::string& name : missing_names(assemblies.statements_in(function))) travelling_.insert(name);
    }
  }

  // From the leaves up. A function that is still under way is in a recursion, and is not inlined.
  void settle(Function& function) {
    if (function.isDeclaration() || !seen_.insert(&function).second) return;
    SmallVector<CallBase*> calls = instructions_of<CallBase>(function);
    for (const CallBase* call : calls) {
      if (Function* callee = callee_of(*call)) settle(*callee);
    }
    erase_if(calls, [&](const CallBase* call) { return !open_.contains(callee_of(*call)); });
    inline_calls(calls);
    bool takes_carry = false;
    for (unsigned depth = 0; depth < deepest_carry && inline_calls(carry_sources(function, takes_carry));) ++depth;

    const std::vector<const Statement*> statements = assemblies_.statements_in(function);
    const bool exits = any_of(statements, [](const Statement* statement) { return statement->name == "exit"; });
    if (takes_carry || exits || !missing_names(statements).empty() || offers_names(statements)) open_.insert(&function);
    if (any_of(make_pointee_range(statements), writes_carry) ||
        any_of(instructions(function), [&](const Instruction& step) { return carrying_.contains(callee_of(step)); })) {
      carrying_.insert(&function);
    }
  }

 private:
  // Of calls between a use of the carry and what sets it. A recursion would never end otherwise.
  static constexpr unsigned deepest_carry = 16;

  static bool inline_calls(ArrayRef<CallBase*> calls) {
    bool has_changed = false;
    for (CallBase* call : calls) {
      call->setCalledFunction(callee_of(*call));
      // Inlining would turn these into promises that know nothing of other threads.
      for (Argument& parameter : call->getCalledFunction()->args()) parameter.removeAttr(Attribute::NoAlias);
      InlineFunctionInfo info;
      has_changed |= InlineFunction(*call, info).isSuccess();
    }
    return has_changed;
  }

  std::vector<std::string> missing_names(ArrayRef<const Statement*> statements) const {
    StringSet<> used;
    for (const Statement* statement : statements) {
      for (const Operand& operand : statement->operands) add_names(operand, used);
      if (statement->guard) add_names(*statement->guard, used);
      if (statement->second_result) add_names(*statement->second_result, used);
    }
    std::vector<std::string> missing;
    for (const StringRef name : used.keys()) {
      const bool is_given = name == "_" || name == "WARP_SZ" || (name[0] == '%' && isDigit(name[1])) ||
                            special_register(target_, name) != nullptr || device_.getNamedGlobal(name) != nullptr;
      if (!is_given && none_of(statements, [&](const Statement* each) { return defines(*each, name); })) {
        missing.push_back(name.str());
      }
    }
    return missing;
  }

  // Whether a name that some function lacks is still in scope at the end.
  bool offers_names(ArrayRef<const Statement*> statements) const {
    unsigned closed = 0;
    for (const Statement* statement : reverse(statements)) {
      if (statement->kind == Statement::close_scope) ++closed;
      if (statement->kind == Statement::open_scope && closed > 0) --closed;
      if (closed == 0 && any_of(travelling_.keys(), [&](StringRef name) { return defines(*statement, name); })) {
        return true;
      }
    }
    return false;
  }

  // Walks back from each use of a carry that its own asm statement does not set, to the calls that may have set it.
  SmallVector<CallBase*> carry_sources(Function& function, bool& takes_carry) {
    SmallVector<Instruction*> waiting;
    for (CallInst* call : assemblies_.calls_in(function)) {
      const std::vector<Statement>& statements = assemblies_.of(*call)->statements;
      const auto use = find_if(statements, reads_carry);
      if (use != statements.end() && std::none_of(statements.begin(), use, always_writes_carry))
        waiting.push_back(call);
    }
    SmallVector<CallBase*> sources;
    SmallPtrSet<const Instruction*, 32> passed;
    const auto pass = [&](Instruction& step) {
      if (!passed.insert(&step).second) return;
      const Assembly* assembly = assemblies_.of(step);
      if (carrying_.contains(callee_of(step))) return sources.push_back(cast<CallBase>(&step));
      if (assembly == nullptr || none_of(assembly->statements, always_writes_carry)) waiting.push_back(&step);
    };
    while (!waiting.empty()) {
      Instruction* step = waiting.pop_back_val();
      if (Instruction* earlier = step->getPrevNode()) {
        pass(*earlier);
      } else {
        takes_carry |= step->getParent()->isEntryBlock();
        for (BasicBlock* block : predecessors(step->getParent())) pass(*block->getTerminator());
      }
    }
    return sources;
  }

  const Module& device_;
  Target& target_;
  Assemblies& assemblies_;
  StringSet<> travelling_;  // The names that a function uses and does not define.
  SmallPtrSet<const Function*, 16> seen_, open_, carrying_;
};

}  // namespace

void inline_open_functions(Module& device, Target& target, Assemblies& assemblies) {
  OpenFunctions open(device, target, assemblies);
  for (Function& function : device) open.settle(function);
}

}  // namespace lockstep::detail::ptx
