// The way from registers to an operation and back: constants, parts of registers, modifiers and modes.
#pragma once

#include "emulator/machine/operation.hpp"
#include "emulator/machine/wave.hpp"

namespace lockstep::emulator {

// Some bits of a register.
struct Part {
  uint8_t offset = 0, bits = 32;
  bool is_sign_extended = false;

  bool is_whole() const { return bits == 32; }
};

inline constexpr Part high_half{16, 16};

struct Source {
  Source() = default;
  Source(const Operand& operand, Type type);

  int vector = -1;  // Without one, it is the scalar.
  Scalar scalar;
  Type type = Type::none;
  Part part;
  bool is_negated = false, is_absolute = false;

  // The operand's bits, in its register or in the buffer of two rows.
  const Row* bits(const Wave& wave, Row* buffer) const {
    if (vector >= 0) return wave.v + vector;
    if (type == Type::mask) {
      expand(buffer[0], wave.read_wide(scalar));
    } else {
      fill(buffer[0], wave.read(scalar));
      if (is_wide(type)) fill(buffer[1], wave.read_wide(scalar) >> 32);
    }
    return buffer;
  }

  bool is_plain() const { return part.is_whole() && !is_negated && !is_absolute && type != Type::f16; }

  // Turns those bits into what an operation with these traits takes.
  const Row* prepare(const Row* bits, Row* buffer, Mode mode, unsigned traits) const;
};

struct ResultModifiers {
  bool clamps = false;
  float factor = 1;
};

// Computes with the mode's rounding, and leaves the bits for the register in frame.result.
void compute(const Operation& operation, const Frame& frame, Mode mode, ResultModifiers modifiers);

// Null if there is none of this name. Throws Fault if it cannot clamp its result.
const Operation* find_operation(const std::string& name, bool clamps);

}  // namespace lockstep::emulator
