// A decoded instruction, and the decoders of each family.
#pragma once

#include <atomic>
#include <memory>
#include <utility>

#include "emulator/machine/wave.hpp"

namespace lockstep::emulator {

struct Instruction {
  Instruction() = default;
  Instruction(const Instruction& other) : next(other.next), is_load(other.is_load), touched(other.touched) {}
  virtual ~Instruction() = default;
  // The wavefront's pc is already that of the next instruction. A Fault from here says only what went wrong.
  virtual void execute(Wave& wave) const = 0;

  uint64_t next = 0;
  mutable std::atomic<const Instruction*> successor{nullptr};  // The instruction there, once it has run.
  bool is_load = false;
  // The registers that no load may be outstanding for. A load's own results are left to Waits::issue.
  RegisterSet touched;
};

using Decoded = std::unique_ptr<Instruction>;

template <class Action>
Decoded instruction(Action action, bool is_load = false) {
  struct Closure final : Instruction {
    explicit Closure(Action action) : action(std::move(action)) {}
    void execute(Wave& wave) const override { action(wave); }

    Action action;
  };
  Decoded decoded(new Closure(std::move(action)));
  decoded->is_load = is_load;
  return decoded;
}

// Each gives null for an instruction of another family.
Decoded decode_scalar(const Syntax& syntax);
Decoded decode_control(const Syntax& syntax);
Decoded decode_vector(const Syntax& syntax);
Decoded decode_packed(const Syntax& syntax);
Decoded decode_lanes(const Syntax& syntax);
Decoded decode_matrix(const Syntax& syntax);
Decoded decode_scalar_memory(const Syntax& syntax);
Decoded decode_vector_memory(const Syntax& syntax);
Decoded decode_lds(const Syntax& syntax);
Decoded decode_global_sync(const Syntax& syntax);

}  // namespace lockstep::emulator
