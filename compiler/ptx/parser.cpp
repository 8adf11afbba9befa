#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "lexer.hpp"
#include "syntax.hpp"

namespace lockstep::detail::ptx {
namespace {

// Bounds the depth of every recursion over an operand.
constexpr unsigned most_terms = 500;

constexpr uint64_t largest_count = 1 << 20;

// Zero for a token that is no binary operator.
unsigned precedence(StringRef token) {
  if (token == "*" || token == "/") return 6;
  if (token == "+" || token == "-") return 5;
  if (token == "<<" || token == ">>") return 4;
  return StringSwitch<unsigned>(token).Case("&", 3).Case("^", 2).Case("|", 1).Default(0);
}

std::optional<Operand> number_spelled(StringRef text) {
  Operand number;
  number.is_single = text.starts_with_insensitive("0f");
  if (number.is_single || text.starts_with_insensitive("0d")) {
    number.kind = Operand::real;
    const bool is_whole = text.size() == (number.is_single ? 10 : 18);
    return is_whole && !text.drop_front(2).getAsInteger(16, number.bits) ? std::optional(number) : std::nullopt;
  }
  if (!text.drop_back(text.ends_with("U") ? 1 : 0).getAsInteger(0, number.bits)) return number;
  double value = 0;
  if (text.find_first_of(".eE") == StringRef::npos || text.getAsDouble(value)) return std::nullopt;
  number.kind = Operand::real;
  number.bits = bit_cast<uint64_t>(value);
  return number;
}

Operand compound(Operand::Kind kind, StringRef text, std::vector<Operand> parts) {
  Operand whole;
  whole.kind = kind;
  whole.text = text;
  whole.parts = std::move(parts);
  return whole;
}

// After an error it sees only the end of the text, which ends every loop.
class Parser {
 public:
  explicit Parser(StringRef text) : tokens_(lex(text)) {}

  Expected<std::vector<Statement>> parse_all() {
    std::vector<Statement> statements;
    while (next().kind != TokenKind::end) {
      terms_ = 0;
      if (accept(";")) continue;
      // It only advises NVIDIA's optimiser.
      if (accept(".pragma")) {
        while (next().kind == TokenKind::text || next().spelling == ",") take();
        expect(";");
      } else {
        statements.push_back(statement());
      }
    }
    if (!error_.empty()) return createStringError(inconvertibleErrorCode(), Twine(error_));
    return statements;
  }

 private:
  const Token& next(size_t ahead = 0) const { return tokens_[std::min(position_ + ahead, tokens_.size() - 1)]; }
  StringRef take() { return tokens_[std::min(position_++, tokens_.size() - 1)].spelling; }
  bool is_at_modifier() const { return next().kind == TokenKind::word && next().spelling.starts_with("."); }

  bool accept(StringRef spelling) {
    const bool is_there = next().spelling == spelling;
    position_ += is_there ? 1 : 0;
    return is_there;
  }

  void fail(const Twine& message) {
    if (error_.empty()) error_ = message.str();
    position_ = tokens_.size();
  }

  void fail_for_lack(const Twine& wanted) {
    const std::string found = next().kind == TokenKind::end ? "the end" : "'" + next().spelling.str() + "'";
    fail("the PTX is malformed: expected " + wanted + ", and found " + found);
  }

  void expect(StringRef spelling) {
    if (!accept(spelling)) fail_for_lack("'" + spelling + "'");
  }

  StringRef word(StringRef what) {
    if (next().kind != TokenKind::word || is_at_modifier()) fail_for_lack(what);
    return take();
  }

  Statement statement() {
    Statement read;
    if (accept("{")) {
      read.kind = Statement::open_scope;
    } else if (accept("}")) {
      read.kind = Statement::close_scope;
    } else if (next(1).spelling == ":") {
      read.kind = Statement::label;
      read.name = word("a label");
      take();
    } else {
      is_at_modifier() ? directive(read) : instruction(read);
      expect(";");
    }
    return read;
  }

  // Blanks may stand between them.
  std::vector<std::string> modifiers(StringRef first) {
    SmallVector<StringRef> all;
    first.split(all, '.', -1, false);
    while (is_at_modifier()) take().split(all, '.', -1, false);
    return {all.begin(), all.end()};
  }

