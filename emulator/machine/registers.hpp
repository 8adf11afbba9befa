// The numbers of a wavefront's registers, and the sets and rows that hold them.
#pragma once

#include <immintrin.h>

#include <array>
#include <cstdint>
#include <cstring>

namespace lockstep::emulator {

inline constexpr int lane_count = 64;
inline constexpr uint64_t all_lanes = ~uint64_t{0};

// Up to `exec_register` these are the hardware's numbers. Two registers from `zero_register` on always hold zero.
inline constexpr int flat_scratch_register = 102, vcc_register = 106, m0_register = 124, exec_register = 126,
                     zero_register = 128, scc_register = 130, scalar_count = 132;
// The accumulation registers follow the ordinary vector registers.
inline constexpr int first_accumulator = 256, vector_count = 512;

// Counts the vector registers first, and then the scalar ones.
struct RegisterRange {
  int first = 0, count = 0;

  bool holds(int index) const { return index >= first && index < first + count; }
};

class RegisterSet {
 public:
  static constexpr int size = 768;

  bool holds(int index) const { return words_[index / 64] >> index % 64 & 1; }
  void add(int index) { words_[index / 64] |= uint64_t{1} << index % 64; }
  void remove(int index) { words_[index / 64] &= ~(uint64_t{1} << index % 64); }
  void add(RegisterRange range) {
    for (int i = 0; i < range.count; ++i) add(range.first + i);
  }
  bool meets(const RegisterSet& other) const {
    const auto part = [&](int i) {
      return _mm256_and_si256(reinterpret_cast<const __m256i*>(words_.data())[i],
                              reinterpret_cast<const __m256i*>(other.words_.data())[i]);
    };
    const __m256i common = _mm256_or_si256(_mm256_or_si256(part(0), part(1)), part(2));
    return !_mm256_testz_si256(common, common);
  }

 private:
  alignas(32) std::array<uint64_t, size / 64> words_{};
};

// One register of all lanes. A value of 64 bits has its upper half in the next row.
struct alignas(32) Row {
  uint32_t lanes[lane_count];

  uint32_t& operator[](int lane) { return lanes[lane]; }
  uint32_t operator[](int lane) const { return lanes[lane]; }
  __m256i* parts() { return reinterpret_cast<__m256i*>(lanes); }
  const __m256i* parts() const { return reinterpret_cast<const __m256i*>(lanes); }
};

template <class To, class From>
To bit_cast(From from) {
  return __builtin_bit_cast(To, from);
}

inline void fill(Row& row, uint32_t value) {
  for (int i = 0; i < 8; ++i) row.parts()[i] = _mm256_set1_epi32(value);
}

inline void copy(Row& to, const Row& from) {
  for (int i = 0; i < 8; ++i) to.parts()[i] = from.parts()[i];
}

// Eight lanes, each with its bit of the mask as its sign.
inline __m256i signs_of_part(uint64_t mask, int part) {
  const __m256i half = _mm256_set1_epi32(mask >> part / 4 * 32);
  const int top = 31 - part % 4 * 8;
  return _mm256_sllv_epi32(half, _mm256_setr_epi32(top, top - 1, top - 2, top - 3, top - 4, top - 5, top - 6, top - 7));
}

inline void copy(Row& to, const Row& from, uint64_t mask) {
  if (mask == all_lanes) return copy(to, from);
  for (int i = 0; i < 8; ++i) {
    to.parts()[i] =
        _mm256_castps_si256(_mm256_blendv_ps(_mm256_castsi256_ps(to.parts()[i]), _mm256_castsi256_ps(from.parts()[i]),
                                             _mm256_castsi256_ps(signs_of_part(mask, i))));
  }
}

// A row of truth values has each in its lane's sign bit.
inline void expand(Row& row, uint64_t mask) {
  for (int i = 0; i < 8; ++i) row.parts()[i] = signs_of_part(mask, i);
}

inline uint64_t gather_signs(const Row& row) {
  uint64_t mask = 0;
  for (int i = 0; i < 8; ++i) mask |= uint64_t(_mm256_movemask_ps(_mm256_castsi256_ps(row.parts()[i]))) << 8 * i;
  return mask;
}

inline int first_lane(uint64_t mask) { return mask ? __builtin_ctzll(mask) : 0; }

template <class Visit>
void for_lanes(uint64_t mask, Visit visit) {
  for (; mask; mask &= mask - 1) visit(__builtin_ctzll(mask));
}

inline uint64_t wide_lane(const Row* rows, int lane) { return rows[0][lane] | uint64_t{rows[1][lane]} << 32; }

}  // namespace lockstep::emulator
