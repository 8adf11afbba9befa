#include "launches.hpp"

namespace lockstep::detail::rewriter {
namespace {

bool three(const Source& source, size_t index, std::string_view bracket) {
  return source[index] == bracket && source[index + 1] == bracket && source[index + 2] == bracket;
}

bool takes_condition(const Source& source, size_t index) {
  return source.is_one_of(index, {"if", "for", "while", "switch", "constexpr"});
}

// Whether the token can be the last of an operand, rather than of whatever stands before the launch.
bool ends_operand(const Source& source, size_t index) {
  if (source.is(index, TokenKind::identifier)) {
    return !takes_condition(source, index) && !source.is_one_of(index, {"else", "do", "return"});
  }
  if (source[index] == ")") return !takes_condition(source, source.partner(index) - 1);
  return source.is_one_of(index, {"]", ">"});
}

void join(Source& source, size_t first) {
  if (source.touches_next(first) && source.touches_next(first + 1)) return;
  source.replace(first, std::string(3, source[first][0]));
  source.replace(first + 1, "");
  source.replace(first + 2, "");
}

}  // namespace

bool opens_launch(const Source& source, size_t index) {
  return three(source, index, "<") && source[index - 1] != "operator" && source[index - 1] != "<" &&
         source[index + 3] != "<";
}

// The configuration may end in templates, so the closing brackets are the last three before a parenthesis. A macro may
// hold a launch without its arguments: then they are the first three.
std::optional<size_t> find_launch_close(const Source& source, size_t open) {
  std::optional<size_t> first, before_arguments;
  int depth = 0;
  for (size_t i = open + 3; i < source.size() && depth >= 0; ++i) {
    depth += source.is_one_of(i, {"(", "[", "{"}) - source.is_one_of(i, {")", "]", "}"});
    if (depth != 0) continue;
    if (source.is_one_of(i, {";", "#"}) && first) break;
    if (source[i] == ";" || opens_launch(source, i)) break;
    if (!three(source, i, ">") || source[i + 3] == ">") continue;
    if (!first) first = i;
    if (source[i + 3] == "(") before_arguments = i;
  }
  return before_arguments ? before_arguments : first;
}

size_t find_kernel_begin(const Source& source, size_t open) {
  if (!ends_operand(source, open - 1)) source.fail(open, "expected a kernel before '<<<'");
  for (size_t last = open - 1;;) {
    if (source[last] == ">") {
      last = source.angle_partner(last) - 1;
    } else if (source.is_one_of(last, {")", "]"})) {
      const size_t begin = source.partner(last);
      if (!ends_operand(source, begin - 1)) return begin;
      last = begin - 1;
    } else {
      const size_t before = source[last - 1] == "template" ? last - 2 : last - 1;
      if (!source.is_one_of(before, {"::", ".", "->"})) return last;
      if (!ends_operand(source, before - 1)) return before;
      last = before - 1;
    }
  }
}

std::optional<std::string> join_launch_brackets(std::string_view text) {
  Source source(text, Stage::written);
  for (size_t i = 0; i < source.size(); ++i) {
    if (!opens_launch(source, i)) continue;
    if (const std::optional<size_t> close = find_launch_close(source, i)) {
      join(source, i);
      join(source, *close);
    }
  }
  if (!source.edited()) return std::nullopt;
  return source.edited_text();
}

}  // namespace lockstep::detail::rewriter
