// Splits C++ text into tokens.
#pragma once

#include "source.hpp"

namespace lockstep::detail::rewriter {

struct Lexed {
  std::vector<Token> tokens;
  std::vector<std::string_view> directives;
};

// Accepts any text: what is not C++ is left for the compiler to refuse.
Lexed lex(std::string_view text, Stage stage);

}  // namespace lockstep::detail::rewriter
