// C++ as a list of tokens, with the questions that the dialect's rules ask of it.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace lockstep::detail::dialect {

// Keywords count as identifiers.
enum class TokenKind { identifier, literal, punctuation, pragma };

// Each < and > is a token of its own, as templates and launches both need.
struct Token {
  TokenKind kind;
  std::string_view text;
};

// The tokens from `begin` up to, not including, `end`.
struct Range {
  size_t begin;
  size_t end;
};

// Any index is allowed. Past either end there is empty text, so that looking around needs no bounds checks.
class Tokens {
 public:
  explicit Tokens(std::vector<Token> tokens);

  size_t size() const { return tokens_.size(); }
  std::string_view operator[](size_t index) const { return index < size() ? tokens_[index].text : std::string_view(); }
  bool is(size_t index, TokenKind kind) const { return index < size() && tokens_[index].kind == kind; }
  bool is_one_of(size_t index, std::initializer_list<std::string_view> texts) const;
  bool are(size_t first, std::initializer_list<std::string_view> texts) const;

  // The partner of a round, square or curly bracket, in either direction, or `none`.
  size_t partner(size_t bracket) const { return bracket < size() ? partners_[bracket] : none; }
  // The same for an angle bracket that belongs to a template.
  size_t angle_partner(size_t bracket) const;
  // The next token, taking a bracketed group as one.
  size_t skip(size_t index) const { return is_one_of(index, {"(", "[", "{"}) ? partner(index) + 1 : index + 1; }

  // Far from either end, so that its neighbours are no tokens either.
  static constexpr size_t none = ~size_t{0} / 2;

 private:
  std::vector<Token> tokens_;
  std::vector<size_t> partners_;
};

}  // namespace lockstep::detail::dialect
