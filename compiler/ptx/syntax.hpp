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

// One name of a .reg, .shared or .local directive.
struct Declaration {
  std::string name;
  DataType type = b32;
  unsigned elements = 1;          // Of a vector.
  std::optional<uint64_t> range;  // `name<4>` declares name0 to name3.
  std::optional<Space> space;     // None for a register.
  uint64_t bytes = 0;             // In that space.
  Align alignment;
};

struct Statement {
  enum Kind { open_scope, close_scope, label, declaration, instruction };

  Kind kind = instruction;
  std::string name;                    // A label or an opcode.
  std::vector<std::string> modifiers;  // Without their dots.
  std::optional<Operand> guard;
  std::vector<Operand> operands;
  std::optional<Operand> second_result;  // The p of `d|p`.
  std::vector<Declaration> declarations;

  // The opcode with its modifiers.
  std::string spelling() const;
};

// Braces need not balance, since a scope may span several asm statements.
Expected<std::vector<Statement>> parse(StringRef text);

}  // namespace lockstep::detail::ptx
