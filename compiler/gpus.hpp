// The GPUs that the CPU device can stand in for. lockstep-cc reads this table too.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace lockstep::detail {

struct Gpu {
  const char* key;  // As --as takes it.
  const char* name;
  const char* amd_target;  // Null for NVIDIA's.
  int capability;          // 80 for 8.0.
  int cuda_arch;           // The default of __CUDA_ARCH__, likewise.
  unsigned lanes;
  unsigned multiprocessors;

  struct {
    size_t block, opt_in, multiprocessor;
    size_t reserved;  // For each block.
    size_t granule;   // A block's share is rounded up to this.
  } shared;
  struct {
    unsigned threads, blocks;
  } resident;  // On one multiprocessor.

  unsigned max_block[3], max_grid[3];
  unsigned long long max_axis_threads;  // Of grid times block, or zero for no limit.

  size_t memory_mib;  // What the driver shows, which is a little less than is fitted.
  int l2_mib, clock_mhz, memory_clock_mhz, memory_bus_bits;
};

// clang-format off
inline constexpr Gpu gpus[] = {
  {"a100", "NVIDIA A100-SXM4-40GB", nullptr, 80, 80, 32, 108,
   {48 << 10, 163 << 10, 164 << 10, 1024, 128}, {2048, 32},
   {1024, 1024, 64}, {0x7fffffff, 65535, 65535}, 0,
   40339, 40, 1410, 1215, 5120},
  {"h100", "NVIDIA H100 80GB HBM3", nullptr, 90, 90, 32, 132,
   {48 << 10, 227 << 10, 228 << 10, 1024, 128}, {2048, 32},
   {1024, 1024, 64}, {0x7fffffff, 65535, 65535}, 0,
   81079, 50, 1980, 2619, 5120},
  // One of the two dies, each of which is a device.
  {"mi250x", "AMD Instinct MI250X", "gfx90a", 90, 80, 64, 110,
   {64 << 10, 64 << 10, 64 << 10, 0, 512}, {2048, 32},
   {1024, 1024, 1024}, {0x7fffffff, 65535, 65535}, 0xffffffff,
   65520, 8, 1700, 1600, 4096},
};
// clang-format on

inline const Gpu* find_gpu(std::string_view key) {
  for (const Gpu& gpu : gpus) {
    if (key == gpu.key) return &gpu;
  }
  return nullptr;
}

// "a100, h100 or mi250x"
inline std::string gpu_keys() {
  std::string keys;
  for (const Gpu& gpu : gpus) keys.append(keys.empty() ? "" : &gpu + 1 == std::end(gpus) ? " or " : ", ") += gpu.key;
  return keys;
}

}  // namespace lockstep::detail
