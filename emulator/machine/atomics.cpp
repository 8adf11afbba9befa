#include "emulator/machine/atomics.hpp"

#include "emulator/machine/floats.hpp"

namespace lockstep::emulator {
namespace {

using u64 = uint64_t;

struct Atomics {
  Table<Atomic> lds, memory;
};

template <class T>
T as_float(u64 bits) {
  return bit_cast<T>(typename Format<T>::Bits(bits));
}

template <class T>
void add_integers(Atomics& atomics) {
  using Signed = std::make_signed_t<T>;
  const auto add = [&](const std::string& lds, const std::string& memory, decltype(Atomic::update) update,
                       bool takes_second = false) {
    const Atomic atomic{update, sizeof(T), takes_second, false};
    if (!lds.empty()) atomics.lds[lds + std::to_string(8 * sizeof(T))] = atomic;
    if (!memory.empty()) atomics.memory[memory + (sizeof(T) == 8 ? "_x2" : "")] = atomic;
  };
  add("wrxchg_b", "swap", [](u64, u64 data, u64) { return data; });
  add("add_u", "add", [](u64 old, u64 data, u64) { return old + data; });
  add("sub_u", "sub", [](u64 old, u64 data, u64) { return old - data; });
  add("rsub_u", "", [](u64 old, u64 data, u64) { return data - old; });
  add("inc_u", "inc", [](u64 old, u64 data, u64) { return old >= data ? 0 : old + 1; });
  add("dec_u", "dec", [](u64 old, u64 data, u64) { return old == 0 || old > data ? data : old - 1; });
  add("min_i", "smin", [](u64 old, u64 data, u64) { return Signed(data) < Signed(old) ? data : old; });
  add("max_i", "smax", [](u64 old, u64 data, u64) { return Signed(data) > Signed(old) ? data : old; });
  add("min_u", "umin", [](u64 old, u64 data, u64) { return std::min(old, data); });
  add("max_u", "umax", [](u64 old, u64 data, u64) { return std::max(old, data); });
  add("and_b", "and", [](u64 old, u64 data, u64) { return old & data; });
  add("or_b", "or", [](u64 old, u64 data, u64) { return old | data; });
  add("xor_b", "xor", [](u64 old, u64 data, u64) { return old ^ data; });
  add("mskor_b", "", [](u64 old, u64 mask, u64 data) { return (old & ~mask) | data; }, true);
  add("cmpst_b", "", [](u64 old, u64 expected, u64 data) { return old == expected ? data : old; }, true);
  add("", "cmpswap", [](u64 old, u64 data, u64 expected) { return old == expected ? data : old; }, true);
}

template <class T>
void add_floats(Table<Atomic>& table) {
  const auto add = [&](const std::string& name, decltype(Atomic::update) update, bool takes_second = false) {
    table[name + std::to_string(8 * sizeof(T))] = {update, sizeof(T), takes_second, true};
  };
  add("add_f", [](u64 old, u64 data, u64) -> u64 { return bits_of(as_float<T>(old) + as_float<T>(data)); });
  add("min_f",
      [](u64 old, u64 data, u64) -> u64 { return bits_of(extreme<false>(as_float<T>(old), as_float<T>(data))); });
  add("max_f",
      [](u64 old, u64 data, u64) -> u64 { return bits_of(extreme<true>(as_float<T>(old), as_float<T>(data))); });
  add(
      "cmpst_f", [](u64 old, u64 expected, u64 data) { return as_float<T>(old) == as_float<T>(expected) ? data : old; },
      true);
}

// Outside LDS, the sum of floats has no subnormal inputs or results, whatever the mode.
u64 add_flushed(u64 old, u64 data, u64) {
  return bits_of(flushed(flushed(as_float<float>(old)) + flushed(as_float<float>(data))));
}

u64 add_halves(u64 old, u64 data, u64) {
  const auto sum = [&](int shift) { return float_to_half(half_to_float(old >> shift) + half_to_float(data >> shift)); };
  return sum(0) | sum(16) << 16;
}

Atomics make_atomics() {
  Atomics atomics;
  add_integers<uint32_t>(atomics);
  add_integers<uint64_t>(atomics);
  add_floats<float>(atomics.lds);
  add_floats<double>(atomics.lds);
  add_floats<double>(atomics.memory);
  atomics.memory["add_f32"] = {add_flushed, 4, false, true};
  atomics.memory["pk_add_f16"] = {add_halves, 4, false, true};
  return atomics;
}

const Atomics& atomics() {
  static const auto& tables = *new Atomics(make_atomics());
  return tables;
}

}  // namespace

const Atomic* find_lds_atomic(std::string_view name) { return find(atomics().lds, name); }

const Atomic* find_memory_atomic(std::string_view name) { return find(atomics().memory, name); }

}  // namespace lockstep::emulator
