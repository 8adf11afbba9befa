// Cuts a namespace or a class into its declarations, and finds those that two versions of it have in common.
#pragma once

#include "declarations.hpp"

namespace lockstep::detail::frontend {

struct Item {
  enum class Kind { pragma, name_space, class_type, function, other };

  Kind kind = Kind::other;
  std::string_view text;
  Range tokens{};
  size_t head_end = 0;         // Before a constructor's initialisers, a class's bases, or else the body.
  size_t body = 0;             // The opening brace of a namespace, a class or a function.
  std::optional<size_t> name;  // Of a variable, an alias, a class or a function, if it is one word.
  std::string key;             // The same for two versions of one thing.
};

// The range lies between the scope's braces, or is the whole file.
std::vector<Item> read_items(const Source& source, Range range);

// The tokens without those that say only where and how a thing is compiled, such as __device__ and inline.
std::string spell_plainly(const Source& source, Range range);

// An item of one version, of the other, or of both.
struct Match {
  const Item* first;
  const Item* second;
};

// Every item once, and no later than either version has it.
std::vector<Match> match_items(const Source& first_source, const std::vector<Item>& first, const Source& second_source,
                               const std::vector<Item>& second);

}  // namespace lockstep::detail::frontend
