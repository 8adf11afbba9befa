// Calls of a module's functions, by name and through a register.
#include "../signatures.hpp"
#include "../table.hpp"

namespace lockstep::detail::ptx {
namespace {

const Signature* signature_named(Step& s, StringRef name) {
  const Global* global = s.names.find_global(name);
  return global != nullptr && global->routine != nullptr && !global->is_kernel() ? &global->routine->signature
                                                                                 : nullptr;
}

// It comes from a prototype, or from the first function of a list or of a table.
const Signature* described_signature(Step& s, StringRef name) {
  if (const Statement* description = s.names.find_description(name)) {
    return description->kind == Statement::prototype ? &description->signature
                                                     : signature_named(s, description->operands.front().text);
  }
  const Global* global = s.names.find_global(name);
  const Declaration* table = global != nullptr ? global->variable : s.names.find_declaration(name);
  return table != nullptr && !table->references.empty() ? signature_named(s, table->references.front().name) : nullptr;
}

// The .param variable that an argument or a result names, or null.
Value* memory_for(Step& s, const Operand& operand, const Declaration& formal) {
  const Declaration* given = operand.kind == Operand::name ? s.names.find_declaration(operand.text) : nullptr;
  const bool is_in_memory = given != nullptr && given->space == Space::parameter;
  if (!is_in_memory && !travels_by_value(formal)) s.fail("'" + formal.name + "' needs a .param variable");
  if (!is_in_memory) return nullptr;
  if (formal.bytes != 0 && given->bytes != formal.bytes)
    s.fail("'" + given->name + "' has " + Twine(given->bytes) + " bytes, and should have " + Twine(formal.bytes));
  const std::optional<Symbol> symbol = s.names.find_symbol(s.ir, operand.text);
  return symbol ? symbol->pointer : nullptr;
}

Value* argument_for(Step& s, const Operand& operand, const Declaration& formal) {
  Type* type = travelling_type(formal, s.ir.getContext());
  Value* memory = memory_for(s, operand, formal);
  if (!travels_by_value(formal)) return memory != nullptr ? memory : Constant::getNullValue(type);
  return reinterpret(s.ir, memory != nullptr ? load_parameter(s.ir, formal, memory) : s.read(operand, formal.type),
                     type);
}

void call_function(Step& s) {
  const bool is_indirect = s.size() == 4;
  const Signature* signature =
      is_indirect ? described_signature(s, s.operand(3).text) : signature_named(s, s.operand(1).text);
  if (signature == nullptr) {
    return s.fail(is_indirect ? "'" + s.operand(3).text + "' is no prototype, and no list or table of functions"
                              : "there is no function '" + s.operand(1).text + "'");
  }
  const std::vector<Operand>&results = s.operand(0).parts, &given = s.operand(2).parts;
  if (results.size() != signature->results.size() || given.size() != signature->parameters.size()) {
    return s.fail("the function has " + Twine(signature->results.size()) + " results and " +
                  Twine(signature->parameters.size()) + " parameters");
  }
  SmallVector<Value*> arguments;
  for (const auto& [operand, formal] : zip(results, signature->results)) {
    if (!travels_by_value(formal)) arguments.push_back(argument_for(s, operand, formal));
  }
  for (const auto& [operand, formal] : zip(given, signature->parameters))
    arguments.push_back(argument_for(s, operand, formal));
  Value* returned = s.ir.CreateCall(type_for(*signature, s.ir.getContext()), s.pointer(1, Space::generic), arguments);

  unsigned index = 0;
  for (const auto& [operand, formal] : zip(results, signature->results)) {
    if (!travels_by_value(formal)) continue;
    Value* value = returned->getType()->isStructTy() ? s.ir.CreateExtractValue(returned, index++) : returned;
    Value* memory = memory_for(s, operand, formal);
    memory != nullptr ? store_parameter(s.ir, formal, memory, value) : s.write(operand, value);
  }
}

const Form call_table[] = {
    {"call uni?", "(results) function (arguments) prototype?", call_function},
};

}  // namespace

Part call_forms() { return {call_table, false}; }

}  // namespace lockstep::detail::ptx
