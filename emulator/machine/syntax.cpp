#include "emulator/machine/syntax.hpp"

#include <amd_comgr.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdio>
#include <mutex>

#include "emulator/machine/machine.hpp"

namespace lockstep::emulator {
namespace {

struct Request {
  uint64_t end;
  std::string text;
};

amd_comgr_disassembly_info_t create_disassembler() {
  const auto read = [](uint64_t from, char* to, uint64_t bytes, void* request) {
    const uint64_t end = static_cast<Request*>(request)->end;
    bytes = std::min(bytes, end - std::min(from, end));
    std::memcpy(to, bit_cast<const void*>(from), bytes);
    return bytes;
  };
  const auto print = [](const char* text, void* request) { static_cast<Request*>(request)->text = text; };
  amd_comgr_disassembly_info_t disassembler;
  if (amd_comgr_create_disassembly_info(
          "amdgcn-amd-amdhsa--gfx90a", read, print, [](uint64_t, void*) {}, &disassembler) != AMD_COMGR_STATUS_SUCCESS)
    throw Fault(Fault::Kind::instruction, "this ROCm's libamd_comgr cannot disassemble gfx90a code");
  return disassembler;
}

// Splits at the commas and spaces that no bracket encloses.
std::vector<std::string_view> split(std::string_view text) {
  std::vector<std::string_view> words;
  size_t begin = 0;
  int depth = 0;
  for (size_t i = 0; i <= text.size(); ++i) {
    const char letter = i < text.size() ? text[i] : ' ';
    depth += (letter == '(' || letter == '[') - (letter == ')' || letter == ']');
    if (depth > 0 || (letter != ' ' && letter != ',')) continue;
    if (i > begin) words.push_back(text.substr(begin, i - begin));
    begin = i + 1;
  }
  return words;
}

int64_t parse_integer(std::string_view text) {
  const bool is_negative = remove_prefix(text, "-");
  const int base = remove_prefix(text, "0x") ? 16 : 10;
  uint64_t value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value, base);
  return is_negative ? -value : value;
}

bool is_digit(std::string_view text, size_t position) { return position < text.size() && std::isdigit(text[position]); }

bool unwrap(std::string_view& text, std::string_view opening, std::string_view closing) {
  return remove_prefix(text, opening) && remove_suffix(text, closing);
}

bool parse_register(std::string_view text, Operand& operand) {
  static const auto& named = *new Table<RegisterRange>{
      {"vcc", {vcc_register, 2}}, {"exec", {exec_register, 2}}, {"flat_scratch", {flat_scratch_register, 2}},
      {"xnack_mask", {104, 2}},   {"m0", {m0_register, 1}},     {"src_scc", {scc_register, 1}}};
  std::string_view stem = text;
  const bool is_high = remove_suffix(stem, "_hi"), is_half = is_high || remove_suffix(stem, "_lo");
  if (const RegisterRange* range = find(named, stem)) {
    operand.kind = Operand::Kind::scalar;
    operand.index = range->first + is_high;
    operand.count = is_half ? 1 : range->count;
    return true;
  }
  static constexpr struct {
    std::string_view prefix;
    Operand::Kind kind;
    int first;
  } files[] = {{"v", Operand::Kind::vector, 0},
               {"a", Operand::Kind::vector, first_accumulator},
               {"s", Operand::Kind::scalar, 0},
               {"ttmp", Operand::Kind::scalar, 108}};
  for (const auto& file : files) {
    std::string_view rest = text;
    if (!remove_prefix(rest, file.prefix)) continue;
    const bool is_range = unwrap(rest, "[", "]");
    if (!is_digit(rest, 0)) continue;
    const int first = parse_integer(rest);
    operand.kind = file.kind;
    operand.index = file.first + first;
    operand.count = is_range ? parse_integer(rest.substr(rest.find(':') + 1)) - first + 1 : 1;
    return true;
  }
  return false;
}

// Gives false for a word that is a modifier.
bool parse_operand(std::string_view text, Operand& operand) {
  operand.is_negated = unwrap(text, "neg(", ")") || (!is_digit(text, 1) && remove_prefix(text, "-"));
  operand.is_absolute = unwrap(text, "|", "|");
  operand.is_sign_extended = unwrap(text, "sext(", ")");
  if (parse_register(text, operand)) return true;
  static const auto& apertures =
      *new Table<uint64_t>{{"src_shared_base", uint64_t{lds_aperture} << 32},
                           {"src_shared_limit", uint64_t{lds_aperture} << 32 | UINT32_MAX},
                           {"src_private_base", uint64_t{scratch_aperture} << 32},
                           {"src_private_limit", uint64_t{scratch_aperture} << 32 | UINT32_MAX}};
  if (const uint64_t* address = find(apertures, text)) {
    operand.kind = Operand::Kind::integer;
    operand.integer = *address;
  } else if (!is_digit(text, starts_with(text, "-"))) {
    return text == "off" || text == "null" || starts_with(text, "src_") || starts_with(text, "hwreg");
  } else if (text.find('.') != text.npos) {
    operand.kind = Operand::Kind::real;
    std::from_chars(text.data(), text.data() + text.size(), operand.real);
  } else {
    operand.kind = starts_with(text, "0x") ? Operand::Kind::literal : Operand::Kind::integer;
    operand.integer = parse_integer(text);
  }
  return true;
}

void parse(Syntax& syntax) {
  const std::vector<std::string_view> words = split(syntax.text);
  std::string_view name = words.at(0);
  for (const char* encoding : {"_e32", "_e64", "_sdwa", "_dpp"}) remove_suffix(name, encoding);
  syntax.name = name;
  for (size_t i = 1; i < words.size(); ++i) {
    if (Operand operand; parse_operand(words[i], operand)) {
      syntax.operands.push_back(operand);
      continue;
    }
    const size_t colon = words[i].find(':');
    syntax.modifiers.emplace(words[i].substr(0, colon), colon == words[i].npos ? "" : words[i].substr(colon + 1));
  }
}

}  // namespace

