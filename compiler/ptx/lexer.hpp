// PTX text as tokens.
#pragma once

#include "compiler/passes/llvm.hpp"

namespace lockstep::detail::ptx {

// A word keeps its dots, so `ld.shared::cta.u32`, `.reg` and `%tid.x` are each one.
enum class TokenKind { word, number, text, punctuation, end };

struct Token {
  TokenKind kind;
  StringRef spelling;
  unsigned line = 0;
};

// Takes any text, and ends the list with a token of the kind `end`. The tokens point into the text.
std::vector<Token> lex(StringRef text);

}  // namespace lockstep::detail::ptx
