// The instructions of a code object, each decoded when it first runs.
#pragma once

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <vector>

#include "emulator/machine/instruction.hpp"

namespace lockstep::emulator {

struct Code::Cache {
  Cache(uint64_t begin, uint64_t bytes);

  const Instruction& at(uint64_t address) {
    if (holds(address))
      if (const Instruction* known = slots_.get()[(address - begin_) / 4].load(std::memory_order_acquire))
        return *known;
    return decode(address);
  }

  // The same, but quicker where the address follows the instruction that ran last.
  const Instruction& after(const Instruction& last, uint64_t address) {
    if (address != last.next) return at(address);
    if (const Instruction* known = last.successor.load(std::memory_order_acquire)) return *known;
    last.successor.store(&at(address), std::memory_order_release);
    return at(address);
  }

  bool holds(uint64_t address) const { return address - begin_ < bytes_ && address % 4 == 0; }
  uint64_t offset(uint64_t address) const { return address - begin_; }
  Syntax syntax(uint64_t address) const { return disassemble(address, begin_ + bytes_); }

 private:
  using Slot = std::atomic<const Instruction*>;

  const Instruction& decode(uint64_t address);

  const uint64_t begin_, bytes_;
  // From calloc, so that the pages for code that never runs stay untouched.
  const std::unique_ptr<Slot, void (*)(void*)> slots_;
  std::mutex mutex_;
  std::vector<Decoded> instructions_;
};

}  // namespace lockstep::emulator
