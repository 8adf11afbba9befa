// The vector unit's comparisons.

#include "emulator/machine/floats.hpp"
#include "emulator/machine/operation.hpp"

namespace lockstep::emulator {
namespace {

void add(Operations& table, const std::string& name, const Operation& operation) {
  table["v_cmp_" + name] = operation;
  table["v_cmpx_" + name] = operation.with(Operation::writes_exec);
}

template <class T>
void add_relations(Operations& table, const std::string& type) {
  const auto relation = [&](const std::string& name, const Operation& operation) {
    add(table, name + "_" + type, operation);
    if (std::is_same_v<T, float>) add(table, name + "_f16", operation.on_halves());
  };
  constexpr bool is_integer = std::is_integral_v<T>;
  relation("f", each_lane([](T, T) { return false; }));
  relation("lt", each_lane([](T a, T b) { return a < b; }));
  relation("eq", each_lane([](T a, T b) { return a == b; }));
  relation("le", each_lane([](T a, T b) { return a <= b; }));
  relation("gt", each_lane([](T a, T b) { return a > b; }));
  relation("ge", each_lane([](T a, T b) { return a >= b; }));
  relation(is_integer ? "ne" : "neq", each_lane([](T a, T b) { return a != b; }));
  relation(is_integer ? "t" : "tru", each_lane([](T, T) { return true; }));
  if constexpr (!is_integer) {
    relation("lg", each_lane([](T a, T b) -> bool { return (a < b) | (a > b); }));
    relation("nlg", each_lane([](T a, T b) -> bool { return !((a < b) | (a > b)); }));
    relation("o", each_lane([](T a, T b) { return !std::isunordered(a, b); }));
    relation("u", each_lane([](T a, T b) { return std::isunordered(a, b); }));
    relation("nlt", each_lane([](T a, T b) { return !(a < b); }));
    relation("nle", each_lane([](T a, T b) { return !(a <= b); }));
    relation("ngt", each_lane([](T a, T b) { return !(a > b); }));
    relation("nge", each_lane([](T a, T b) { return !(a >= b); }));
  }
}

// The classes count from signaling and quiet NaNs, and then from minus infinity upwards.
template <class Bits, int fraction_bits>
Operation classify(Type type) {
  Operation operation = each_lane([](Bits a, u32 classes) -> bool {
    constexpr Bits magnitude = Bits(~Bits{0}) >> 1, normal = Bits{1} << fraction_bits,
                   infinity = magnitude - (normal - 1);
    const Bits size = a & magnitude;
    const u32 rank = (size != 0) + (size >= normal) + (size >= infinity);
    return classes >> (size > infinity ? u32(size >= infinity + normal / 2) : a > magnitude ? 5 - rank : 6 + rank) & 1;
  });
  operation.sources[0] = type;
  return operation.with(Operation::reads_bits);
}

}  // namespace

void add_comparisons(Operations& table) {
  add_relations<float>(table, "f32");
  add_relations<double>(table, "f64");
  add_relations<i16>(table, "i16");
  add_relations<u16>(table, "u16");
  add_relations<i32>(table, "i32");
  add_relations<u32>(table, "u32");
  add_relations<i64>(table, "i64");
  add_relations<u64>(table, "u64");
  add(table, "class_f16", classify<u16, 10>(Type::f16));
  add(table, "class_f32", classify<u32, 23>(Type::f32));
  add(table, "class_f64", classify<u64, 52>(Type::f64));
}

}  // namespace lockstep::emulator
