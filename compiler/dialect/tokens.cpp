#include "tokens.hpp"

#include <algorithm>
#include <utility>

namespace lockstep::detail::dialect {

Tokens::Tokens(std::vector<Token> tokens) : tokens_(std::move(tokens)), partners_(tokens_.size(), none) {
  std::vector<size_t> open;
  for (size_t i = 0; i < size(); ++i) {
    if (!is(i, TokenKind::punctuation)) continue;
    if (is_one_of(i, {"(", "[", "{"})) open.push_back(i);
    if (!is_one_of(i, {")", "]", "}"}) || open.empty()) continue;
    partners_[i] = open.back();
    partners_[open.back()] = i;
    open.pop_back();
  }
}

bool Tokens::is_one_of(size_t index, std::initializer_list<std::string_view> texts) const {
  return std::find(texts.begin(), texts.end(), (*this)[index]) != texts.end();
}

bool Tokens::are(size_t first, std::initializer_list<std::string_view> texts) const {
  return std::all_of(texts.begin(), texts.end(), [&](std::string_view text) { return (*this)[first++] == text; });
}

size_t Tokens::angle_partner(size_t bracket) const {
  const bool forward = (*this)[bracket] == "<";
  int depth = 0;
  for (size_t i = bracket; i < size() && (*this)[i] != ";"; forward ? ++i : --i) {
    if (is_one_of(i, {"(", "[", "{", ")", "]", "}"})) {
      if (is_one_of(i, {"(", "[", "{"}) != forward) break;
      i = partner(i);
    } else if ((*this)[i] == ">") {
      --depth;
    } else if ((*this)[i] == "<" && (*this)[i + 1] != "<" && !is(i - 1, TokenKind::literal) &&
               !is_one_of(i - 1, {"<", ")", "]"})) {  // Those are shifts and comparisons.
      ++depth;
    }
    if (depth == 0) return i;
  }
  return none;
}

}  // namespace lockstep::detail::dialect
