// Registers, variables and parameters, and the initial values of variables.
#include <llvm/ADT/StringSwitch.h>

#include "parser.hpp"

namespace lockstep::detail::ptx {
namespace {

// These limits are powers of two.
constexpr unsigned range_bits = 20, alignment_bits = 16, global_bits = 32, variable_bits = 20, initialised_bits = 28;
constexpr size_t most_dimensions = 32, most_parameters = 8192;

// None if it has a name or a fraction in it, or no value.
std::optional<uint64_t> whole_value(const Operand& operand) {
  if (operand.kind == Operand::integer) return operand.bits;
  if (operand.kind != Operand::operation) return std::nullopt;
  const std::optional<uint64_t> first = whole_value(operand.parts[0]);
  const char operation = operand.text[0];
  if (!first) return std::nullopt;
  const uint64_t a = *first;
  if (operand.parts.size() == 1) return operation == '-' ? -a : operation == '~' ? ~a : uint64_t{a == 0};
  const std::optional<uint64_t> second = whole_value(operand.parts[1]);
  if (!second) return std::nullopt;
  const uint64_t b = *second;
  switch (operation) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return b != 0 ? std::optional(APInt(64, a).sdiv(APInt(64, b)).getZExtValue()) : std::nullopt;
    case '<': return a << b % 64;
    case '>': return static_cast<int64_t>(a) >> b % 64;
    case '&': return a & b;
    case '^': return a ^ b;
    default: return a | b;
  }
}

std::optional<double> real_value(const Operand& operand) {
  if (operand.kind == Operand::real)
    return operand.is_single ? bit_cast<float>(static_cast<uint32_t>(operand.bits)) : bit_cast<double>(operand.bits);
  if (const std::optional<uint64_t> whole = whole_value(operand)) return static_cast<int64_t>(*whole);
  if (operand.text != "-" || operand.parts.size() != 1) return std::nullopt;
  const std::optional<double> opposite = real_value(operand.parts[0]);
  return opposite ? std::optional(-*opposite) : std::nullopt;
}

}  // namespace

Linkage Parser::linkage() {
  if (accept_directive("visible")) return Linkage::visible;
  if (accept_directive("weak") || accept_directive("common")) return Linkage::weak;
  return accept_directive("extern") ? Linkage::external : Linkage::own;
}

// What a directive says of all its names.
Declaration Parser::attributes() {
  Declaration common;
  common.space = StringSwitch<std::optional<Space>>(next_directive())
                     .Case("global", Space::global)
                     .Case("shared", Space::shared)
                     .Case("const", Space::constant)
                     .Case("local", Space::local)
                     .Case("param", Space::parameter)
                     .Default(std::nullopt);
  if (!is_at_modifier()) fail_for_lack("a directive");
  if (!common.space && next_directive() != "reg") refuse_directive();
  if (fault_) return common;
  accept_directive(next_directive());
  std::optional<DataType> type;
  // What follows .ptr describes the memory that a parameter leads to.
  bool is_of_pointee = false;
  while (is_at_modifier()) {
    const StringRef name = next_directive();
    const std::optional<DataType> named = type ? std::nullopt : type_named(name);
    const bool is_space = is_of_pointee && is_contained({"global", "shared", "const", "local"}, name);
    if (!named && !is_space && !is_contained({"align", "v2", "v4", "ptr", "attribute"}, name)) break;
    accept_directive(name);
    if (named) type = named;
    if (name.starts_with("v")) common.elements = name == "v2" ? 2 : 4;
    is_of_pointee |= name == "ptr";
    if (name == "attribute") expect("("), expect(".managed"), expect(")"), common.is_managed = true;
    if (name != "align") continue;
    const uint64_t alignment = count(alignment_bits);
    if (!isPowerOf2_64(alignment)) fail("an alignment must be a power of two");
    if (!is_of_pointee && !fault_) common.alignment = Align(alignment);
  }
  if (next_directive().ends_with("ref")) refuse_directive();
  if (!type || is_at_modifier()) fail_for_lack("one type in the declaration");
  common.type = type.value_or(b32);
  if (common.type.bits < 8 && (common.space || common.type.kind != DataType::predicate))
    fail("only a register may be a predicate, and any other type has at least 8 bits");
  if (common.is_managed && common.space != Space::global) fail("only a .global variable may be .managed");
  common.bytes = divideCeil(common.type.width() * common.elements, 8);
  common.alignment = std::max(common.alignment, Align(common.bytes));
  return common;
}

