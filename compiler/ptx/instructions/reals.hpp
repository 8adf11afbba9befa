// Floating-point values of any format, as the floats and doubles in which IR computes with them.
#pragma once

#include "arithmetic.hpp"

namespace lockstep::detail::ptx {

// In the order of the library's rounding::Mode.
enum class Rounding : unsigned { nearest, zero, up, down };

// From .rn and its kin, or .rni and its kin.
Rounding rounding_of(const Step& s);

// The library's name for a function on the type: `widen_f16`, `add_f64`.
std::string typed(StringRef name, DataType type);

// Calls that function with the instruction's rounding as its last argument.
Value* call_rounded(Step& s, StringRef name, DataType type, ArrayRef<Value*> arguments);

// One element of an operand, exactly. Under .ftz a subnormal becomes zero.
Value* read_real(Step& s, unsigned index, DataType type, unsigned element = 0);

// Makes an element of the result of a float or a double, with the instruction's rounding, .ftz, .sat and .relu.
Value* finish_real(Step& s, Value* value, DataType type);

bool flushes(const Step& s, DataType type);

// Under .ftz, a GPU rounds as if the exponent had no bound, and flushes afterwards. So a result that only a subnormal's
// coarser rounding has raised to a normal number is flushed too. `twice` is twice the value, not yet finished.
Value* flush_if_tiny(Step& s, Value* result, Value* twice, DataType type);

const fltSemantics& format_of(DataType type);

}  // namespace lockstep::detail::ptx
