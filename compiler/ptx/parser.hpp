// The parser, whose parts are in parser.cpp, parse_declarations.cpp and parse_module.cpp.
#pragma once

#include "lexer.hpp"
#include "syntax.hpp"

namespace lockstep::detail::ptx {

// After a fault it sees only the end of the text, which ends every loop.
class Parser {
 public:
  explicit Parser(StringRef text) : tokens_(lex(text)) {}

  bool is_at_end() const { return next().kind == TokenKind::end; }
  const std::optional<Fault>& fault() const { return fault_; }

  // None for what only advises NVIDIA's tools.
  std::optional<Statement> statement();
  ModuleSyntax whole_module();

 private:
  const Token& next(size_t ahead = 0) const { return tokens_[std::min(position_ + ahead, tokens_.size() - 1)]; }
  StringRef take() { return tokens_[std::min(position_++, tokens_.size() - 1)].spelling; }
  bool accept(StringRef spelling);
  void expect(StringRef spelling);
  StringRef word(StringRef what);
  StringRef identifier();
  // A number of at most 2^bits.
  uint64_t count(unsigned bits);

  // One token may hold several directives, as in `.reg.b32`. These deal with the first, and leave out its dot.
  bool is_at_modifier() const { return next().kind == TokenKind::word && next().spelling.starts_with("."); }
  StringRef next_directive() const { return is_at_modifier() ? next().spelling.drop_front().split('.').first : ""; }
  bool accept_directive(StringRef name);

  void fail(const Twine& message);
  void fail_for_lack(const Twine& wanted);
  void refuse_directive();

  bool skip_advice();
  void labelled(Statement& read);
  void instruction(Statement& read);
  void call_operands(Statement& read);
  Operand expression(unsigned weaker = 0);
  std::vector<Operand> expressions_until(StringRef end);
  Operand term();

  Linkage linkage();
  // All the names of one directive.
  std::vector<Declaration> declarations(Linkage linkage);
  // The list in parentheses, if one follows.
  std::vector<Declaration> parameters();
  Declaration attributes();
  void declarator(Declaration& declared);
  // `sizes` has the bytes of the object, of one of its elements, and so on down to a number. Gives the bytes it read.
  uint64_t initial_object(Declaration& declared, ArrayRef<uint64_t> sizes);
  uint64_t initial_element(Declaration& declared);
  Reference reference(uint64_t offset);
  uint64_t constant(DataType type);

  void heading();
  void skip_file();
  void skip_section();
  Routine routine(Linkage linkage);
  void routine_directives(Routine& read);
  std::vector<Statement> body();

  std::vector<Token> tokens_;
  size_t position_ = 0;
  unsigned terms_ = 0;
  uint64_t initialised_bytes_ = 0;
  std::optional<Fault> fault_;
};

}  // namespace lockstep::detail::ptx
