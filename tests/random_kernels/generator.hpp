// Writes random kernels that have no race, and whose results a GPU defines even where C++ does not, so that every
// backend must give the same bits. harness.cuh has the names that they use.
#pragma once

#include <cstdint>
#include <string>

// The kernel `kernel_SEED` and the line that registers it.
std::string random_kernel(uint32_t seed);
