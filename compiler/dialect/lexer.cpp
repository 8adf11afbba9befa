#include "lexer.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace lockstep::detail::dialect {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

// Each function gives the length of what `text` begins with.

size_t through(std::string_view text, std::string_view ending, size_t from) {
  const size_t found = text.find(ending, from);
  return found == std::string_view::npos ? text.size() : found + ending.size();
}

size_t line_length(std::string_view text) { return std::min(text.find('\n'), text.size()); }

size_t word_length(std::string_view text) {
  return std::find_if_not(text.begin(), text.end(), is_word_character) - text.begin();
}

size_t number_length(std::string_view text) {
  size_t length = 1;
  while (length < text.size()) {
    const bool separator = text[length] == '\'' && length + 1 < text.size() && is_word_character(text[length + 1]);
    if (!is_word_character(text[length]) && text[length] != '.' && !separator) break;
    ++length;
  }
  return length;
}

// An open quote ends with its line, as in `#error don't`.
size_t quoted_length(std::string_view text) {
  for (size_t i = 1; i < text.size(); ++i) {
    if (text[i] == text[0]) return i + 1;
    if (text[i] == '\n') return i;
    if (text[i] == '\\') ++i;
  }
  return text.size();
}

size_t raw_string_length(std::string_view text) {
  const size_t open = std::min(text.find('('), text.size());
  return through(text, ")" + std::string(text.substr(1, open - 1)) + "\"", open);
}

size_t punctuation_length(std::string_view text) {
  for (const std::string_view joined : {"::", "->", "...", "==", "!=", "<=", ">="}) {
    if (text.substr(0, joined.size()) == joined) return joined.size();
  }
  return 1;
}

Token read_token(std::string_view text) {
  if (is_digit(text[0])) return {TokenKind::literal, text.substr(0, number_length(text))};
  if (text[0] == '"' || text[0] == '\'') return {TokenKind::literal, text.substr(0, quoted_length(text))};
  const std::string_view word = text.substr(0, word_length(text));
  if (word.empty()) return {TokenKind::punctuation, text.substr(0, punctuation_length(text))};
  const std::string_view rest = text.substr(word.size());
  const bool raw = word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R";
  if (raw && rest.substr(0, 1) == "\"")
    return {TokenKind::literal, text.substr(0, word.size() + raw_string_length(rest))};
  return {TokenKind::identifier, word};
}

}  // namespace

Tokens lex(std::string_view text) {
  std::vector<Token> tokens;
  while (!text.empty()) {
    size_t length = 1;
    if (text.substr(0, 2) == "//") {
      length = line_length(text);
    } else if (text.substr(0, 2) == "/*") {
      length = through(text, "*/", 2);
    } else if (static_cast<unsigned char>(text[0]) > ' ' && text[0] != '\\') {
      tokens.push_back(read_token(text));
      length = tokens.back().text.size();
    }
    text.remove_prefix(length);
  }
  return Tokens(std::move(tokens));
}

}  // namespace lockstep::detail::dialect
