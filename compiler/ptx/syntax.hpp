// The statements of PTX text, before any name is looked up.
#pragma once

#include <llvm/Support/Error.h>

#include "types.hpp"

namespace lockstep::detail::ptx {

struct Operand {
  enum Kind { name, integer, real, list, address, operation };

  Kind kind = integer;
  std::string text;            // A name, which is `_` for a result that is dropped, or an operator.
  std::string selector;        // What follows a name's dot: `x` in %tid.x, or `b0` in a video instruction.
  uint64_t bits = 0;           // Of a number.
  bool is_single = false;      // A real number's bits are a float's, not a double's.
  std::vector<Operand> parts;  // A list's elements, what stands in an address's brackets, or an operator's operands.
};

// Who sees a variable or a function: this module, all, all unless another has one too, or another module defines it.
enum class Linkage { own, visible, weak, external };

// The address of a variable or a function, within an initial value.
struct Reference {
  uint64_t offset;  // Of its eight bytes.
  std::string name;
  int64_t addend = 0;
};

// One name of a directive such as .reg or .shared.
struct Declaration {
  std::string name;
  unsigned line = 0;
  DataType type = b32;
  unsigned elements = 1;          // Of a vector.
  std::optional<uint64_t> range;  // `name<4>` declares name0 to name3.
  std::optional<Space> space;     // None for a register.
  uint64_t bytes = 0;             // Zero for an array whose length is left open.
  Align alignment;
  bool is_array = false;
  bool is_managed = false;
  Linkage linkage = Linkage::own;
  std::string initial;  // The first bytes. The others are zeros.
  std::vector<Reference> references;
};

struct Signature {
  std::vector<Declaration> results, parameters;
};

struct Statement {
  // `targets` is a .branchtargets or a .calltargets, whose operands are the names.
  enum Kind { open_scope, close_scope, label, targets, prototype, declaration, instruction };

  Kind kind = instruction;
  unsigned line = 0;
  std::string name;                    // A label or an opcode.
  std::vector<std::string> modifiers;  // Without their dots.
  std::optional<Operand> guard;
  std::vector<Operand> operands;
  std::optional<Operand> second_result;  // The p of `d|p`.
  std::vector<Declaration> declarations;
  Signature signature;  // A prototype's.

  // The opcode with its modifiers.
  std::string spelling() const;
};

// An .entry or a .func.
struct Routine {
  std::string name;
  unsigned line = 0;
  bool is_kernel = false;
  Linkage linkage = Linkage::own;
  Signature signature;
  uint64_t thread_limit = 0, resident_blocks = 0;
  std::vector<Statement> body;  // With its braces. It is empty if the routine is only declared.
  std::string alias_of;
};

struct ModuleSyntax {
  std::vector<Declaration> variables;
  std::vector<Routine> routines;
};

// Something that is wrong with a module.
struct Fault {
  unsigned line;
  std::string message;
};
using Faults = std::vector<Fault>;

// It stops at the first fault.
ModuleSyntax parse_module(StringRef text, Faults& faults);

// Braces need not balance, since a scope may span several asm statements.
Expected<std::vector<Statement>> parse(StringRef text);

}  // namespace lockstep::detail::ptx
