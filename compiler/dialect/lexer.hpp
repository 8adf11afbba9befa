// Splits C++ text into tokens.
#pragma once

#include "tokens.hpp"

namespace lockstep::detail::dialect {

// Accepts any text: what is not C++ is left for the compiler to refuse. Directives are split too, since macros hold
// code. The tokens point into the text.
Tokens lex(std::string_view text);

}  // namespace lockstep::detail::dialect
