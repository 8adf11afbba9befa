#include "qualifiers.hpp"

#include <algorithm>

namespace lockstep::detail::dialect {
namespace {

bool is_qualifier(const Tokens& tokens, size_t i) {
  // The C++ library uses this one as the name of an attribute.
  if (tokens[i] == "__noinline__") return !tokens.is_one_of(i - 1, {"(", "[", ",", "::"});
  return tokens.is_one_of(i, {"__host__", "__device__", "__global__", "__shared__", "__constant__", "__managed__"});
}

std::string attribute_for(std::string_view qualifier) {
  if (qualifier == "__noinline__") return "__attribute__((noinline))";
  return "__attribute__((annotate(\"" + std::string(qualifier) + "\")))";
}

bool is_specifier_word(const Tokens& tokens, size_t i) {
  return is_qualifier(tokens, i) || tokens.is_one_of(i, {"static", "extern", "inline", "__inline__", "__inline",
                                                         "constexpr", "const", "volatile", "virtual", "explicit"});
}

// The token after the attribute that begins at `i`, or else `i`.
size_t after_attribute(const Tokens& tokens, size_t i) {
  if (tokens.is_one_of(i, {"__attribute__", "alignas"})) return tokens.skip(i + 1);
  return tokens.are(i, {"[", "["}) ? tokens.skip(i) : i;
}

// The first token of the attribute that ends just before `i`, or else `i`.
size_t before_attribute(const Tokens& tokens, size_t i) {
  const size_t open = tokens.partner(i - 1);
  if (tokens[i - 1] == ")" && tokens.is_one_of(open - 1, {"__attribute__", "alignas"})) return open - 1;
  return tokens[i - 1] == "]" && tokens[open + 1] == "[" ? open : i;
}

// The attributes, and the tokens that `belongs` accepts, on both sides of `i`.
template <class Belongs>
Range run_around(const Tokens& tokens, size_t i, Belongs belongs) {
  Range run{i, i};
  while (before_attribute(tokens, run.begin) != run.begin || belongs(tokens, run.begin - 1)) {
    run.begin = std::min(run.begin - 1, before_attribute(tokens, run.begin));
  }
  while (after_attribute(tokens, run.end) != run.end || belongs(tokens, run.end)) {
    run.end = std::max(run.end + 1, after_attribute(tokens, run.end));
  }
  return run;
}

// The `struct` or its kin whose definition opens at `brace`, if that is what opens there.
size_t find_class_key(const Tokens& tokens, size_t brace) {
  for (size_t i = brace; i - 1 < tokens.size();) {
    if (tokens.is_one_of(i - 1, {"struct", "class", "union", "enum"})) return tokens[i - 2] == "enum" ? i - 2 : i - 1;
    if (tokens[i - 1] == ">") {
      i = tokens.angle_partner(i - 1);
    } else if (before_attribute(tokens, i) != i) {
      i = before_attribute(tokens, i);
    } else if (tokens.is(i - 1, TokenKind::identifier) || tokens.is_one_of(i - 1, {"::", ":", ","})) {
      --i;
    } else {
      break;
    }
  }
  return Tokens::none;
}

// In a lambda, an attribute may stand only after the parameters. False if the qualifier is in no lambda's head.
bool place_in_lambda(const Tokens& tokens, size_t index, Edits& edits) {
  const Range run = run_around(tokens, index, is_qualifier);
  const size_t captures_end = tokens[run.begin - 1] == ">" ? tokens.angle_partner(run.begin - 1) : run.begin;
  if (tokens[captures_end - 1] != "]" || !tokens.is_one_of(run.end, {"(", "{", "<", "mutable", "->"})) return false;
  const size_t parameters = tokens[run.end] == "<" ? tokens.angle_partner(run.end) + 1 : run.end;
  if (tokens[parameters] != "(" && index == run.begin) edits.insert(parameters, "()");
  edits.insert(tokens[parameters] == "(" ? tokens.skip(parameters) : parameters, attribute_for(tokens[index]));
  edits.erase({index, index + 1});
  return true;
}

// The part of a variable's declaration that has its specifiers and its type, around `index`.
Range head_of_declaration(const Tokens& tokens, size_t index) {
  const auto belongs = [](const Tokens& all, size_t i) {
    return all.is(i, TokenKind::identifier) || all.is(i, TokenKind::literal) || all.is_one_of(i, {"::", "*"});
  };
  Range head = run_around(tokens, index, belongs);
  while (tokens[head.begin - 1] == ">" && tokens.is(tokens.angle_partner(head.begin - 1) - 1, TokenKind::identifier) &&
         tokens[tokens.angle_partner(head.begin - 1) - 1] != "template") {
    head.begin = run_around(tokens, tokens.angle_partner(head.begin - 1) - 1, belongs).begin;
  }
  while (tokens[head.end] == "<") head.end = run_around(tokens, tokens.angle_partner(head.end) + 1, belongs).end;
  return head;
}

std::string storage_for_shared(const Tokens& tokens, Range head) {
  for (size_t i = head.begin; i < head.end && i < tokens.size(); i = tokens.skip(i)) {
    // What is only declared has no constructor to look for.
    if (tokens[i] == "extern" && !tokens.is(i + 1, TokenKind::literal)) return " __thread";
    if (tokens[i] == "static") return " thread_local";
  }
  return tokens[head.begin] == "extern" ? " __thread" : " static thread_local";
}

}  // namespace

void spell_qualifier_as_attribute(const Tokens& tokens, size_t index, Edits& edits) {
  if (!is_qualifier(tokens, index) || place_in_lambda(tokens, index, edits)) return;
  const bool is_shared = tokens[index] == "__shared__";
  const Range run = run_around(tokens, index, is_specifier_word);
  std::string text = attribute_for(tokens[index]);
  if (is_shared) {
    const Range head = head_of_declaration(tokens, index);
    size_t first = head.begin;
    while (after_attribute(tokens, first) != first) first = after_attribute(tokens, first);
    // After a star there is no place for a storage class.
    tokens[run.begin - 1] == "*" ? edits.insert(first, storage_for_shared(tokens, head))
                                 : void(text += storage_for_shared(tokens, head));
  }

  // After the definition of a type, an attribute would be the type's.
  const size_t key =
      tokens[run.begin - 1] == "}" ? find_class_key(tokens, tokens.partner(run.begin - 1)) : Tokens::none;
  if (key != Tokens::none) {
    edits.erase({index, index + 1});
    return edits.insert(key, text);
  }
  // The variable of an anonymous union takes no attribute, so its type carries it.
  if (is_shared && tokens.is_one_of(run.end, {"union", "struct"})) {
    const size_t brace = after_attribute(tokens, run.end + 1);
    if (tokens[brace] == "{" && tokens[tokens.skip(brace)] == ";") {
      edits.insert(brace, attribute_for(tokens[index]));
      return edits.replace(index, "static");
    }
  }
  edits.replace(index, text);
}

void hoist_standard_attribute(const Tokens& tokens, size_t index, Edits& edits) {
  if (tokens[index] != "alignas" && !tokens.are(index, {"[", "["})) return;
  const Range run = run_around(tokens, index, is_specifier_word);
  const bool begins_declaration = run.begin == 0 || tokens.is(run.begin - 1, TokenKind::pragma) ||
                                  tokens.is_one_of(run.begin - 1, {";", "{", "}", ":", ">"});
  // After a type, `const` and an attribute are the type's.
  if (run.begin == index || !begins_declaration || (tokens[run.begin - 1] == ">" && tokens[run.begin] == "const"))
    return;
  edits.move({index, std::min(after_attribute(tokens, index), tokens.size())}, run.begin);
}

}  // namespace lockstep::detail::dialect
