#include "lexer.hpp"

#include <llvm/ADT/StringExtras.h>

namespace lockstep::detail::ptx {
namespace {

bool is_in_word(char letter) { return isAlnum(letter) || letter == '_' || letter == '$' || letter == '.'; }

size_t word_length(StringRef text) {
  size_t length = 1;
  while (length < text.size()) {
    const bool is_qualified = text.substr(length).starts_with("::");
    if (!is_qualified && !is_in_word(text[length])) break;
    length += is_qualified ? 2 : 1;
  }
  return length;
}

size_t number_length(StringRef text) {
  const size_t length = text.take_while(is_in_word).size();
  const bool is_decimal = text.take_front(length - 1).find_first_not_of("0123456789.") == StringRef::npos;
  const StringRef rest = text.drop_front(length);
  const bool has_signed_exponent =
      is_decimal && toLower(text[length - 1]) == 'e' && (rest.starts_with("-") || rest.starts_with("+"));
  return has_signed_exponent ? length + 1 + rest.drop_front().take_while(isDigit).size() : length;
}

Token first_token(StringRef text) {
  const char first = text[0], second = text.size() > 1 ? text[1] : ' ';
  if (isDigit(first) || (first == '.' && isDigit(second))) {
    return {TokenKind::number, text.take_front(number_length(text))};
  }
  if (is_in_word(first) || (first == '%' && is_in_word(second))) {
    return {TokenKind::word, text.take_front(word_length(text))};
  }
  if (const size_t end = first == '"' ? text.find('"', 1) : StringRef::npos; end != StringRef::npos) {
    return {TokenKind::text, text.take_front(end + 1)};
  }
  // A text or a comment that never ends takes all the rest, so that its end is sought only once.
  if (first == '"' || text.starts_with("/*")) return {TokenKind::punctuation, text};
  return {TokenKind::punctuation, text.take_front(text.starts_with("<<") || text.starts_with(">>") ? 2 : 1)};
}

}  // namespace

std::vector<Token> lex(StringRef text) {
  std::vector<Token> tokens;
  unsigned line = 1;
  for (const char* counted = text.begin(); !(text = text.ltrim()).empty();) {
    line += std::count(counted, text.begin(), '\n');
    counted = text.begin();
    if (text.starts_with("//")) {
      text = text.substr(text.find('\n'));
    } else if (text.starts_with("/*") && text.drop_front(2).contains("*/")) {
      text = text.drop_front(2).split("*/").second;
    } else {
      tokens.push_back(first_token(text));
      tokens.back().line = line;
      text = text.drop_front(tokens.back().spelling.size());
    }
  }
  tokens.push_back({TokenKind::end, "", line});
  return tokens;
}

}  // namespace lockstep::detail::ptx
