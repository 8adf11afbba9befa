// The state of a wavefront, and what it shares with the others of its workgroup.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "emulator/machine/machine.hpp"
#include "emulator/machine/syntax.hpp"
#include "emulator/machine/waits.hpp"

namespace lockstep::emulator {

// The MODE register.
struct Mode {
  uint32_t bits = 0;

  unsigned rounding(Type type) const { return bits >> (type == Type::f32 ? 0 : 2) & 3; }
  bool keeps_subnormal_inputs(Type type) const { return bits >> (type == Type::f32 ? 4 : 6) & 1; }
  bool keeps_subnormal_results(Type type) const { return bits >> (type == Type::f32 ? 5 : 7) & 1; }
  bool clamps_nan_to_zero() const { return bits >> 8 & 1; }
  bool is_ieee() const { return bits >> 9 & 1; }
  bool indexes_registers() const { return bits & register_indexing; }
  // Whether arithmetic is the host's own, and operands mean what they say.
  bool is_usual() const { return (bits & (register_indexing | 0x2ff)) == 0x2f0; }

  static constexpr uint32_t register_indexing = 1 << 27;
};

// What a register or memory holds before its first use: an ordinary number as a float, and no address.
inline uint32_t junk(uint32_t place) { return 0x4b5a0000 | (place * 0x9e3779b1 + 0x7f4a7c15) >> 16 | 1; }

// A wavefront's private memory, laid out as the hardware's is: one row for each word of a lane.
class Scratch {
 public:
  void reset(uint32_t lane_bytes);
  uint32_t lane_bytes() const { return lane_bytes_; }
  uint64_t address() const { return bit_cast<uint64_t>(rows_.get()); }
  Row& row(uint32_t index) {
    for (; used_rows_ <= index; ++used_rows_) fill(rows_[used_rows_], junk(used_rows_));
    return rows_[index];
  }

 private:
  std::unique_ptr<Row[]> rows_;
  uint32_t lane_bytes_ = 0, capacity_ = 0, used_rows_ = 0;
};

struct Group {
  Dispatch dispatch;
  std::array<uint32_t, 3> index{};
  std::vector<uint8_t> lds;
  std::array<Allocation, 8> allocations;  // The ones last used.
  unsigned next_allocation = 0;
  bool has_unfenced_store = false;
};

struct Wave {
  // Its turn ends when it is no longer ready.
  enum class State { ready, polling, at_barrier, ended };

  Row v[vector_count];
  uint32_t s[scalar_count] = {};
  uint64_t pc = 0;
  State state = State::ended;
  Mode mode;
  Group* group = nullptr;
  int number = 0;
  int vector_registers = 0;  // The ordinary ones that its kernel has.
  uint64_t changes = 0;      // Counts its instructions that changed global memory.
  Waits waits;
  Scratch scratch;

  // The read that may be part of a loop that waits for memory to change.
  struct {
    uint64_t pc = 0, address = 0, changes = 0, registers = 0;
    int others = 0;
  } poll;
  // Set while it waits at a ds_gws_barrier, to the number of the round that it waits in.
  std::optional<uint64_t> global_round;

  uint32_t read(Scalar scalar) const { return s[scalar.index] | uint32_t(scalar.bits); }
  uint64_t read_wide(Scalar scalar) const { return pair(scalar.index) | scalar.bits; }
  uint64_t pair(int index) const { return s[index] | uint64_t{s[index + 1]} << 32; }
  void set_pair(int index, uint64_t value) { std::memcpy(s + index, &value, sizeof value); }
  uint64_t exec() const { return pair(exec_register); }
  uint32_t& scc() { return s[scc_register]; }
};

// Sets up the registers that the kernel's descriptor asks for.
void start_wave(Wave& wave, Group& group, int number);

// After a read that may be waiting for memory to change. It ends the turn of a wavefront that has come round to the
// same read with the same registers, and has written nothing.
void note_poll(Wave& wave, uint64_t address);

// The number of work-items in each direction. It is smaller at the grid's edge.
std::array<uint32_t, 3> workgroup_extent(const Group& group);

uint64_t kernel_entry(const Dispatch& dispatch);

std::string hexadecimal(uint64_t value);

}  // namespace lockstep::emulator
