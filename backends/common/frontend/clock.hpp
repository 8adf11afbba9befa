// CUDA's cycle counter.
#pragma once

#include <time.h>

// Counts nanoseconds: a CPU's own counters tick at rates that differ between machines and that no call reports.
inline long long clock64() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}
