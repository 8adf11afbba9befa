// What a vector instruction does to each lane, apart from its encoding and its modifiers.
#pragma once

#include <type_traits>
#include <utility>

#include "emulator/machine/syntax.hpp"

namespace lockstep::emulator {

// A number of 16 bits, which a lane's function sees as a float. As a result it is rounded to 16 bits afterwards.
struct Half {
  Half(float value) : value(value) {}
  operator float() const { return value; }

  float value;
};

// A result, and the lane's bit of a second result in scalar registers.
template <class T>
struct Flagged {
  T value;
  bool flag;
};

struct Frame {
  const Row* sources[4];
  Row* result;  // It may be one of the sources.
  Row* flags;
  uint64_t exec;
};

struct Operation {
  enum Trait : unsigned {
    accumulates = 1,       // The result's old value is the last source.
    reads_vcc = 2,         // vcc is the last source.
    flushes = 4,           // It never has subnormal inputs or results.
    keeps_other_half = 8,  // A result of 16 bits does not clear the rest of its register.
    writes_exec = 16,
    reads_bits = 32,  // It sees the bits of its floating-point sources, whatever the mode.
  };

  void (*compute)(const Frame&) = nullptr;
  Type result = Type::none;
  bool has_flags = false;
  int source_count = 0;
  Type sources[4] = {};
  unsigned traits = 0;

  Operation with(unsigned more) const {
    Operation changed = *this;
    changed.traits |= more;
    return changed;
  }

  // The same computation on halves in the place of floats.
  Operation on_halves() const {
    Operation changed = *this;
    if (result == Type::f32) changed.result = Type::f16;
    for (Type& source : changed.sources)
      if (source == Type::f32) source = Type::f16;
    return changed;
  }
};

// An integer operation's form with the clamp modifier is listed under its name and " clamp".
using Operations = Table<Operation>;

void add_integer_operations(Operations& table);
void add_float_operations(Operations& table);
void add_conversions(Operations& table);
void add_division_steps(Operations& table);
void add_comparisons(Operations& table);

namespace lanes {

template <class T>
constexpr Type type_of() {
  if (std::is_same_v<T, bool>) return Type::mask;
  if (std::is_same_v<T, Half>) return Type::f16;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Type::f32 : Type::f64;
  if (sizeof(T) == 8) return std::is_signed_v<T> ? Type::i64 : Type::b64;
  return sizeof(T) == 4 ? Type::b32 : Type::b16;
}

template <class T>
T load(const Row* rows, int lane) {
  if constexpr (std::is_same_v<T, bool>) {
    return int32_t(rows[0][lane]) < 0;
  } else if constexpr (sizeof(T) == 8) {
    return bit_cast<T>(wide_lane(rows, lane));
  } else if constexpr (std::is_integral_v<T>) {
    return T(rows[0][lane]);
  } else {
    return bit_cast<float>(rows[0][lane]);
  }
}

template <class T>
void store(Row* rows, Row* flags, int lane, T value) {
  if constexpr (std::is_same_v<T, bool>) {
    (*flags)[lane] = value ? ~0u : 0;
  } else if constexpr (sizeof(T) == 8) {
    rows[0][lane] = bit_cast<uint64_t>(value);
    rows[1][lane] = bit_cast<uint64_t>(value) >> 32;
  } else if constexpr (std::is_integral_v<T>) {
    rows[0][lane] = std::make_unsigned_t<T>(value);
  } else {
    rows[0][lane] = bit_cast<uint32_t>(float(value));
  }
}

template <class T>
void store(Row* rows, Row* flags, int lane, Flagged<T> result) {
  store(rows, flags, lane, result.value);
  store(rows, flags, lane, result.flag);
}

template <class T>
void describe_result(Operation& operation, const T*) {
  operation.has_flags = std::is_same_v<T, bool>;
  operation.result = operation.has_flags ? Type::none : type_of<T>();
}

template <class T>
void describe_result(Operation& operation, const Flagged<T>*) {
  operation.has_flags = true;
  operation.result = type_of<T>();
}

template <bool skips_inactive, class... Sources, class Function, size_t... positions>
[[gnu::flatten]] void compute(Function function, const Frame frame, std::index_sequence<positions...>) {
  const auto visit = [&](int lane) {
    store(frame.result, frame.flags, lane, function(load<Sources>(frame.sources[positions], lane)...));
  };
  if constexpr (skips_inactive) {
    for_lanes(frame.exec, visit);
  } else {
#pragma GCC ivdep
    for (int lane = 0; lane < lane_count; ++lane) visit(lane);
  }
}

template <bool skips_inactive, class Function, class Result, class... Sources>
Operation describe(Function function, Result (Function::*)(Sources...) const) {
  // Each lambda has a type of its own, and C++17 cannot make one from that type alone.
  static const Function kept = function;
  Operation operation{nullptr, Type::none, false, sizeof...(Sources), {type_of<Sources>()...}, 0};
  operation.compute = [](const Frame& frame) {
    compute<skips_inactive, Sources...>(kept, frame, std::index_sequence_for<Sources...>());
  };
  describe_result(operation, static_cast<const Result*>(nullptr));
  return operation;
}

}  // namespace lanes

// The types of the lambda's parameters and result are those of the operands. A bool is a lane's bit of a mask.
template <class Function>
Operation each_lane(Function function) {
  return lanes::describe<false>(function, &Function::operator());
}

// For a lambda that the host's compiler cannot vectorize.
template <class Function>
Operation each_active_lane(Function function) {
  return lanes::describe<true>(function, &Function::operator());
}

using u16 = uint16_t;
using i16 = int16_t;
using u32 = uint32_t;
using i32 = int32_t;
using u64 = uint64_t;
using i64 = int64_t;

}  // namespace lockstep::emulator
