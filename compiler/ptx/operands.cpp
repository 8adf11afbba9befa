// How a step reads and writes its operands.
#include <llvm/ADT/StringSwitch.h>

#include "step.hpp"

namespace lockstep::detail::ptx {
namespace {

constexpr StringLiteral components = "xyzw", colours = "rgba";

// Four or more for a selector that names no element of a vector.
size_t component_of(StringRef selector) {
  return selector.size() == 1 ? std::min(components.find(selector), colours.find(selector)) : StringRef::npos;
}

bool is_sink(const Operand& operand) { return operand.kind == Operand::name && operand.text == "_"; }

}  // namespace

AllocaInst* Step::find_variable(const Operand& operand) {
  const Register found = operand.kind == Operand::name ? names.find_register(operand.text) : Register();
  // The video instructions read a scalar's selector themselves.
  if (found.size() == 1 && (operand.selector.empty() || opcode().starts_with("v"))) return found[0];
  const size_t index = component_of(operand.selector);
  return found.size() > 1 && index < found.size() ? found[index] : nullptr;
}

Type* Step::register_type(const Operand& operand) {
  const AllocaInst* variable = find_variable(operand);
  return variable != nullptr ? variable->getAllocatedType() : nullptr;
}

Value* Step::read_name(const Operand& operand, DataType type) {
  if (AllocaInst* variable = find_variable(operand)) return ir.CreateLoad(variable->getAllocatedType(), variable);
  if (const std::optional<Symbol> symbol = names.find_symbol(ir, operand.text)) {
    return target.from_generic(ir, symbol->space, symbol->pointer);
  }
  if (operand.text == "WARP_SZ") return ir.getInt32(32);
  const Function* special = special_register(target, operand.text);
  const size_t axis = component_of(operand.selector);
  const std::string function = "register_" + operand.text.substr(1);
  if (special != nullptr && special->arg_empty() && operand.selector.empty()) return call(function);
  if (special != nullptr && !special->arg_empty() && axis < 4) return call(function, ir.getInt32(axis));
  fail("'" + operand.text + (operand.selector.empty() ? "" : ".") + operand.selector +
       "' is no operand, declared name, or special register on offer");
  return ir.getIntN(type.width(), 0);
}

Value* Step::read_real(const Operand& operand, DataType type) {
  Value* real = reinterpret(ir, ir.getInt64(operand.bits), operand.is_single ? ir.getFloatTy() : ir.getDoubleTy());
  if (type.bits < 32) fail("a floating-point number needs a type of 32 or 64 bits");
  return ir.CreateFPCast(real, type.bits == 64 ? ir.getDoubleTy() : ir.getFloatTy());
}

// PTX allows these only on constants and in addresses. But an operand may be constant only once its function is
// inlined.
Value* Step::read_operation(const Operand& operand, DataType type) {
  const Operand& first = operand.parts[0];
  if (operand.text == "!") return ir.CreateIsNull(read(first, b64));
  if (operand.text == "~") return ir.CreateNot(read(first, b64));
  if (operand.parts.size() == 1 && first.kind == Operand::real) return ir.CreateFNeg(read_real(first, type));
  const bool is_real = type.in_ir(ir.getContext())->isFloatingPointTy();
  if (operand.parts.size() == 1 && is_real) return ir.CreateFNeg(read(first, type));
  if (is_real || any_of(operand.parts, [](const Operand& part) { return part.kind == Operand::real; })) {
    fail("arithmetic on floating-point constants is not offered");
  }
  constexpr DataType whole{DataType::signed_integer, 64};
  if (operand.parts.size() == 1) return ir.CreateNeg(read(first, whole));
  const auto operation = StringSwitch<Instruction::BinaryOps>(operand.text)
                             .Case("+", Instruction::Add)
                             .Case("-", Instruction::Sub)
                             .Case("*", Instruction::Mul)
                             .Case("/", Instruction::SDiv)
                             .Case("<<", Instruction::Shl)
                             .Case(">>", Instruction::AShr)
                             .Case("&", Instruction::And)
                             .Case("^", Instruction::Xor)
                             .Default(Instruction::Or);
  return ir.CreateBinOp(operation, read(first, whole), read(operand.parts[1], whole));
}

Value* Step::read(const Operand& operand, DataType type) {
  Type* wanted = type.in_ir(ir.getContext());
  switch (operand.kind) {
    case Operand::name: return reinterpret(ir, read_name(operand, type), wanted, type.is_signed());
    case Operand::real: return reinterpret(ir, read_real(operand, type), wanted);
    case Operand::operation: return reinterpret(ir, read_operation(operand, type), wanted);
    case Operand::integer:
      if (wanted->isFloatingPointTy()) return ir.CreateSIToFP(ir.getInt64(operand.bits), wanted);
      return type.kind == DataType::predicate ? ir.getInt1(operand.bits != 0)
                                              : reinterpret(ir, ir.getInt64(operand.bits), wanted);
    case Operand::list:
      if (operand.parts.size() == 1) return read(operand.parts[0], type);
      break;
    case Operand::address: break;
  }
  fail("a list or an address stands where one value should");
  return Constant::getNullValue(wanted);
}

void Step::assign(AllocaInst& variable, Value* value) {
  Type* kept = variable.getAllocatedType();
  value = reinterpret(ir, value, kept, type().is_signed());
  ir.CreateStore(guard_ != nullptr ? ir.CreateSelect(guard_, value, ir.CreateLoad(kept, &variable)) : value, &variable);
}

void Step::write(const Operand& operand, Value* value) {
  if (operand.kind == Operand::list && operand.parts.size() == 1) return write(operand.parts[0], value);
  if (AllocaInst* variable = find_variable(operand)) return assign(*variable, value);
  if (operand.kind != Operand::name) return fail("its result must go to one register");
  if (!is_sink(operand)) fail("'" + operand.text + "' is no operand or declared register");
}

void Step::write_second(Value* value) {
  if (statement_.second_result) write(*statement_.second_result, value);
}

std::vector<Operand> Step::elements(const Operand& whole) {
  if (whole.kind == Operand::list) return whole.parts;
  if (whole.kind != Operand::name || !whole.selector.empty()) return {whole};
  const Function* special = special_register(target, whole.text);
  const size_t count = special != nullptr && !special->arg_empty() ? 4 : names.find_register(whole.text).size();
  if (count < 2) return {whole};
  std::vector<Operand> parts(count, whole);
  for (size_t i = 0; i < count; ++i) parts[i].selector = components[i];
  return parts;
}

std::vector<Operand> Step::exactly(unsigned index, size_t count) {
  std::vector<Operand> parts = elements(index);
  if (parts.size() != count) {
    fail("operand " + Twine(index + 1) + " has " + Twine(parts.size()) + " elements, and should have " + Twine(count));
  }
  parts.resize(count);
  return parts;
}

SmallVector<Value*> Step::read_list(unsigned index, DataType type, size_t count) {
  SmallVector<Value*> values;
  for (const Operand& part : exactly(index, count)) values.push_back(read(part, type));
  return values;
}

void Step::write_list(unsigned index, ArrayRef<Value*> values) {
  for (const auto& [part, value] : zip(exactly(index, values.size()), values)) write(part, value);
}

// An offset is added to the pointer, which shows the optimiser that neighbouring accesses are neighbours.
Value* Step::read_address(const Operand& operand, Space space) {
  if (operand.kind == Operand::operation && operand.parts.size() == 2 && (operand.text == "+" || operand.text == "-")) {
    Value* offset = read(operand.parts[1], {DataType::signed_integer, 64});
    return ir.CreatePtrAdd(read_address(operand.parts[0], space), operand.text == "-" ? ir.CreateNeg(offset) : offset);
  }
  if (operand.kind != Operand::name) return target.to_generic(ir, space, read(operand, b64));
  const std::optional<Symbol> symbol = names.find_symbol(ir, operand.text);
  return symbol ? symbol->pointer : target.to_generic(ir, space, read_name(operand, b64));
}

Value* Step::pointer(unsigned index, Space space) {
  const Operand& given = operand(index);
  if (given.kind != Operand::address) return read_address(given, space);
  if (given.parts.size() != 1) fail("an address has one part");
  return read_address(given.parts[0], space);
}

}  // namespace lockstep::detail::ptx
