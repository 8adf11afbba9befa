#include "launches.hpp"

#include <algorithm>

#include "lexer.hpp"

namespace lockstep::detail::dialect {
namespace {

bool three(const Tokens& tokens, size_t index, std::string_view bracket) {
  return tokens[index] == bracket && tokens[index + 1] == bracket && tokens[index + 2] == bracket;
}

bool takes_condition(const Tokens& tokens, size_t index) {
  return tokens.is_one_of(index, {"if", "for", "while", "switch", "constexpr"});
}

// Whether the token can be the last of an operand, rather than of whatever stands before the launch.
bool ends_operand(const Tokens& tokens, size_t index) {
  if (tokens.is(index, TokenKind::identifier)) {
    return !takes_condition(tokens, index) && !tokens.is_one_of(index, {"else", "do", "return"});
  }
  if (tokens[index] == ")") return !takes_condition(tokens, tokens.partner(index) - 1);
  return tokens.is_one_of(index, {"]", ">"});
}

bool opens_launch(const Tokens& tokens, size_t index) {
  return three(tokens, index, "<") && tokens[index - 1] != "operator" && tokens[index - 1] != "<" &&
         tokens[index + 3] != "<";
}

// The configuration may end in templates, so the closing brackets are the last three before a parenthesis. A macro may
// hold a launch without its arguments: then they are the first three.
std::optional<size_t> find_launch_close(const Tokens& tokens, size_t open) {
  std::optional<size_t> first, before_arguments;
  int depth = 0;
  for (size_t i = open + 3; i < tokens.size() && depth >= 0; ++i) {
    depth += tokens.is_one_of(i, {"(", "[", "{"}) - tokens.is_one_of(i, {")", "]", "}"});
    if (depth != 0) continue;
    if (tokens.is_one_of(i, {";", "#"}) && first) break;
    if (tokens[i] == ";" || opens_launch(tokens, i)) break;
    if (!three(tokens, i, ">") || tokens[i + 3] == ">") continue;
    if (!first) first = i;
    if (tokens[i + 3] == "(") before_arguments = i;
  }
  return before_arguments ? before_arguments : first;
}

size_t find_kernel_begin(const Tokens& tokens, size_t open) {
  for (size_t last = open - 1; last < tokens.size();) {
    if (tokens[last] == ">") {
      last = tokens.angle_partner(last) - 1;
    } else if (tokens.is_one_of(last, {")", "]"})) {
      const size_t begin = tokens.partner(last);
      if (!ends_operand(tokens, begin - 1)) return begin;
      last = begin - 1;
    } else {
      const size_t before = tokens[last - 1] == "template" ? last - 2 : last - 1;
      if (!tokens.is_one_of(before, {"::", ".", "->"})) return last;
      if (!ends_operand(tokens, before - 1)) return before;
      last = before - 1;
    }
  }
  return Tokens::none;
}

// Any spaces between the three brackets go after them, so that lines and columns stay.
void join(const Tokens& tokens, size_t first, std::string_view text, std::string& joined) {
  const auto begin = joined.begin() + (tokens[first].data() - text.data());
  const auto last = joined.begin() + (tokens[first + 2].data() - text.data());
  const auto middle = begin + (tokens[first + 1].data() - tokens[first].data());
  std::rotate(begin + 1, middle, middle + 1);
  std::rotate(begin + 2, last, last + 1);
}

}  // namespace

void spell_launch_as_call(const Tokens& tokens, size_t open, Edits& edits) {
  if (!opens_launch(tokens, open)) return;
  const std::optional<size_t> close = find_launch_close(tokens, open);
  if (!close || tokens[*close + 3] != "(" || tokens.partner(*close + 3) == Tokens::none) {
    return edits.refuse(open, "expected '>>>(arguments)' after '<<<'");
  }
  const size_t kernel = ends_operand(tokens, open - 1) ? find_kernel_begin(tokens, open) : Tokens::none;
  if (kernel >= open) {
    return edits.refuse(open,
                        "expected a kernel before '<<<'; put any comparison among its template arguments in "
                        "parentheses");
  }
  edits.replace(open, "(::lockstep::detail::Chevrons(");
  edits.erase({open + 1, open + 3});
  edits.replace(*close, "),");
  edits.erase({*close + 1, *close + 3});
  edits.move({kernel, open}, *close + 3);
  edits.insert(tokens.partner(*close + 3), ")");
}

std::optional<std::string> join_launch_brackets(std::string_view text) {
  const Tokens tokens = lex(text);
  std::string joined(text);
  for (size_t i = 0; i < tokens.size(); ++i) {
    const std::optional<size_t> close = opens_launch(tokens, i) ? find_launch_close(tokens, i) : std::nullopt;
    if (!close) continue;
    join(tokens, i, text, joined);
    join(tokens, *close, text, joined);
  }
  return joined != text ? std::optional(joined) : std::nullopt;
}

}  // namespace lockstep::detail::dialect
