// What the programs here share: seeded bits, arrays on the device, and a line of output for each array of results.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "../support/scramble.hpp"

using Words = std::vector<uint32_t>;

class Random {
 public:
  uint64_t next() { return scramble(state_ += 0x9e3779b97f4a7c15); }
  unsigned below(unsigned end) { return next() % end; }

 private:
  uint64_t state_ = 0;
};

class DeviceWords {
 public:
  explicit DeviceWords(const Words& words) : count_(words.size()) {
    cudaMalloc(&words_, 4 * count_);
    cudaMemcpy(words_, words.data(), 4 * count_, cudaMemcpyHostToDevice);
  }
  DeviceWords(const DeviceWords&) = delete;
  ~DeviceWords() { cudaFree(words_); }

  uint32_t* get() const { return words_; }

  Words read() const {
    Words words(count_);
    const cudaError_t status = cudaMemcpy(words.data(), words_, 4 * count_, cudaMemcpyDeviceToHost);
    if (status != cudaSuccess) std::printf("%s\n", cudaGetErrorName(status));
    return words;
  }

 private:
  size_t count_;
  uint32_t* words_ = nullptr;
};

// With ALL_WORDS in the environment the words follow, for finding where two machines differ.
inline void print_digest(const std::string& name, const Words& words) {
  uint64_t digest = 0;
  for (const uint32_t word : words) digest = scramble(digest + word + 1);
  std::printf("%016llx %s\n", static_cast<unsigned long long>(digest), name.c_str());
  if (std::getenv("ALL_WORDS") == nullptr) return;
  for (const uint32_t word : words) std::printf(" %x", word);
  std::printf("\n");
}