  // Of registers, elements or bytes.
  uint64_t count() {
    uint64_t value = 0;
    if (next().spelling.getAsInteger(0, value) || value > largest_count) fail_for_lack("a count of at most 2^20");
    take();
    return value;
  }

  // What a directive says of all its names.
  Declaration attributes() {
    std::vector<std::string> words = modifiers("");
    const std::string directive = words.empty() ? "" : words[0];
    Declaration common;
    if (directive == "shared" || directive == "local") {
      common.space = directive == "shared" ? Space::shared : Space::local;
    } else if (directive != "reg") {
      fail("the PTX directive '." + directive + "' is not offered");
      return common;
    }
    if (words.back() == "align") {
      words.pop_back();
      common.alignment = Align(PowerOf2Ceil(std::max<uint64_t>(count(), 1)));
      append_range(words, modifiers(""));
    }
    common.elements = is_contained(words, "v2") ? 2 : is_contained(words, "v4") ? 4 : 1;
    const std::optional<DataType> type = type_named(words.back());
    if (!type || words.size() != (common.elements > 1 ? 3 : 2)) fail_for_lack("one type in the declaration");
    common.type = type.value_or(b32);
    common.bytes = divideCeil(common.type.width() * common.elements, 8);
    common.alignment = std::max(common.alignment, Align(common.bytes));
    return common;
  }

  void directive(Statement& read) {
    read.kind = Statement::declaration;
    const Declaration common = attributes();
    do {
      Declaration& declared = read.declarations.emplace_back(common);
      declared.name = word("a name");
      if (!common.space && accept("<")) declared.range = count(), expect(">");
      while (common.space && accept("[")) {
        declared.bytes *= count();
        if (declared.bytes > largest_count) fail("a PTX variable has more than 2^20 bytes");
        expect("]");
      }
    } while (accept(","));
  }

  void instruction(Statement& read) {
    if (accept("@")) read.guard = term();
    const auto [opcode, rest] = word("an instruction").split('.');
    read.name = opcode;
    read.modifiers = modifiers(rest);
    if (next().spelling == ";") return;
    // In the first operand, a bar is no operator.
    read.operands.push_back(expression(precedence("|")));
    if (accept("|")) read.second_result = term();
    while (accept(",")) read.operands.push_back(expression());
  }

  Operand expression(unsigned weaker = 0) {
    Operand left = term();
    while (precedence(next().spelling) > weaker) {
      const StringRef operation = take();
      left = compound(Operand::operation, operation, {std::move(left), expression(precedence(operation))});
    }
    return left;
  }

  std::vector<Operand> expressions_until(StringRef end) {
    std::vector<Operand> all{expression()};
    while (accept(",")) all.push_back(expression());
    expect(end);
    return all;
  }

  Operand term() {
    if (++terms_ > most_terms) fail("a PTX instruction has more than " + Twine(most_terms) + " terms");
    if (accept("{")) return compound(Operand::list, "", expressions_until("}"));
    if (accept("[")) return compound(Operand::address, "", expressions_until("]"));
    if (accept("+")) return term();
    if (accept("(")) {
      std::vector<Operand> all = expressions_until(")");
      return all.size() == 1 ? all[0] : compound(Operand::list, "", std::move(all));
    }
    for (const char* operation : {"-", "!", "~"}) {
      if (accept(operation)) return compound(Operand::operation, operation, {term()});
    }
    const std::optional<Operand> number =
        next().kind == TokenKind::number ? number_spelled(next().spelling) : std::nullopt;
    if (number) return take(), *number;
    const auto [name, selector] = word("an operand").split('.');
    Operand named = compound(Operand::name, name, {});
    named.selector = selector;
    return named;
  }

  std::vector<Token> tokens_;
  size_t position_ = 0;
  unsigned terms_ = 0;
  std::string error_;
};

}  // namespace

std::string Statement::spelling() const { return modifiers.empty() ? name : name + "." + join(modifiers, "."); }

Expected<std::vector<Statement>> parse(StringRef text) { return Parser(text).parse_all(); }

}  // namespace lockstep::detail::ptx