void reject_instruction() { throw Fault(Fault::Kind::instruction, "the emulator does not know this instruction"); }

Scalar Operand::scalar(Type type) const {
  const auto constant = [&](uint64_t bits) {
    return Scalar{zero_register, is_wide(type) || type == Type::mask ? bits : uint32_t(bits)};
  };
  switch (kind) {
    case Kind::scalar: return {index, 0};
    case Kind::integer: return constant(integer);
    case Kind::literal:
      if (type == Type::f64 && integer >> 32 == 0) return constant(uint64_t(integer) << 32);
      return constant(type == Type::i64 ? int32_t(integer) : integer);
    case Kind::real:
      if (type == Type::f16) return constant(_cvtss_sh(float(real), 0));
      return constant(is_wide(type) ? bit_cast<uint64_t>(real) : bit_cast<uint32_t>(float(real)));
    default: reject_instruction();
  }
}

const Operand& Syntax::operand(size_t position) const {
  if (position >= operands.size()) reject_instruction();
  return operands[position];
}

int Syntax::vector(size_t position) const {
  if (!operand(position).is_vector()) reject_instruction();
  return operand(position).index;
}

int Syntax::scalar_register(size_t position) const {
  if (operand(position).kind != Operand::Kind::scalar) reject_instruction();
  return operand(position).index;
}

int Syntax::number(std::string_view modifier, int otherwise) const {
  const std::string* value = find(modifiers, modifier);
  return value ? parse_integer(*value) : otherwise;
}

unsigned Syntax::list(std::string_view modifier, unsigned otherwise, int element_bits) const {
  const std::string* value = find(modifiers, modifier);
  if (!value) return otherwise;
  unsigned bits = 0;
  for (size_t i = 0; 2 * i + 1 < value->size(); ++i) bits |= ((*value)[2 * i + 1] - '0') << i * element_bits;
  return bits;
}

Syntax disassemble(uint64_t address, uint64_t end) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  static const amd_comgr_disassembly_info_t disassembler = create_disassembler();

  Syntax syntax;
  syntax.address = address;
  std::memcpy(syntax.words.data(), bit_cast<const void*>(address), std::min<uint64_t>(8, end - address));
  Request request{end, {}};
  if (amd_comgr_disassemble_instruction(disassembler, address, &request, &syntax.bytes) != AMD_COMGR_STATUS_SUCCESS) {
    char text[32];
    std::snprintf(text, sizeof text, ".long 0x%08x", syntax.words[0]);
    syntax.text = text;
    return syntax;
  }
  const size_t first = request.text.find_first_not_of(" \t");
  syntax.text = request.text.substr(first, request.text.find_last_not_of(" \t\n") + 1 - first);
  parse(syntax);
  return syntax;
}

}  // namespace lockstep::emulator
