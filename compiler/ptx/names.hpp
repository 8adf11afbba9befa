// The registers, variables and labels of one function, in their scopes.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <deque>

#include "globals.hpp"
#include "target.hpp"

namespace lockstep::detail::ptx {

// Each element of a register is a variable, which LLVM's passes later make a value.
using Register = SmallVector<AllocaInst*, 1>;

// Whether the declaration gives a register that name.
bool declares(const Declaration& declaration, StringRef name);

class Names {
 public:
  // Takes all of the function's statements, since a branch may come before its label. Only a module has `globals`.
  Names(Function& function, Target& target, ArrayRef<const Statement*> statements, Globals* globals = nullptr);

  // To be called for each of those in turn, before it is lowered. These give the reason if they fail.
  std::optional<std::string> pass(const Statement& statement);
  // With `memory`, the variable lies there.
  std::optional<std::string> declare(const Declaration& declaration, Value* memory = nullptr);

  // Gives an operand of an asm statement its name, until the next call for that name.
  void bind(StringRef name, AllocaInst* variable) { operands_[name] = {variable}; }
  void unbind_all() { operands_.clear(); }

  // Empty, or null, if there is none.
  const Declaration* find_declaration(StringRef name);
  Register find_register(StringRef name);
  std::optional<Symbol> find_symbol(IRBuilder<>& ir, StringRef name);
  const Global* find_global(StringRef name);
  BasicBlock* find_label(StringRef name) const;
  // A list of targets, or a prototype.
  const Statement* find_description(StringRef name) const;

  AllocaInst* carry();

  // It begins as zero.
  AllocaInst* make_variable(Type* type);

 private:
  struct Declared {
    const Declaration* declaration = nullptr;
    Value* memory = nullptr;
    StringMap<Register> registers = {};  // A range's are made when they are first used.
    std::string shared = {};
  };
  struct Braces {
    Braces* outer = nullptr;
    StringMap<BasicBlock*> labels;
    StringMap<const Statement*> descriptions;
    StringMap<Declared> declared, ranges;
  };

  Declared* find_declared(StringRef name);
  IRBuilder<> at_start() const;
  Value* address_of(Value* variable);

  Function& function_;
  Target& target_;
  Globals* globals_;
  std::deque<Braces> scopes_;  // In the order in which they open.
  Braces* current_;
  size_t opened_ = 0;
  StringMap<Register> operands_;
  DenseMap<Value*, Value*> shared_addresses_;
  AllocaInst* carry_ = nullptr;
};

}  // namespace lockstep::detail::ptx
