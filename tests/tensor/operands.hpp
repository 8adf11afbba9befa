// Operands for products, a different kind for each warp. Those narrower than a double leave every sum exact, since a
// GPU adds them in a way of its own.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>

#include "digest.hpp"

struct Format {
  int bits;
  int exponent_bits = 0;  // None in an integer.
  int fraction_bits = 0;  // Any further bits are ignored.

  int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  int least_exponent() const { return 1 - bias() - fraction_bits; }
  int ignored_bits() const { return bits - 1 - exponent_bits - fraction_bits; }
  uint64_t sign() const { return uint64_t{1} << (bits - 1); }
  uint64_t infinity() const { return ((uint64_t{1} << exponent_bits) - 1) << (bits - 1 - exponent_bits); }

  // `whole` * 2^`exponent`, which must fit.
  uint64_t encode(uint64_t whole, int exponent) const {
    if (whole == 0) return 0;
    const int unit = std::max(least_exponent(), exponent + std::ilogb(static_cast<double>(whole)) - fraction_bits);
    const uint64_t field = unit - least_exponent();
    return ((field << fraction_bits) + (whole << (exponent - unit))) << ignored_bits();
  }
};

constexpr Format e4m3{8, 4, 3}, e5m2{8, 5, 2}, f16{16, 5, 10}, bf16{16, 8, 7}, tf32{32, 8, 10}, f32{32, 8, 23},
    f64{64, 11, 52}, b1{1}, s4{4}, u4{4}, s8{8}, u8{8}, s32{32};

enum Kind { long_a, long_b, specials, subnormals, large, zeros, rough, kinds };
enum Role { role_a, role_b, role_c };

// Each warp has so many words for each operand, and for each of its results.
constexpr unsigned slab = 512;

class Operands {
 public:
  Operands(Format a, Format b, Format c) : formats_{a, b, c} {}

  // A, B and C of the first warp, then those of the next.
  Words make() {
    Words words(kinds * 3 * slab);
    for (unsigned part = 0; part < kinds * 3; ++part) {
      const Role role = static_cast<Role>(part % 3);
      const Kind kind = static_cast<Kind>(part / 3);
      const Format format = formats_[role];
      for (unsigned bit = 0; bit < 32 * slab; bit += format.bits) {
        const uint64_t value = format.exponent_bits == 0 ? integer(role, kind) : real(role, kind);
        words[part * slab + bit / 32] |= (value & (2 * format.sign() - 1)) << bit % 32;
        if (format.bits == 64) words[part * slab + bit / 32 + 1] = value >> 32;
      }
    }
    return words;
  }

 private:
  uint64_t integer(Role role, Kind kind) {
    const uint64_t sign = formats_[role].sign();
    if (role == role_c && kind != rough) return sign + random_.below(2 << 2 * kind) - (1 << 2 * kind);
    if (kind == large) return sign - random_.below(2);
    return kind == zeros ? -uint64_t{random_.below(2)} : random_.next();
  }

  uint64_t real(Role role, Kind kind) {
    const Format format = formats_[role], a = formats_[role_a];
    const uint64_t sign = random_.below(2) * format.sign();
    const uint64_t noise = random_.below(1 << format.ignored_bits());
    const int digits = std::min(format.fraction_bits, 10);
    const auto number = [&](int bits, int exponent) {
      return sign | format.encode(random_.below(1 << bits), exponent) | noise;
    };
    // Only in double does a GPU give a sum of negative zeros its sign.
    if (kind == zeros && role == role_c && format.bits < 64) return 0;
    if (kind == zeros) return role == role_b ? format.encode(1, 0) : random_.below(32) != 0 ? format.sign() : 0;
    if (kind == rough && format.bits == 64) {
      const uint64_t whole = random_.next() >> (63 - format.fraction_bits);
      return sign | format.encode(whole, -format.fraction_bits - static_cast<int>(random_.below(3))) | noise;
    }
    if (kind == specials && random_.below(100) == 0) {
      const bool has_infinity = format.exponent_bits > 4;
      return sign | (has_infinity && random_.below(3) != 0 ? format.infinity() : format.sign() - 1);
    }
    if (role == role_b) return number(kind == long_b ? digits + 1 : 2, 0);
    const int exponent = kind == subnormals ? a.least_exponent() : kind == large ? std::min(a.bias() - 4, 4) : -2;
    return number(role == role_a && kind == long_b ? 2 : digits + (kind != subnormals), exponent);
  }

  Format formats_[3];
  Random random_;
};

// The payloads of NaNs differ between processors.
inline void unify_nans(uint32_t* words, unsigned count, Format format) {
  if (format.exponent_bits == 0) return;
  char* const bytes = reinterpret_cast<char*>(words);
  for (unsigned byte = 0; byte < 4 * count; byte += format.bits / 8) {
    uint64_t value = 0;
    std::memcpy(&value, bytes + byte, format.bits / 8);
    if ((value & (format.sign() - 1)) > format.infinity()) std::memset(bytes + byte, 0xff, format.bits / 8);
  }
}
