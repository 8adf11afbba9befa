// Ends a test's program when a call of the runtime fails.
#pragma once

#include <cstdio>
#include <cstdlib>

inline void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::printf("%s\n", cudaGetErrorName(status));
  std::exit(1);
}
