// Prints the header of the tables with which XORWOW and MRG32k3a skip ahead. CMake runs it.
//
// A step of either is a linear map A, so A^n = p(A), where p is x^n modulo the characteristic polynomial of A.
// A table holds p for each value of each digit of n.
#include <algorithm>
#include <array>
#include <bitset>
#include <cstdio>
#include <string>
#include <vector>

#include "include/lockstep/curand/recurrences.hpp"

namespace lockstep::detail::curand {
namespace {

using Words = std::vector<uint32_t>;

// Polynomials over GF(2), modulo that of the xorshift.
struct XorwowPolynomial {
  static constexpr int digit_bits = xorwow_digit_bits;
  static constexpr int degree = 32 * xorwow_words;
  using Bits = std::bitset<2 * degree + 1>;

  // Berlekamp and Massey's algorithm finds the recurrence of one bit of the words. As the period is full, it is A's.
  static Bits characteristic() {
    Words words(xorwow_words, 1);
    Bits history, taps = 1, earlier_taps = 1;
    for (int n = 0, length = 0; n < 2 * degree; ++n) {
      words.push_back(next_xorshift_word(words[n], words.back()));
      history = history << 1 | Bits(words.back() & 1);
      earlier_taps <<= 1;
      if ((history & taps).count() % 2 == 0) continue;
      const Bits before = taps;
      taps ^= earlier_taps;
      if (2 * length > n) continue;
      length = n + 1 - length;
      earlier_taps = before;
    }
    Bits reversed;
    for (int i = 0; i <= degree; ++i) reversed[i] = taps[degree - i];
    return reversed;
  }

  static XorwowPolynomial power_of_x(int exponent) { return {Bits(1) << exponent}; }

  XorwowPolynomial operator*(const XorwowPolynomial& other) const {
    static const Bits modulus = characteristic();
    Bits product;
    for (int i = degree - 1; i >= 0; --i) {
      product <<= 1;
      if (product[degree]) product ^= modulus;
      if (other.bits[i]) product ^= bits;
    }
    return {product};
  }

  Words words() const {
    Words packed(xorwow_words);
    for (int i = 0; i < degree; ++i) packed[i / 32] |= static_cast<uint32_t>(bits[i]) << (i % 32);
    return packed;
  }

  Bits bits;
};

// A polynomial for each half of MRG32k3a.
struct MrgPolynomial {
  static constexpr int digit_bits = mrg_digit_bits;
  using Coefficients = std::array<uint32_t, 3>;

  template <class Half>
  static Coefficients multiply(const Coefficients& a, const Coefficients& b) {
    const Coefficients cube = {Half::next(1, 0, 0), Half::next(0, 1, 0), Half::next(0, 0, 1)};
    Coefficients product = {};
    for (int i = 2; i >= 0; --i) {
      const Coefficients shifted = {0, product[0], product[1]};
      const uint32_t carry = product[2];
      for (int k = 0; k < 3; ++k) {
        product[k] = Half::residue(shifted[k] + Half::product(carry, cube[k]) + Half::product(a[k], b[i]));
      }
    }
    return product;
  }

  static MrgPolynomial power_of_x(int exponent) {
    MrgPolynomial power = {};
    power.first[exponent] = power.second[exponent] = 1;
    return power;
  }

  MrgPolynomial operator*(const MrgPolynomial& other) const {
    return {multiply<FirstMrgHalf>(first, other.first), multiply<SecondMrgHalf>(second, other.second)};
  }

  Words words() const { return {first[0], first[1], first[2], second[0], second[1], second[2]}; }

  Coefficients first, second;
};

// The table for jumps of up to 2^count_bits units, each of 2^unit_bits steps. As a function's static variable, it
// serves the host and the device, and gets into a program only if that uses it.
template <class Polynomial>
std::string table(const std::string& name, int unit_bits, int count_bits = 64) {
  Polynomial unit = Polynomial::power_of_x(1);
  for (int i = 0; i < unit_bits; ++i) unit = unit * unit;
  std::string text = "__host__ __device__ inline const unsigned* " + name + "() {\nstatic const unsigned table[] = {\n";
  for (int left = count_bits; left > 0; left -= Polynomial::digit_bits) {
    Polynomial power = Polynomial::power_of_x(0);
    for (int digit = 0; digit < 1 << std::min(left, Polynomial::digit_bits); ++digit, power = power * unit) {
      for (const uint32_t word : power.words()) text += std::to_string(word) + "U,";
      text += '\n';
    }
    unit = power;
  }
  return text + "};\nreturn table;\n}\n";
}

std::string header() {
  return "// The polynomials with which cuRAND's generators skip ahead.\n// Generated: do not edit.\n#pragma once\n"
         "#include <cuda_runtime.h>\nnamespace lockstep { namespace detail { namespace curand {\n" +
         table<XorwowPolynomial>("xorwow_offset_jumps", xorwow_digit_bits, 64 - xorwow_digit_bits) +
         table<XorwowPolynomial>("xorwow_subsequence_jumps", 67) + table<MrgPolynomial>("mrg_offset_jumps", 0) +
         table<MrgPolynomial>("mrg_subsequence_jumps", 76) + table<MrgPolynomial>("mrg_sequence_jumps", 127) + "}}}\n";
}

}  // namespace
}  // namespace lockstep::detail::curand

int main() { return std::fputs(lockstep::detail::curand::header().c_str(), stdout) < 0 ? 1 : 0; }
