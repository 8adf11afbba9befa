#include "repairs.hpp"

namespace lockstep::detail::dialect {
namespace {

size_t after_bounds(const Tokens& tokens, size_t i) {
  while (tokens[i] == "[") i = tokens.skip(i);
  return i;
}

// The initialiser goes to a function that one more declarator calls, so the declaration stays one statement. The error
// is at the array's name or within its first bound.
void initialise_array(const Tokens& tokens, size_t index, Edits& edits) {
  size_t name = index;
  while (name < tokens.size() &&
         !(tokens[name + 1] == "[" && tokens.is(name, TokenKind::identifier) && tokens.skip(name + 1) > index)) {
    --name;
  }
  const size_t end = after_bounds(tokens, name + 1), brace = tokens[end] == "=" ? end + 1 : end;
  if (tokens[brace] != "{" || tokens.partner(brace) == Tokens::none) return;
  const std::string array(tokens[name]);
  std::string element = array;
  for (size_t i = name + 1; i < end; i = tokens.skip(i)) element += "[0]";
  edits.erase({end, brace});
  edits.insert(brace, ", *__lockstep_initialised_" + std::to_string(name) +
                          " __attribute__((unused)) = ::lockstep::detail::initialise_array(&" + element + ", sizeof " +
                          array + ",");
  // Rows beyond the first have no known place, so only the zeros of {{0}} are taken as one list.
  size_t inner = brace;
  while (tokens[inner + 1] == "{" && tokens.partner(inner + 1) + 1 == tokens.partner(inner) &&
         tokens[name + 1] == "[" && tokens[tokens.skip(name + 1)] == "[") {
    edits.erase({inner, inner + 1});
    edits.erase({tokens.partner(inner), tokens.partner(inner) + 1});
    ++inner;
  }
  edits.insert(tokens.skip(brace), ")");
}

// The error is at the name that is declared, at the `=`, or within the value.
void cast_to_own_type(const Tokens& tokens, size_t index, Edits& edits) {
  size_t start = index;
  while (start - 1 < tokens.size() && !tokens.is_one_of(start, {"=", ";", "{", "}"}) && tokens[start + 1] != ")")
    --start;
  if (tokens[index + 1] == "=") start = index + 1;
  const bool is_declaration = tokens[start + 1] == ")";
  const size_t equals = is_declaration ? after_bounds(tokens, start + 2) : start;
  const size_t name = is_declaration ? start : equals - 1;
  if (tokens[equals] != "=" || !tokens.is(name, TokenKind::identifier)) return;
  edits.insert(equals + 1, "(__typeof__(&*" + std::string(tokens[name]) + "))");
}

// The error is at the beginning of the cast, whichever way that is written.
void cast_through_long(const Tokens& tokens, size_t index, Edits& edits) {
  if (tokens[index] == "(") return edits.insert(tokens.skip(index), "(unsigned long)");
  while (index < tokens.size() && tokens[index] != "(") ++index;
  edits.insert(index + 1, "(unsigned long)(");
  edits.insert(tokens.partner(index), ")");
}

// The error is at the operator.
void make_zero_a_pointer(const Tokens& tokens, size_t index, Edits& edits) {
  const bool is_on_right = tokens.is(index + 1, TokenKind::literal) || tokens[index + 1] == "__null";
  edits.insert(is_on_right ? index + 1 : index - 1, "(const volatile void*)");
}

void pass_address(const Tokens& tokens, size_t index, Edits& edits) {
  edits.insert(index, "::lockstep::detail::address_of_argument(");
  while (index < tokens.size() && !tokens.is_one_of(index, {",", ")"})) index = tokens.skip(index);
  edits.insert(index, ")");
}

// The error is at the template's name, or where its qualified name begins.
void name_as_template(const Tokens& tokens, size_t index, Edits& edits) {
  if (tokens.is_one_of(index - 1, {".", "->", "::"})) return edits.insert(index, "template");
  for (size_t i = tokens[index] == "::" ? index + 1 : index; tokens.is(i, TokenKind::identifier);) {
    const size_t after = tokens[i + 1] == "<" ? tokens.angle_partner(i + 1) + 1 : i + 1;
    if (tokens[after] != "::")
      return tokens[i + 1] == "<" && tokens[i - 1] == "::" ? edits.insert(i, "template") : void();
    i = after + 1;
  }
}

}  // namespace

void make_repair(const Tokens& tokens, Repair repair, size_t index, Edits& edits) {
  switch (repair) {
    case Repair::late_templates: return;
    case Repair::array_initialiser: return initialise_array(tokens, index, edits);
    case Repair::array_cast: return cast_to_own_type(tokens, index, edits);
    case Repair::missing_typename: return edits.insert(index, "typename");
    case Repair::missing_template: return name_as_template(tokens, index, edits);
    case Repair::missing_int: return tokens[index] == "main" ? edits.insert(index, "int") : void();
    case Repair::narrowed_pointer: return cast_through_long(tokens, index, edits);
    case Repair::pointer_and_zero: return make_zero_a_pointer(tokens, index, edits);
    case Repair::variadic_object: return pass_address(tokens, index, edits);
    case Repair::open_enumeration: return edits.insert(index + 1, ": int");
    case Repair::void_pointer_begin: return edits.insert(index, "::lockstep::detail::as_bytes(");
    case Repair::void_pointer_end: return edits.insert(index + 1, ")");
  }
}

}  // namespace lockstep::detail::dialect
