#include "dialect.hpp"

#include "launches.hpp"
#include "qualifiers.hpp"

namespace lockstep::detail::dialect {

Edits translate(const Tokens& tokens, const Repairs& repairs) {
  Edits edits;
  for (size_t i = 0; i < tokens.size(); ++i) {
    hoist_standard_attribute(tokens, i, edits);
    if (tokens[i].substr(0, 2) == "__") spell_qualifier_as_attribute(tokens, i, edits);
    if (tokens[i] == "<") spell_launch_as_call(tokens, i, edits);
  }
  for (const auto& [repair, index] : repairs) make_repair(tokens, repair, index, edits);
  return edits;
}

}  // namespace lockstep::detail::dialect
