// What the reader needs of the machine that is to run the code.
#pragma once

#include "types.hpp"

namespace lockstep::detail::ptx {

enum class Scope { block, device, system };

// A variable in memory.
struct Symbol {
  Space space;
  Value* pointer;  // A generic one.
};

class Target {
 public:
  virtual ~Target() = default;

  // A function of the device's headers, or null. These supply special registers, warp operations, barriers, and the
  // arithmetic that CUDA's C++ has too. See backends/common/ptx.
  virtual Function* library_function(StringRef name) = 0;

  // An address within a space is an integer, unless a pointer of the program's was given for it.
  virtual Value* to_generic(IRBuilder<>& ir, Space space, Value* address) = 0;
  virtual Value* from_generic(IRBuilder<>& ir, Space space, Value* pointer) = 0;

  // The program's variable that has this name for the linker.
  virtual std::optional<Symbol> find_symbol(IRBuilder<>& ir, StringRef name) = 0;
  // Gives its name for find_symbol.
  virtual std::string add_shared_variable(StringRef name, uint64_t bytes, Align alignment) = 0;

  virtual SyncScope::ID fence_scope(Scope scope) = 0;

  // The last instruction is atomic for the whole system, and may order more than PTX asks. A target may make it
  // cheaper.
  virtual void weaken(IRBuilder<>& ir, Instruction& access, Scope scope, bool acquires) = 0;

  // The next instruction accesses memory there, and a GPU would fault unless the address is so aligned.
  virtual void note_access(IRBuilder<>& ir, Value* pointer, Align alignment) = 0;

  // Whether a product and a sum that name no rounding may become one operation.
  virtual bool contracts() = 0;
};

// The arguments' bits are fitted to the function's parameters.
Value* call_library(IRBuilder<>& ir, Target& target, const Twine& name, ArrayRef<Value*> arguments = {});

// The library's function for a special register, whose name begins with a percent sign. Null for any other name.
Function* special_register(Target& target, StringRef name);

}  // namespace lockstep::detail::ptx
