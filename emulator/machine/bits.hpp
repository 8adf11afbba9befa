// Operations on bits that scalar and vector instructions share.
#pragma once

#include <cstdint>
#include <type_traits>

namespace lockstep::emulator {

template <class T>
inline constexpr uint32_t width_of = 8 * sizeof(T);

template <class T>
T reverse_bits(T value) {
  for (uint32_t step = width_of<T> / 2; step > 0; step /= 2) {
    const T low = T(~T{0}) / ((T{1} << step) + 1);
    value = (value & low) << step | (value >> step & low);
  }
  return value;
}

// These three give -1 if there is no such bit.
template <class T>
uint32_t lowest_one(T value) {
  return value ? __builtin_ctzll(value) : -1;
}

template <class T>
uint32_t zeros_above_highest_one(T value) {
  return value ? __builtin_clzll(value) - (64 - width_of<T>) : -1;
}

template <class T>
uint32_t leading_sign_bits(T value) {
  return zeros_above_highest_one(std::make_unsigned_t<T>(value < 0 ? ~value : value));
}

// The field is sign-extended if T is signed.
template <class T>
T extract_field(T value, uint32_t offset, uint32_t bits) {
  const uint32_t unused = bits < width_of<T> ? (width_of<T> - bits) % width_of<T> : 0;
  return bits == 0 ? 0 : T(std::make_unsigned_t<T>(value >> offset % width_of<T>) << unused) >> unused;
}

template <class T>
T field_mask(uint32_t bits, uint32_t offset) {
  return ((T{1} << bits % width_of<T>)-1) << offset % width_of<T>;
}

}  // namespace lockstep::emulator
