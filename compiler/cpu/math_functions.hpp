// The functions of C's math library that the passes know.
#pragma once

#include "compiler/passes/llvm.hpp"

namespace lockstep::detail::simd {

// A limit on the result instead: SLEEF gives infinity a little too early.
inline constexpr double until_it_overflows = -1;

struct MathFunction {
  StringLiteral name;  // Of the form for double.

  // An intrinsic that gives the same bits, if there is one.
  Intrinsic::ID intrinsic = Intrinsic::not_intrinsic;

  // The accuracy in the name of SLEEF's form, if that stays within CUDA's bound, and the magnitudes up to which it does
  // for float and for double. Zero means all.
  StringLiteral sleef = "";
  double float_limit = 0;
  double double_limit = 0;
};

// Null for any other call. The function has no effect but on errno.
const MathFunction* math_function_of(const Function* callee);

}  // namespace lockstep::detail::simd
