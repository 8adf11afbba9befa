// Makes the host's arithmetic round as a wavefront's MODE asks, and keep subnormal numbers, while an object lives.
#pragma once

#include <immintrin.h>

namespace lockstep::emulator {

class HostRounding {
 public:
  // MODE counts: to nearest, upwards, downwards, towards zero. The host has the middle two the other way round.
  explicit HostRounding(unsigned rounding) { _mm_setcsr(0x1f80 | (rounding & 1) << 14 | (rounding & 2) << 12); }
  ~HostRounding() { _mm_setcsr(saved_); }
  HostRounding(const HostRounding&) = delete;
  HostRounding& operator=(const HostRounding&) = delete;

 private:
  const unsigned saved_ = _mm_getcsr();
};

}  // namespace lockstep::emulator
