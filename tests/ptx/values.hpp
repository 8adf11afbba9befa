// The operands that each instruction is tried on: every pair of 32 edge values, and then as many seeded ones.
#pragma once

#include <algorithm>
#include <cstdint>
#include <random>

constexpr unsigned edge_count = 32, value_count = 2 * edge_count * edge_count;

// `count` is a distance or a position, and so mostly small.
enum class Kind { b16, b32, b64, count, f16, bf16, f16x2, bf16x2, f32, f64, end };

struct RealFormat {
  int exponent_bits, fraction_bits;

  int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  int highest() const { return (1 << exponent_bits) - 1; }
  uint64_t ones() const { return (uint64_t{1} << fraction_bits) - 1; }
  uint64_t number(bool is_negative, int exponent, uint64_t fraction) const {
    return (uint64_t{is_negative} << exponent_bits | std::clamp(exponent, 0, highest())) << fraction_bits | fraction;
  }
  bool is_nan(uint64_t bits) const { return (bits & number(false, highest(), ones())) > number(false, highest(), 0); }
};

inline RealFormat format_of(Kind kind) {
  if (kind == Kind::f16 || kind == Kind::f16x2) return {5, 10};
  if (kind == Kind::bf16 || kind == Kind::bf16x2) return {8, 7};
  return kind == Kind::f32 ? RealFormat{8, 23} : RealFormat{11, 52};
}

inline uint64_t edge_real(RealFormat format, unsigned index) {
  const int one = format.bias(), top = format.highest();
  const uint64_t ones = format.ones(), half = ones / 2 + 1;
  const std::pair<int, uint64_t> edges[edge_count / 2] = {
      {0, 0},       {0, 1},       {0, ones},       {1, 0},   {top - 1, ones}, {top, 0},    {top, half},
      {top, 5},     {one, 0},     {one - 1, ones}, {one, 1}, {one - 1, 0},    {one, half}, {one + 1, half / 2},
      {top - 1, 0}, {one + 31, 0}};
  return format.number(index % 2 != 0, edges[index / 2].first, edges[index / 2].second);
}

// Many lie near a tie, or near the end of a narrower type's range.
inline uint64_t seeded_real(RealFormat format, std::mt19937_64& random) {
  const int one = format.bias();
  const std::pair<int, int> ranges[] = {{0, format.highest()}, {one - 2, 4},    {one - 2, 4}, {one - 26, 44},
                                        {one - 2, 68},         {one - 151, 28}, {0, 3},       {one + 124, 5}};
  const auto [lowest, width] = ranges[random() % 8];
  const int exponent = std::min(lowest + static_cast<int>(random() % width), format.highest() - 1);
  const uint64_t low_bits = format.ones() >> random() % format.fraction_bits, shape = random() % 4;
  const uint64_t fraction = random() & format.ones();
  return format.number(random() % 2 != 0, exponent,
                       shape == 0   ? fraction & ~low_bits
                       : shape == 1 ? fraction | low_bits
                                    : fraction);
}

inline uint64_t edge_integer(unsigned bits, unsigned index) {
  const int64_t highest = INT64_MAX >> (64 - bits);
  const int64_t edges[edge_count] = {
      0,  1,   2,    7,    8,       15,       16,           31,         32,         33,           63,
      64, 127, 128,  255,  256,     0x7fff,   0x8000,       0xffff,     0x10001,    0x7fffff,     0x800000,
      -1, -2,  -128, -129, highest, -highest, -highest - 1, 0x80ff7f01, 0xffffffff, -0x80000001LL};
  return edges[index];
}

inline uint64_t seeded_integer(unsigned bits, std::mt19937_64& random) {
  const uint64_t shape = random() % 4, value = random() >> (64 - bits), distance = random() % bits;
  return shape == 0 ? value >> distance : shape == 1 ? ~(value >> distance) : value;
}

// Bits beyond the kind's width mean nothing.
inline uint64_t operand_value(Kind kind, unsigned operand, unsigned index, std::mt19937_64& random) {
  const bool is_edge = index < edge_count * edge_count;
  const unsigned edge = (operand == 0 ? index : operand == 1 ? index / edge_count : random()) % edge_count;
  if (kind == Kind::count && !is_edge) return random() % 68;
  const unsigned bits = kind == Kind::b16 ? 16 : kind == Kind::b64 ? 64 : 32;
  if (kind <= Kind::count) return is_edge ? edge_integer(bits, edge) : seeded_integer(bits, random);
  const uint64_t value = is_edge ? edge_real(format_of(kind), edge) : seeded_real(format_of(kind), random);
  return kind == Kind::f16x2 || kind == Kind::bf16x2 ? value | seeded_real(format_of(kind), random) << 16 : value;
}
