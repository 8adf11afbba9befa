#include "dialect.hpp"

#include "launches.hpp"
#include "qualifiers.hpp"

namespace lockstep::detail::dialect {

// g++ takes sizeof(void) for 1, and the length of a literal for a constant.
static void spell_gnu_constant(const Tokens& tokens, size_t i, Edits& edits) {
  if (tokens.are(i, {"sizeof", "(", "void", ")"})) edits.replace(i + 2, "char");
  if (!tokens.are(i, {"strlen", "("}) || !tokens.is(i + 2, TokenKind::literal)) return;
  const bool is_of_std = tokens.are(i - 2, {"std", "::"}) && tokens[i - 3] != "::";
  if (is_of_std) edits.erase({i - 2, i});
  if (is_of_std || !tokens.is_one_of(i - 1, {".", "->", "::"})) edits.replace(i, "__builtin_strlen");
}

Edits translate(const Tokens& tokens, const Repairs& repairs) {
  Edits edits;
  for (size_t i = 0; i < tokens.size(); ++i) {
    hoist_standard_attribute(tokens, i, edits);
    if (tokens[i].substr(0, 2) == "__") spell_qualifier_as_attribute(tokens, i, edits);
    if (tokens[i].substr(0, 1) == "s") spell_gnu_constant(tokens, i, edits);
    if (tokens[i] == "<") spell_launch_as_call(tokens, i, edits);
  }
  for (const auto& [repair, index] : repairs) make_repair(tokens, repair, index, edits);
  return edits;
}

}  // namespace lockstep::detail::dialect
