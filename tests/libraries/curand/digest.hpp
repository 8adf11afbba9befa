// Sums up many values in one number, so that a test can hold what an H100 gave.
#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

// FNV-1a, by words.
struct Digest {
  uint32_t value = 2166136261;

  template <class T>
  void add(const std::vector<T>& values) {
    std::vector<uint32_t> words(values.size() * sizeof(T) / sizeof(uint32_t));
    std::memcpy(words.data(), values.data(), values.size() * sizeof(T));
    for (const uint32_t word : words) {
      value = (value ^ word) * 16777619;
      // Otherwise a word's upper bits would never reach the lower ones.
      value ^= value >> 15;
    }
  }
};

template <class T>
uint32_t digest_of(const std::vector<T>& values) {
  Digest digest;
  digest.add(values);
  return digest.value;
}
