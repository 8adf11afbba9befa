// Changes to a list of tokens. The tokens that stay keep their places in the source, and so do the compiler's messages.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "tokens.hpp"

namespace lockstep::detail::dialect {

class Edits {
 public:
  // What is put before one token comes in the order of the calls.
  void insert(size_t before, std::string text) { edits_[before].inserted.push_back({std::move(text), {}}); }
  // The edits within the range travel with it.
  void move(Range range, size_t before);
  void erase(Range range);
  void replace(size_t index, std::string text);

  void refuse(size_t index, std::string message) { errors_.emplace(index, std::move(message)); }
  const std::map<size_t, std::string>& errors() const { return errors_; }

  // Takes one of the old tokens if the text is empty, and otherwise new text that stands at that token.
  using Output = std::function<void(size_t index, std::string_view text)>;
  void apply(Range range, const Output& output) const { apply(range, output, false); }

 private:
  struct Insertion {
    std::string text;
    Range moved;
  };
  struct Edit {
    std::vector<Insertion> inserted;
    std::string replacement;
    bool is_erased = false;
    size_t moved_end = 0;  // If a range that has been moved begins here.
  };

  void apply(Range range, const Output& output, bool is_moved) const;

  std::map<size_t, Edit> edits_;
  std::map<size_t, std::string> errors_;
};

}  // namespace lockstep::detail::dialect
