#include "nesting.hpp"

namespace lockstep::detail::frontend {
namespace {

bool is_type_word(const Source& source, size_t word) {
  return source.is(word, TokenKind::identifier) && !is_expression_keyword(source, word);
}

bool is_pointer_operator(const Source& source, size_t token) {
  return source.is_one_of(token, {"*", "&", "...", "const", "volatile", "__restrict__", "__restrict"});
}

bool is_type_keyword(const Source& source, size_t word) {
  return source.is_one_of(word, {"const", "volatile", "auto", "void", "bool", "char", "short", "int", "long", "signed",
                                 "unsigned", "float", "double"});
}

}  // namespace

bool is_expression_keyword(const Source& source, size_t word) {
  return source.is_one_of(word, {"return", "else", "do", "case", "throw", "sizeof", "delete", "and", "or", "not", "xor",
                                 "bitand", "bitor", "compl", "not_eq", "__real__", "__imag__", "__extension__"});
}

Nesting::Nesting(const Source& source) : source_(source), openers_(source.size()) {
  size_t open = outside;
  for (size_t i = 0; i < source.size(); ++i) {
    const char first = source.is(i, TokenKind::punctuation) ? source[i][0] : ' ';
    if ((first == ')' || first == ']' || first == '}') && open != outside) open = openers_[open];
    openers_[i] = open;
    if (first == '(' || first == '[' || first == '{') open = i;
  }
}

size_t Nesting::statement_begin(size_t token) const {
  while (token > 0 && token - 1 != openers_[token] && source_[token - 1] != ";") {
    // A closing brace belongs to the statement if that goes on, as after an initialiser.
    if (source_[token - 1] == "}" && !source_.is_one_of(token, {",", ";"})) break;
    token = source_.is_one_of(token - 1, {")", "]", "}"}) ? source_.partner(token - 1) : token - 1;
  }
  return token;
}

// The items of an initialiser's list are no statements: no semicolon ends them.
bool Nesting::is_statement_begin(size_t token) const {
  const size_t open = openers_[token];
  if (source_[open] == "(") return token == open + 1 && source_[open - 1] == "for";
  if (source_[open] == "[" || (token != 0 && !source_.is_one_of(token - 1, {";", "{", "}"}))) return false;
  while (token < source_.size() && !source_.is_one_of(token, {";", "}"})) token = source_.skip(token);
  return source_[token] == ";";
}

// A call's arguments are never followed by a body, unless they are those of a constructor's last initialiser.
bool Nesting::is_among_parameters(size_t token) const {
  const size_t open = openers_[token];
  const bool is_initialiser =
      source_.is_one_of(open - 2, {":", ","}) && source_.is_one_of(open - 3, {")", "}", "noexcept"});
  return source_[open] == "(" && source_.is_one_of(token - 1, {"(", ","}) && !is_initialiser &&
         !source_.is_one_of(open - 1, {"if", "while", "switch", "for", "constexpr"}) &&
         source_.is_one_of(source_.partner(open) + 1, {"{", "const", "noexcept", "mutable"});
}

bool Nesting::is_template_parameter(size_t name) const {
  if (!source_.is_one_of(name + 1, {">", ",", "="})) return false;
  size_t token = name;
  while (token > 0 && !source_.is_one_of(token, {"<", ";", "{", "}", "(", ">"})) --token;
  return source_[token] == "<" && source_[token - 1] == "template";
}

// As in `auto& [first, second]`.
bool Nesting::is_bound(size_t name) const {
  size_t token = openers_[name];
  if (source_[token] != "[") return false;
  while (source_[token - 1] == "&") --token;
  return source_[token - 1] == "auto";
}

// Nothing unless the name is an enumerator.
std::optional<size_t> Nesting::enum_keyword_of(size_t name) const {
  const size_t brace = openers_[name];
  if (source_[brace] != "{" || !source_.is_one_of(name - 1, {"{", ","})) return std::nullopt;
  for (size_t token = brace - 1; token < brace && !source_.is_one_of(token, {";", "{", "}", ")", "="}); --token) {
    if (source_[token] == "enum") return token;
  }
  return std::nullopt;
}

bool Nesting::opens_class(size_t brace) const {
  for (size_t token = brace - 1; token < brace && !source_.is_one_of(token, {";", "{", "}", ")"}); --token) {
    if (source_.is_one_of(token, {"struct", "class", "union"})) return true;
  }
  return false;
}

std::optional<size_t> Nesting::angle_before(size_t close) const {
  int depth = 0;
  for (size_t token = close; token <= close && !source_.is_one_of(token, {";", "{", "}", "(", "[", "="}); --token) {
    if (source_.is_one_of(token, {")", "]"})) token = source_.partner(token);
    depth += (source_[token] == ">") - (source_[token] == "<");
    if (depth == 0) return is_type_word(source_, token - 1) ? std::optional(token) : std::nullopt;
  }
  return std::nullopt;
}

// Of what could be a type that ends with `last`.
std::optional<size_t> Nesting::type_begin(size_t last) const {
  size_t begin = last + 1;
  while (true) {
    const size_t token = begin - 1;
    if (is_type_word(source_, token) || source_[token] == "::") {
      begin = token;
    } else if (const std::optional<size_t> angle = source_[token] == ">" ? angle_before(token) : std::nullopt) {
      begin = *angle;
    } else if (source_[token] == ")" &&
               source_.is_one_of(source_.partner(token) - 1, {"decltype", "alignas", "__attribute__"})) {
      begin = source_.partner(token);
    } else {
      return begin <= last ? std::optional(begin) : std::nullopt;
    }
  }
}

// Takes in the parentheses of `float (*name)[4]`, after a keyword. After a name they could be a call's.
size_t Nesting::declarator_begin(size_t name) const {
  size_t begin = name;
  while (is_pointer_operator(source_, begin - 1)) --begin;
  while (begin < name && source_.is(begin, TokenKind::identifier)) ++begin;
  const bool is_grouped = begin < name && source_[begin - 1] == "(" && source_[name + 1] == ")" &&
                          source_.is_one_of(name + 2, {"[", "("}) && is_type_keyword(source_, begin - 2);
  return is_grouped ? begin - 1 : begin;
}

// Whether the statement's first declarator is one.
bool Nesting::begins_declaration(size_t token) const {
  size_t end = token;
  while (end < source_.size() && !source_.is_one_of(end, {"=", ",", ";", "[", "(", "{", "}", ")"})) {
    if (is_type_keyword(source_, end)) return end == token || is_type_word(source_, token);
    ++end;
  }
  return end > token + 1 && source_.is(end - 1, TokenKind::identifier) && is_declared(end - 1);
}

bool Nesting::is_declared(size_t name) const {
  if (is_type_word(source_, name - 1) || is_bound(name) || enum_keyword_of(name)) return true;
  if (source_[openers_[name]] == "[") return source_[name + 1] == "=" && source_.is_one_of(name - 1, {"[", ",", "&"});
  if (!source_.is_one_of(name + 1, {"=", ";", ",", "[", "(", "{", ":", ")"})) return false;
  const size_t declarator = declarator_begin(name);
  if (source_[declarator - 1] == ",") {
    const size_t statement = statement_begin(declarator);
    return is_statement_begin(statement) && begins_declaration(statement);
  }
  const std::optional<size_t> type = type_begin(declarator - 1);
  if (!type) return false;
  // No product can be assigned to.
  return is_type_keyword(source_, *type) || source_[name + 1] == "=" || is_statement_begin(*type) ||
         is_among_parameters(*type);
}

size_t Nesting::scope_of(size_t name) const {
  const std::optional<size_t> keyword = enum_keyword_of(name);
  if (keyword && !source_.is_one_of(*keyword + 1, {"class", "struct"})) return openers_[*keyword];
  const size_t open = openers_[is_bound(name) ? openers_[name] : declarator_begin(name)];
  return source_.is_one_of(open, {"(", "["}) || is_template_parameter(name) ? name : open;
}

// Of the body or statement that follows some parameters.
size_t Nesting::end_of_governed(size_t token) const {
  while (token < source_.size() && !source_.is_one_of(token, {";", ")", "]", "}"})) {
    const bool is_block = source_[token] == "{";
    token = source_.skip(token);
    if (is_block && !source_.is_one_of(token, {",", "{", "else"})) break;
  }
  return token;
}

Range Nesting::reach_of(size_t name) const {
  const size_t scope = scope_of(name);
  if (scope != name) return {opens_class(scope) ? scope : name, source_.partner(scope)};
  if (is_template_parameter(name)) return {name, end_of_governed(name)};
  const size_t open = openers_[is_bound(name) ? openers_[name] : declarator_begin(name)];
  // A capture's initialiser still sees what the name meant outside.
  const size_t close = source_.partner(open);
  return {source_[open] == "[" ? close : name, end_of_governed(close + 1)};
}

}  // namespace lockstep::detail::frontend
