// The asm statements of a device's module that the front end has marked as PTX.
#pragma once

#include <map>

#include "syntax.hpp"
#include "target.hpp"

namespace lockstep::detail::ptx {

// Replaces each by plain IR. See lower.hpp for what becomes of those that cannot be.
void read_inline_assembly(Module& device, Target& target);

struct Assembly {
  std::string place;  // file:line
  std::vector<Statement> statements;
  std::string error;  // If the text could not be parsed.
};

// Parses each text once.
class Assemblies {
 public:
  // Null for any instruction but such an asm statement.
  const Assembly* of(const Instruction& instruction);

  // In the order of the source.
  SmallVector<CallInst*> calls_in(Function& function);
  std::vector<const Statement*> statements_in(Function& function);

 private:
  std::map<const Value*, Assembly> known_;
};

// NVIDIA's compiler inlines before it reads PTX, so one function may use the carry or a register of another, or end the
// thread. This inlines just the calls that such uses need.
void inline_open_functions(Module& device, Target& target, Assemblies& assemblies);

}  // namespace lockstep::detail::ptx
