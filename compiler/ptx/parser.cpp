// Tokens, statements and operands.
#include "parser.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace lockstep::detail::ptx {
namespace {

// Bounds the depth of every recursion over an operand.
constexpr unsigned most_terms = 500;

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

}  // namespace

bool Parser::accept(StringRef spelling) {
  const bool is_there = next().spelling == spelling;
  position_ += is_there ? 1 : 0;
  return is_there;
}

bool Parser::accept_directive(StringRef name) {
  if (next_directive() != name) return false;
  StringRef& rest = tokens_[position_].spelling;
  rest = rest.drop_front(1 + name.size());
  position_ += rest.empty() ? 1 : 0;
  return true;
}

void Parser::fail(const Twine& message) {
  if (!fault_) fault_ = {next().line, message.str()};
  position_ = tokens_.size();
}

void Parser::fail_for_lack(const Twine& wanted) {
  std::string found;
  for (const char letter : next().spelling.split('\n').first.take_front(80)) found += isPrint(letter) ? letter : '?';
  fail("the PTX is malformed: expected " + wanted + ", and found " + (is_at_end() ? "the end" : "'" + found + "'"));
}

void Parser::refuse_directive() { fail("the PTX directive '." + next_directive() + "' is not offered"); }

void Parser::expect(StringRef spelling) {
  if (!accept(spelling)) fail_for_lack("'" + spelling + "'");
}

StringRef Parser::word(StringRef what) {
  if (next().kind != TokenKind::word || is_at_modifier()) fail_for_lack(what);
  return take();
}

StringRef Parser::identifier() {
  if (next().spelling.find_first_of(".:") != StringRef::npos) fail_for_lack("a name");
  return word("a name");
}

uint64_t Parser::count(unsigned bits) {
  uint64_t value = 0;
  if (next().spelling.rtrim('U').getAsInteger(0, value) || value > uint64_t{1} << bits) {
    fail_for_lack("a count of at most 2^" + Twine(bits));
    return 0;
  }
  take();
  return value;
}

bool Parser::skip_advice() {
  if (accept(".pragma")) {
    while (next().kind == TokenKind::text || next().spelling == ",") take();
    expect(";");
    return true;
  }
  if (!accept(".loc")) return false;
  const auto skip_place = [&] { count(32), count(32), count(32); };
  skip_place();
  while (accept(",")) {
    if (accept("inlined_at")) {
      skip_place();
    } else {
      expect("function_name"), take();
      if (accept("+")) count(32);
    }
  }
  return true;
}

std::optional<Statement> Parser::statement() {
  if (accept(";") || skip_advice()) return std::nullopt;
  Statement read;
  read.line = next().line;
  if (accept("{")) {
    read.kind = Statement::open_scope;
  } else if (accept("}")) {
    read.kind = Statement::close_scope;
  } else if (next(1).spelling == ":") {
    labelled(read);
  } else if (is_at_modifier()) {
    read.kind = Statement::declaration;
    read.declarations = declarations(linkage());
  } else {
    instruction(read);
    expect(";");
  }
  return read;
}

void Parser::labelled(Statement& read) {
  read.kind = Statement::label;
  read.name = word("a label");
  take();
  if (accept(".branchtargets") || accept(".calltargets")) {
    read.kind = Statement::targets;
    do {
      read.operands.push_back(compound(Operand::name, identifier(), {}));
    } while (accept(","));
    expect(";");
  } else if (accept(".callprototype")) {
    read.kind = Statement::prototype;
    read.signature.results = parameters();
    expect("_");
    read.signature.parameters = parameters();
    Routine unused;
    routine_directives(unused);
    expect(";");
  }
}

void Parser::instruction(Statement& read) {
  terms_ = 0;
  if (accept("@")) read.guard = term();
  SmallVector<StringRef> words;
  word("an instruction").split(words, '.', -1, false);
  // Blanks may stand between the modifiers.
  while (is_at_modifier()) take().split(words, '.', -1, false);
  if (words.empty()) return;
  read.name = words.front();
  read.modifiers.assign(words.begin() + 1, words.end());
  if (next().spelling == ";") return;
  if (read.name == "call") return call_operands(read);
  // In the first operand, a bar is no operator.
  read.operands.push_back(expression(precedence("|")));
  if (accept("|")) read.second_result = term();
  while (accept(",")) read.operands.push_back(expression());
}

// The lists of results and of arguments are always given, though they may be empty.
void Parser::call_operands(Statement& read) {
  const auto list = [&] {
    Operand whole = compound(Operand::list, "", {});
    if (accept("(") && !accept(")")) whole.parts = expressions_until(")");
    return whole;
  };
  const bool has_results = next().spelling == "(";
  read.operands.push_back(list());
  if (has_results) expect(",");
  read.operands.push_back(term());
  if (next(1).spelling == "(") expect(",");
  read.operands.push_back(list());
  if (accept(",")) read.operands.push_back(term());
}

Operand Parser::expression(unsigned weaker) {
  Operand left = term();
  while (precedence(next().spelling) > weaker) {
    const StringRef operation = take();
    left = compound(Operand::operation, operation, {std::move(left), expression(precedence(operation))});
  }
  return left;
}

std::vector<Operand> Parser::expressions_until(StringRef end) {
  std::vector<Operand> all{expression()};
  while (accept(",")) all.push_back(expression());
  expect(end);
  return all;
}

Operand Parser::term() {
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

std::string Statement::spelling() const { return modifiers.empty() ? name : name + "." + join(modifiers, "."); }

Expected<std::vector<Statement>> parse(StringRef text) {
  Parser parser(text);
  std::vector<Statement> statements;
  while (!parser.is_at_end()) {
    if (std::optional<Statement> read = parser.statement()) statements.push_back(std::move(*read));
  }
  if (const std::optional<Fault>& fault = parser.fault())
    return createStringError(inconvertibleErrorCode(), Twine(fault->message));
  return statements;
}

}  // namespace lockstep::detail::ptx
