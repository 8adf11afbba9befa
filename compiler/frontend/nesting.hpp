// Tells from the tokens round a name whether it is being declared, and how far such a declaration reaches.
#pragma once

#include "declarations.hpp"

namespace lockstep::detail::frontend {

class Nesting {
 public:
  // The bracket round a token that has none.
  static constexpr size_t outside = static_cast<size_t>(-1);

  explicit Nesting(const Source& source);

  size_t bracket_round(size_t token) const { return openers_[token]; }
  size_t statement_begin(size_t token) const;

  // Where `a * b` or `a, b` could be either, a statement declares and anything else computes.
  bool is_declared(size_t name) const;

  // The bracket of the scope that a declared name enters, or `outside`. A parameter enters none, and gives itself.
  size_t scope_of(size_t name) const;
  // The tokens in which a name that is declared in a function, a class or a list of parameters hides others.
  Range reach_of(size_t name) const;

 private:
  bool is_statement_begin(size_t token) const;
  bool is_among_parameters(size_t token) const;
  bool is_template_parameter(size_t name) const;
  bool is_bound(size_t name) const;
  std::optional<size_t> enum_keyword_of(size_t name) const;
  bool opens_class(size_t brace) const;
  bool begins_declaration(size_t token) const;
  size_t declarator_begin(size_t name) const;
  std::optional<size_t> type_begin(size_t last) const;
  std::optional<size_t> angle_before(size_t close) const;
  size_t end_of_governed(size_t token) const;

  const Source& source_;
  std::vector<size_t> openers_;
};

// Whether a value may follow the word, as after `return`.
bool is_expression_keyword(const Source& source, size_t word);

}  // namespace lockstep::detail::frontend
