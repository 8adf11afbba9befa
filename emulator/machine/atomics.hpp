// What the atomic instructions make of a value in memory.
#pragma once

#include <string_view>

#include "emulator/machine/wave.hpp"

namespace lockstep::emulator {

struct Atomic {
  // Of a value with 32 bits, the upper halves of the arguments are zero and that of the result does not count.
  uint64_t (*update)(uint64_t old, uint64_t data, uint64_t second) = nullptr;
  int bytes = 4;
  bool takes_second = false;
  bool is_float = false;
};

// By the instruction's name, without "ds_" and "_rtn".
const Atomic* find_lds_atomic(std::string_view name);

// By the end of the instruction's name, after "atomic_".
const Atomic* find_memory_atomic(std::string_view name);

}  // namespace lockstep::emulator
