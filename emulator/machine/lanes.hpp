// How the DPP modifiers move an instruction's first source between lanes.
#pragma once

#include <optional>

#include "emulator/machine/syntax.hpp"

namespace lockstep::emulator {

class LaneMove {
 public:
  // Empty for an instruction without DPP.
  static std::optional<LaneMove> of(const Syntax& syntax);

  // Gives the lanes that write a result.
  uint64_t apply(const Row* from, Row* to, int rows, uint64_t exec) const;

 private:
  std::array<uint8_t, lane_count> sources_{};
  uint64_t enabled_ = 0, with_source_ = 0;
  bool reads_zero_without_source_ = false;
};

}  // namespace lockstep::emulator
