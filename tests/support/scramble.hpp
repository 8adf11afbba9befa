// The mixing step of SplitMix64, from which recorded programs take their operands and their digests.
#pragma once

#include <cstdint>

inline uint64_t scramble(uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}
