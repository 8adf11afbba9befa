// C++ text as a list of tokens, with edits that leave every line where it was.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::detail::rewriter {

// The message begins with the user's file and line.
struct SourceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class TokenKind { identifier, literal, punctuation };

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

// Where a piece of text was written, by the line markers before it.
struct Place {
  std::string file = "<source>";
  long line = 1;
  bool in_system_header = false;
};

// What a directive such as `# 12 "file" 3` says of the line after it. Nothing for any other directive.
std::optional<Place> read_line_marker(std::string_view directive);

enum class Stage {
  written,       // Directives hold code, as macros do, and are split into tokens.
  preprocessed,  // Directives are line markers and pragmas, and are kept apart.
};

class Source {
 public:
  // `text` must outlive the object.
  Source(std::string_view text, Stage stage);

  size_t size() const { return tokens_.size(); }
  // Past either end there is empty text, so that looking around needs no bounds checks.
  std::string_view operator[](size_t index) const { return index < size() ? tokens_[index].text : std::string_view(); }
  bool is(size_t index, TokenKind kind) const { return index < size() && tokens_[index].kind == kind; }
  bool is_one_of(size_t index, std::initializer_list<std::string_view> texts) const;
  bool touches_next(size_t index) const;
  // The tokens on one line.
  std::string spell(Range range) const;
  // The tokens and all that lies between them.
  std::string_view text(Range range) const;
  const std::vector<std::string_view>& directives() const { return directives_; }

  // The partner of a round, square or curly bracket, in either direction.
  size_t partner(size_t bracket) const;
  // The partner of an angle bracket that belongs to a template, in either direction.
  size_t angle_partner(size_t bracket) const;
  // The next token, taking a bracketed group as one.
  size_t skip(size_t index) const { return is_one_of(index, {"(", "[", "{"}) ? partner(index) + 1 : index + 1; }

  void insert_before(size_t index, std::string_view text);
  void insert_after(size_t index, std::string_view text);
  void replace(size_t index, std::string_view text) { replace(tokens_.at(index).text, text); }
  // `piece` is a token's text or a directive.
  void replace(std::string_view piece, std::string_view text);
  void erase(Range range);
  bool edited() const { return !edits_.empty(); }
  std::string edited_text() const;

  Place place_of(const char* character) const;
  size_t column_of(const char* character) const;
  [[noreturn]] void fail(size_t index, const std::string& message) const;

 private:
  struct Edit {
    size_t length;
    std::string before, text, after;
  };
  Edit& edit(std::string_view piece);

  std::string_view text_;
  std::vector<Token> tokens_;
  std::vector<std::string_view> directives_;
  std::map<size_t, Edit> edits_;  // By offset.
};

}  // namespace lockstep::detail::rewriter
