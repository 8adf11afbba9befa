// The registers, variables and labels of one function, in their scopes.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <deque>

#include "syntax.hpp"
#include "target.hpp"

namespace lockstep::detail::ptx {

// Each element of a register is a variable, which LLVM's passes later make a value.
using Register = SmallVector<AllocaInst*, 1>;

// Whether the declaration gives a register that name.
bool declares(const Declaration& declaration, StringRef name);

class Names {
 public:
  // Takes all of the function's statements, since a branch may come before its label.
  Names(Function& function, Target& target, ArrayRef<const Statement*> statements);

  // To be called for each of those in turn, before it is lowered.
  void pass(const Statement& statement);

  // Gives an operand of an asm statement its name, until the next call for that name.
  void bind(StringRef name, AllocaInst* variable) { operands_[name] = {variable}; }
  void unbind_all() { operands_.clear(); }

  // Empty, or null, if there is none.
  Register find_register(StringRef name);
  std::optional<Symbol> find_symbol(IRBuilder<>& ir, StringRef name);
  BasicBlock* find_label(StringRef name) const;

  AllocaInst* carry();

  // It begins as zero.
  AllocaInst* make_variable(Type* type);

 private:
  struct Declared {
    const Declaration* declaration;
    StringMap<Register> registers;  // A range's are made when they are first used.
    AllocaInst* local = nullptr;
    std::string shared = {};
  };
  struct Braces {
    Braces* outer = nullptr;
    StringMap<BasicBlock*> labels;
    std::vector<Declared> declared;
  };

  Declared* find_declared(StringRef name);

  Function& function_;
  Target& target_;
  std::deque<Braces> scopes_;  // In the order in which they open.
  Braces* current_;
  size_t opened_ = 0;
  StringMap<Register> operands_;
  AllocaInst* carry_ = nullptr;
};

}  // namespace lockstep::detail::ptx
