// One instruction while it is lowered: its modifiers, and its operands as values.
#pragma once

#include "names.hpp"
#include "target.hpp"

namespace lockstep::detail::ptx {

// What surrounds an instruction.
struct Context {
  IRBuilder<>& ir;
  Target& target;
  Names& names;
  bool is_volatile;           // It stands in `asm volatile`.
  bool is_in_kernel;          // And not in a function that a kernel calls.
  bool has_counted_barriers;  // Somewhere in the file, a barrier has a count of threads.

  // Where `ret` leads. An asm statement has no such place.
  BasicBlock* return_block = nullptr;
};

// Operands count from 0, which is the result if there is one. Whatever is wrong with one is noted and gives zeros, so
// that a lowering need not check.
class Step : public Context {
 public:
  // With a `guard`, results keep their old values where it is false.
  Step(const Context& context, const Statement& statement, Value* guard)
      : Context(context), statement_(statement), guard_(guard) {}

  StringRef opcode() const { return statement_.name; }
  bool has(StringRef modifier) const { return is_contained(statement_.modifiers, modifier); }
  // The place in the list of the first that the instruction has, or the list's length.
  unsigned choice(std::initializer_list<StringRef> modifiers) const;
  ArrayRef<std::string> modifiers() const { return statement_.modifiers; }

  // The types among the modifiers, in their order. Most instructions read the last and write the first.
  DataType type(unsigned index = 0) const;
  DataType source_type() const;
  // The first space among the modifiers.
  Space space() const;

  size_t size() const { return statement_.operands.size(); }
  const Operand& operand(unsigned index) const { return statement_.operands[index]; }

  Value* read(const Operand& operand, DataType type);
  Value* read(unsigned index, DataType type) { return read(operand(index), type); }
  Value* operator[](unsigned index) { return read(index, source_type()); }
  Value* word(unsigned index) { return read(index, b32); }
  // The type of the register that the operand names, or null.
  Type* register_type(const Operand& operand);

  // A wider register gets the sign of a signed type().
  void write(const Operand& operand, Value* value);
  void write(Value* value) { write(operand(0), value); }
  // The p of `d|p`, if it is there.
  void write_second(Value* value);

  // The elements of a list in braces or of a vector register. Any other operand is a list of one.
  std::vector<Operand> elements(const Operand& whole);
  std::vector<Operand> elements(unsigned index) { return elements(operand(index)); }
  SmallVector<Value*> read_list(unsigned index, DataType type, size_t count);
  void write_list(unsigned index, ArrayRef<Value*> values);

  // A generic pointer, for an operand in brackets or a plain one.
  Value* pointer(unsigned index, Space space);

  Value* carry() { return ir.CreateLoad(ir.getInt1Ty(), names.carry()); }
  void set_carry(Value* value) { assign(*names.carry(), value); }

  Value* call(const Twine& name, ArrayRef<Value*> arguments = {}) { return call_library(ir, target, name, arguments); }

  // Ends the block with what `make` adds. The next instruction goes to a block that nothing leads to.
  void end_block(function_ref<void()> make);

  void fail(const Twine& reason);
  const std::string& failure() const { return failure_; }

 private:
  Value* read_name(const Operand& operand, DataType type);
  Value* read_real(const Operand& operand, DataType type);
  Value* read_operation(const Operand& operand, DataType type);
  Value* read_address(const Operand& operand, Space space);
  AllocaInst* find_variable(const Operand& operand);
  std::vector<Operand> exactly(unsigned index, size_t count);
  void assign(AllocaInst& variable, Value* value);

  const Statement& statement_;
  Value* guard_;
  std::string failure_;
};

}  // namespace lockstep::detail::ptx
