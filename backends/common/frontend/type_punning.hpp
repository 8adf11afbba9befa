// CUDA's intrinsics that read a number's bits as another type.
#pragma once

#include "../device/bits.hpp"

inline int __float_as_int(float x) { return lockstep::detail::bits_as<int>(x); }
inline unsigned __float_as_uint(float x) { return lockstep::detail::bits_as<unsigned>(x); }
inline float __int_as_float(int x) { return lockstep::detail::bits_as<float>(x); }
inline float __uint_as_float(unsigned x) { return lockstep::detail::bits_as<float>(x); }
inline long long __double_as_longlong(double x) { return lockstep::detail::bits_as<long long>(x); }
inline double __longlong_as_double(long long x) { return lockstep::detail::bits_as<double>(x); }

inline int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
inline double __hiloint2double(int high, int low) {
  return lockstep::detail::bits_as<double>(static_cast<unsigned long long>(high) << 32 | static_cast<unsigned>(low));
}
