#include "declarations.hpp"

namespace lockstep::detail::frontend {
namespace {

bool is_qualifier(const Source& source, size_t index) {
  return source.is_one_of(index, {"const", "volatile", "__restrict__", "__restrict", "__volatile__", "__const"});
}

bool is_specifier_without_type(const Source& source, size_t index) {
  return is_qualifier(source, index) || is_cuda_specifier(source, index) ||
         source.is_one_of(index, {"static", "extern", "inline", "__inline__", "__inline", "constexpr", "constinit",
                                  "consteval", "friend", "register", "thread_local", "__extension__", "typename"}) ||
         (source[index - 1] == "extern" && source.is(index, TokenKind::literal));
}

bool is_builtin_type(const Source& source, size_t index) {
  return source.is_one_of(index, {"void", "bool", "char", "short", "int", "long", "signed", "unsigned", "float",
                                  "double", "auto", "wchar_t", "char16_t", "char32_t", "__int128", "_Complex"});
}

// Skips a name such as ::a::b<int>::template c<3>, but not the `::*` of a pointer to a member.
size_t skip_name(const Source& source, size_t i) {
  if (source[i] == "::") ++i;
  while (source.is(i, TokenKind::identifier)) {
    i += source[i] == "template" ? 2 : 1;
    if (source[i - 1] == "operator") break;
    if (source[i] == "<") i = source.angle_partner(i) + 1;
    if (source[i] != "::" || !source.is(i + 1, TokenKind::identifier)) break;
    ++i;
  }
  return i;
}

size_t skip_attributes(const Source& source, size_t i) {
  while (skip_attribute(source, i) != i) i = skip_attribute(source, i);
  return i;
}

// Skips what follows `struct`, `class`, `union` or `enum`.
size_t skip_class(const Source& source, size_t i) {
  if (source.is_one_of(i, {"class", "struct"})) ++i;
  i = skip_name(source, skip_attributes(source, i));
  if (source[i] == ":") {
    while (i < source.size() && !source.is_one_of(i, {"{", ";"})) ++i;
  }
  return source[i] == "{" ? source.skip(i) : i;
}

// Whether the token closes the body of a plain `struct {` or `struct Name {`.
bool closes_class(const Source& source, size_t index) {
  if (source[index] != "}") return false;
  const size_t head = source.partner(index) - 1;
  const auto is_key = [&](size_t i) { return source.is_one_of(i, {"struct", "class", "union", "enum"}); };
  return is_key(head) || (source.is(head, TokenKind::identifier) && is_key(head - 1));
}

}  // namespace

bool is_cuda_specifier(const Source& source, size_t index) {
  return source.is_one_of(
      index, {"__global__", "__device__", "__host__", "__shared__", "__constant__", "__managed__", "__noinline__"});
}

size_t skip_attribute(const Source& source, size_t index) {
  if (source[index] == "[" && source[index + 1] == "[") return source.skip(index);
  const bool keyword = source.is_one_of(index, {"__attribute__", "__attribute", "alignas", "__launch_bounds__"});
  return keyword && source[index + 1] == "(" ? source.skip(index + 1) : index;
}

size_t declaration_begin(const Source& source, size_t index) {
  while (index > 0 && (!source.is_one_of(index - 1, {";", "{", "}", ":", "("}) || closes_class(source, index - 1))) {
    --index;
    if (source.is_one_of(index, {")", "]", "}"})) index = source.partner(index);
    if (source[index] == ">") index = source.angle_partner(index);
  }
  return index;
}

std::optional<size_t> find_token(const Source& source, Range range, std::string_view text) {
  for (size_t i = range.begin; i < range.end; i = source.skip(i)) {
    if (source[i] == text) return i;
  }
  return std::nullopt;
}

// The first name that is not a keyword is the type, unless a keyword gave one.
size_t skip_specifiers(const Source& source, size_t begin) {
  bool has_type = false;
  for (size_t i = skip_attributes(source, begin);; i = skip_attributes(source, i)) {
    if (source[i] == "template") {
      i = source[i + 1] == "<" ? source.angle_partner(i + 1) + 1 : i + 1;
      continue;
    }
    if (is_specifier_without_type(source, i)) {
      ++i;
      continue;
    }
    if (is_builtin_type(source, i)) {
      ++i;
    } else if (source.is_one_of(i, {"decltype", "__typeof__", "__typeof", "typeof"})) {
      i = source.skip(i + 1);
      if (source[i] == "::") i = skip_name(source, i);
    } else if (source.is_one_of(i, {"struct", "class", "union", "enum"})) {
      i = skip_class(source, i + 1);
    } else if (!has_type && source[i] != "operator" && (source.is(i, TokenKind::identifier) || source[i] == "::")) {
      i = skip_name(source, i);
    } else {
      return i;
    }
    has_type = true;
  }
}

Declarator read_declarator(const Source& source, size_t begin) {
  bool is_pack = false;
  for (size_t i = skip_attributes(source, begin);; i = skip_attributes(source, i)) {
    const bool groups =
        source[i] == "(" && (source.is_one_of(i + 1, {"*", "&"}) || source[skip_name(source, i + 1)] == "::");
    if (groups || source.is_one_of(i, {"*", "&", "..."}) || is_qualifier(source, i) || is_cuda_specifier(source, i)) {
      is_pack |= source[i++] == "...";
      continue;
    }
    const size_t end = skip_name(source, i);
    if (source[end] != "::") return {{i, end}, is_pack};
    i = end + 1;
  }
}

std::vector<Range> split_parameters(const Source& source, size_t open, size_t close) {
  std::vector<Range> parameters;
  size_t begin = open + 1;
  // A < in a default value may be a comparison: it opens a template only if a > comes before the next default value.
  auto opens_template = [&](size_t i) {
    if (source[i] != "<" || source[i + 1] == "<" || !source.is(i - 1, TokenKind::identifier)) return false;
    const size_t next_default = find_token(source, {i, close}, "=").value_or(close);
    return source[i - 1] == "template" || find_token(source, {i, next_default}, ">").has_value();
  };
  for (size_t i = begin; i < close; i = opens_template(i) ? source.angle_partner(i) + 1 : source.skip(i)) {
    if (source[i] != ",") continue;
    parameters.push_back({begin, i});
    begin = i + 1;
  }
  if (begin < close) parameters.push_back({begin, close});
  return parameters;
}

}  // namespace lockstep::detail::frontend