void Parser::declarator(Declaration& declared) {
  declared.line = next().line;
  declared.name = identifier();
  if (!declared.space) {
    if (accept("<")) declared.range = count(range_bits), expect(">");
    return;
  }
  const unsigned bits = declared.space == Space::global ? global_bits : variable_bits;
  const uint64_t limit = uint64_t{1} << bits;
  SmallVector<uint64_t> lengths;
  bool is_open = false;
  while (accept("[")) {
    is_open |= lengths.empty() && next().spelling == "]";
    lengths.push_back(is_open && lengths.empty() ? 1 : count(bits));
    if (lengths.size() > most_dimensions) fail("a PTX array has more than 32 dimensions");
    expect("]");
  }
  declared.is_array = !lengths.empty();
  if (declared.elements > 1) lengths.push_back(declared.elements);
  SmallVector<uint64_t> sizes{declared.bytes / declared.elements};
  for (const uint64_t length : reverse(lengths)) sizes.insert(sizes.begin(), SaturatingMultiply(sizes.front(), length));
  if (sizes.front() > limit) return fail("a PTX variable has more than 2^" + Twine(bits) + " bytes");
  declared.bytes = is_open ? 0 : sizes.front();

  if (accept("=")) {
    if ((declared.space != Space::global && declared.space != Space::constant) || declared.linkage == Linkage::external)
      return fail("only the definition of a .global or .const variable may have an initial value");
    if (sizes.front() == 0) return fail("an empty array has no initial value");
    if (is_open) sizes.front() = limit;
    const uint64_t given = initial_object(declared, sizes);
    if (is_open) declared.bytes = alignTo(given, sizes[1]);
    initialised_bytes_ += declared.bytes;
    if (initialised_bytes_ > uint64_t{1} << initialised_bits)
      fail("the variables with initial values have more than 2^28 bytes");
  } else if (is_open && declared.linkage != Linkage::external && declared.space != Space::parameter) {
    fail("the array '" + declared.name + "' needs a length");
  }
}

std::vector<Declaration> Parser::declarations(Linkage linkage) {
  Declaration common = attributes();
  common.linkage = linkage;
  std::vector<Declaration> all;
  do {
    declarator(all.emplace_back(common));
  } while (accept(","));
  expect(";");
  return all;
}

std::vector<Declaration> Parser::parameters() {
  std::vector<Declaration> all;
  if (!accept("(") || accept(")")) return all;
  do {
    Declaration& declared = all.emplace_back(attributes());
    declarator(declared);
    const bool is_plain_register = !declared.space && !declared.range && declared.elements == 1 && declared.bytes <= 8;
    if (!is_plain_register && declared.space != Space::parameter)
      fail("a parameter must be .param, or one register of at most 64 bits");
    if (all.size() > most_parameters) fail("a function has more than " + Twine(most_parameters) + " parameters");
  } while (accept(","));
  expect(")");
  return all;
}

// As NVIDIA's assembler does, and against the manual, it leaves no gap after a row that is short of values.
uint64_t Parser::initial_object(Declaration& declared, ArrayRef<uint64_t> sizes) {
  if (sizes.size() == 1) return initial_element(declared);
  expect("{");
  uint64_t given = 0;
  do {
    if (next().spelling == "{") {
      initial_object(declared, sizes.drop_front());
      given += sizes[1];
    } else {
      given += initial_element(declared);
    }
    if (given > sizes.front()) fail("'" + declared.name + "' has too many initial values");
  } while (accept(","));
  expect("}");
  return given;
}

// In an array of bytes, `0xFF(a), 0xFF00(a)` and so on spell out the address of `a`.
uint64_t Parser::initial_element(Declaration& declared) {
  const bool is_masked = declared.type.width() == 8 && next().kind == TokenKind::number && next(1).spelling == "(";
  const uint64_t offset = declared.initial.size(), bytes = is_masked ? 8 : declared.type.width() / 8;
  declared.initial.resize(offset + bytes);
  if (is_masked) {
    for (unsigned byte = 0; byte < 8; ++byte) {
      if (byte > 0) expect(",");
      uint64_t mask = 0;
      if (next().spelling.getAsInteger(0, mask) || mask != uint64_t{0xff} << 8 * byte)
        fail_for_lack("the mask of an address's next byte");
      take(), expect("(");
      const Reference part = reference(offset);
      if (byte == 0) declared.references.push_back(part);
      const Reference& first = declared.references.back();
      if (part.name != first.name || part.addend != first.addend) fail("eight masks must take the same address");
      expect(")");
    }
  } else if (next().kind == TokenKind::word) {
    if (bytes != 8) fail("an address has 64 bits");
    declared.references.push_back(reference(offset));
  } else {
    const uint64_t bits = constant(declared.type);
    for (uint64_t i = 0; i < std::min<uint64_t>(bytes, 8); ++i)
      declared.initial[offset + i] = static_cast<char>(bits >> 8 * i);
  }
  return bytes;
}

// An address within .global or .const memory is a generic one too.
Reference Parser::reference(uint64_t offset) {
  const bool is_generic = next(1).spelling == "(" && accept("generic") && accept("(");
  Reference read{offset, identifier().str()};
  if (is_generic) expect(")");
  if (next().spelling == "+" || next().spelling == "-") read.addend = static_cast<int64_t>(constant(b64));
  return read;
}

uint64_t Parser::constant(DataType type) {
  terms_ = 0;
  const Operand given = expression();
  if (given.kind == Operand::real && type.width() == (given.is_single ? 32 : 64)) return given.bits;
  if (const std::optional<uint64_t> whole = whole_value(given); whole && !type.is_real()) return *whole;
  const std::optional<double> real = real_value(given);
  if (real && type.kind == DataType::real && type.bits == 32) return bit_cast<uint32_t>(static_cast<float>(*real));
  if (real && type.kind == DataType::real && type.bits == 64) return bit_cast<uint64_t>(*real);
  fail("an initial value must be a constant of its variable's type");
  return 0;
}

}  // namespace lockstep::detail::ptx
