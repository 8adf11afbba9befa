// An instruction as LLVM's disassembler prints it, taken apart.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/machine/registers.hpp"

namespace lockstep::emulator {

// What an operand holds. It decides the bits of a constant, and what modifiers and modes do.
enum class Type : uint8_t { none, mask, b16, f16, b32, f32, b64, i64, f64 };

constexpr bool is_wide(Type type) { return type >= Type::b64; }
constexpr bool is_narrow(Type type) { return type == Type::b16 || type == Type::f16; }
constexpr bool is_float(Type type) { return type == Type::f16 || type == Type::f32 || type == Type::f64; }

// A scalar register or a constant. Its value is that of the register with these bits set.
struct Scalar {
  int index = zero_register;
  uint64_t bits = 0;
};

struct Operand {
  enum class Kind { vector, scalar, integer, literal, real, other };

  Kind kind = Kind::other;
  int index = 0, count = 0;
  int64_t integer = 0;
  double real = 0;
  bool is_negated = false, is_absolute = false, is_sign_extended = false;

  bool is_vector() const { return kind == Kind::vector; }
  RegisterRange registers() const { return {is_vector() ? index : vector_count + index, count}; }
  // Throws Fault unless it is a scalar register or a constant.
  Scalar scalar(Type type) const;
};

struct Syntax {
  std::string text;
  std::string name;  // Without _e32, _e64, _sdwa or _dpp.
  std::vector<Operand> operands;
  std::map<std::string, std::string, std::less<>> modifiers;
  uint64_t address = 0, bytes = 0;
  std::array<uint32_t, 2> words{};

  // Each of these throws Fault if the instruction has no such operand.
  const Operand& operand(size_t position) const;
  int vector(size_t position) const;
  int scalar_register(size_t position) const;
  Scalar scalar(size_t position, Type type = Type::b32) const { return operand(position).scalar(type); }

  bool has(std::string_view modifier) const { return modifiers.count(modifier); }
  int number(std::string_view modifier, int otherwise = 0) const;
  // A list such as op_sel:[0,1,0], with its first element in the lowest bits.
  unsigned list(std::string_view modifier, unsigned otherwise = 0, int element_bits = 1) const;
  uint16_t immediate() const { return words[0]; }
};

// Reads nothing from `end` on. Bytes that are no instruction give an empty name.
Syntax disassemble(uint64_t address, uint64_t end);

[[noreturn]] void reject_instruction();

inline bool starts_with(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

inline bool remove_prefix(std::string_view& text, std::string_view prefix) {
  if (!starts_with(text, prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

inline bool remove_suffix(std::string_view& text, std::string_view suffix) {
  if (text.size() < suffix.size() || text.substr(text.size() - suffix.size()) != suffix) return false;
  text.remove_suffix(suffix.size());
  return true;
}

// The static ones are never destroyed, since kernels may still run while the process exits.
template <class Value>
using Table = std::map<std::string, Value, std::less<>>;

template <class Value>
const Value* find(const Table<Value>& table, std::string_view name) {
  const auto found = table.find(name);
  return found == table.end() ? nullptr : &found->second;
}

}  // namespace lockstep::emulator
