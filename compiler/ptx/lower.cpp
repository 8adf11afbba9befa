#include "lower.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "table.hpp"

namespace lockstep::detail::ptx {
namespace {

constexpr StringLiteral refusal_prefix = "lockstep_refused ";

std::optional<std::string> place_label(const Context& context, const Statement& label) {
  BasicBlock* block = context.names.find_label(label.name);
  if (!block->empty()) return "the PTX label '" + label.name + "' is defined twice in one scope; put braces round it";
  Step(context, label, nullptr).end_block([&] { context.ir.CreateBr(block); });
  block->moveBefore(context.ir.GetInsertBlock());
  IRBuilder<>(block).CreateBr(context.ir.GetInsertBlock());
  return std::nullopt;
}

// Holds the plainest instructions to PTX's rule, by which a register has as many bits as the instruction's type.
void check_registers(Step& step, const Statement& instruction) {
  const auto require = [&](const Operand& operand, unsigned bits, bool may_be_wider = false) {
    const Type* type = step.register_type(operand.text == "!" ? operand.parts[0] : operand);
    const uint64_t found = type != nullptr ? type->getPrimitiveSizeInBits().getFixedValue() : bits;
    if (found < bits || (found > bits && !may_be_wider))
      step.fail("a register has " + Twine(found) + " bits, and should have " + Twine(bits));
  };
  if (instruction.guard) require(*instruction.guard, 1);
  const StringRef opcode = step.opcode();
  const unsigned bits = step.type().width();
  if (opcode == "ld" || opcode == "st") require(step.operand(opcode == "ld" ? 0 : 1), bits, true);
  constexpr StringLiteral plain[] = {"add", "sub", "mul", "mad", "fma", "div", "rem", "abs",  "neg",
                                     "min", "max", "and", "or",  "xor", "not", "mov", "selp", "setp"};
  if (!is_contained(plain, opcode)) return;
  for (const auto& [index, operand] : enumerate(instruction.operands)) {
    const bool is_outer = index == 0 || index == 3;
    const bool is_predicate = (opcode == "setp" && is_outer) || (opcode == "selp" && index == 3);
    require(operand, is_predicate ? 1 : is_outer && step.has("wide") ? 2 * bits : bits);
  }
}

std::optional<std::string> lower_instruction(const Context& context, const Statement& instruction) {
  const std::string subject = "the PTX instruction '" + instruction.spelling() + "'";
  const Entry* entry = find_entry(instruction);
  if (entry == nullptr) return subject + " is not offered; docs/ptx.md lists those that are";
  if (!operands_fit(*entry->form, instruction)) {
    return subject + " takes " + (entry->form->operands.empty() ? "no operands" : "the operands ") +
           entry->form->operands.str();
  }

  IRBuilder<>& ir = context.ir;
  Instruction* next = &*ir.GetInsertPoint();
  Step test(context, instruction, nullptr);
  // In an asm statement, the registers' types are those of C++.
  if (context.return_block != nullptr) check_registers(test, instruction);
  Value* guard = instruction.guard ? test.read(*instruction.guard, pred) : nullptr;
  if (guard != nullptr && !entry->is_pure) ir.SetInsertPoint(SplitBlockAndInsertIfThen(guard, next, false));
  Step step(context, instruction, entry->is_pure ? guard : nullptr);
  entry->form->lower(step);
  ir.SetInsertPoint(next);
  const std::string& failure = test.failure().empty() ? step.failure() : test.failure();
  return failure.empty() ? std::nullopt : std::optional("in " + subject + ", " + failure);
}

}  // namespace

std::optional<std::string> lower(const Context& context, const Statement& statement) {
  if (auto failure = context.names.pass(statement)) return failure;
  if (statement.kind == Statement::label) return place_label(context, statement);
  return statement.kind == Statement::instruction ? lower_instruction(context, statement) : std::nullopt;
}

bool is_counted_barrier(const Statement& statement) {
  return (statement.name == "bar" || statement.name == "barrier") &&
         statement.operands.size() == (is_contained(statement.modifiers, "red") ? 4 : 2);
}

// The message is the function's name, so no pass can merge two of them.
void refuse(IRBuilder<>& ir, StringRef place, StringRef reason) {
  std::string name = (refusal_prefix + place + ": error: " + reason).str();
  std::replace(name.begin(), name.end(), '\0', ' ');
  ir.CreateCall(ir.GetInsertBlock()->getModule()->getOrInsertFunction(name, ir.getVoidTy()))->setDoesNotThrow();
}

bool is_refusal(const Function& function) { return function.getName().starts_with(refusal_prefix); }

std::vector<std::string> remaining_refusals(const Module& module) {
  std::vector<std::string> messages;
  for (const Function& function : module) {
    StringRef name = function.getName();
    if (name.consume_front(refusal_prefix) && !function.use_empty()) messages.push_back(name.str());
  }
  return messages;
}

}  // namespace lockstep::detail::ptx
