// What stands outside the functions' bodies.
#include <llvm/ADT/StringExtras.h>

#include "parser.hpp"

namespace lockstep::detail::ptx {
namespace {

constexpr size_t most_text_bytes = size_t{64} << 20;
constexpr unsigned newest_version = 9, newest_target = 129, deepest_scope = 256;

}  // namespace

void Parser::heading() {
  expect(".version");
  const auto [major, minor] = next().spelling.split('.');
  unsigned version = 0, number = 0;
  if (major.getAsInteger(10, version) || minor.getAsInteger(10, number) || version == 0) fail_for_lack("a version");
  if (version > newest_version) fail("the PTX .version " + next().spelling + " is not offered; the newest is 9");
  // Before PTX 2 this instruction had no rounding to name.
  for (Token& token : tokens_) {
    if (version == 1 && token.spelling == "mad.f32") token.spelling = "mad.rn.f32";
  }
  take(), expect(".target");
  bool has_processor = false;
  do {
    StringRef name = next().spelling;
    const bool is_processor = (name.consume_front("sm_") || name.consume_front("compute_")) &&
                              !name.rtrim("af").getAsInteger(10, number) && number >= 10 && number <= newest_target;
    has_processor |= is_processor;
    // This one would narrow doubles, so it is taken only where there are none.
    const bool is_idle = name == "map_f64_to_f32" &&
                         none_of(tokens_, [](const Token& token) { return token.spelling.contains(".f64"); });
    if (!is_processor && !is_idle && name != "debug" && name != "texmode_unified")
      fail_for_lack("a target such as sm_80");
    take();
  } while (accept(","));
  if (!has_processor) fail_for_lack("a target such as sm_80");
  if (accept(".address_size") && !accept("64")) fail_for_lack("an .address_size of 64");
}

void Parser::skip_file() {
  count(32);
  if (next().kind != TokenKind::text) fail_for_lack("a file's name");
  take();
  while (accept(",")) count(63);
}

// It holds information for a debugger.
void Parser::skip_section() {
  take(), expect("{");
  while (!is_at_end() && next().spelling != "}") take();
  expect("}");
}

void Parser::routine_directives(Routine& read) {
  for (;;) {
    if (accept(".maxntid") || accept(".reqntid")) {
      read.thread_limit = count(20);
      for (unsigned axis = 1; axis < 3 && accept(","); ++axis) read.thread_limit *= count(20);
      if (read.thread_limit == 0) fail("a block has at least one thread");
      read.thread_limit = std::min<uint64_t>(read.thread_limit, UINT32_MAX);
    } else if (accept(".minnctapersm") || accept(".maxnctapersm")) {
      read.resident_blocks = count(20);
    } else if (accept(".maxnreg") || accept(".abi_preserve") || accept(".abi_preserve_control")) {
      count(20);
    } else if (!accept(".noreturn") && !skip_advice()) {
      return;
    }
  }
}

std::vector<Statement> Parser::body() {
  std::vector<Statement> statements;
  unsigned depth = 0;
  do {
    if (is_at_end()) fail_for_lack("'}'");
    std::optional<Statement> read = statement();
    if (!read) continue;
    if (read->kind == Statement::close_scope) --depth;
    if (read->kind == Statement::open_scope && ++depth > deepest_scope) fail("braces nest more than 256 deep");
    statements.push_back(std::move(*read));
  } while (depth > 0 && !fault_);
  return statements;
}

Routine Parser::routine(Linkage linkage) {
  Routine read;
  read.line = next().line;
  read.linkage = linkage;
  read.is_kernel = accept_directive("entry");
  if (!read.is_kernel) accept_directive("func"), read.signature.results = parameters();
  read.name = identifier();
  read.signature.parameters = parameters();
  routine_directives(read);
  // A declaration needs no semicolon.
  if (next().spelling != "{") {
    if (next_directive().contains("cluster")) refuse_directive();
    if (!accept(";") && !is_at_modifier()) fail_for_lack("'{' or ';'");
  } else if (linkage == Linkage::external) {
    fail("an .extern function has no body");
  } else {
    read.body = body();
  }
  return read;
}

ModuleSyntax Parser::whole_module() {
  ModuleSyntax read;
  heading();
  while (!is_at_end()) {
    if (accept(";") || skip_advice()) continue;
    if (accept(".file")) {
      skip_file();
    } else if (accept(".section")) {
      skip_section();
    } else if (accept(".alias")) {
      Routine& alias = read.routines.emplace_back();
      alias.line = next().line;
      alias.name = identifier(), expect(",");
      alias.alias_of = identifier(), expect(";");
    } else if (const Linkage given = linkage(); is_contained({"entry", "func"}, next_directive())) {
      read.routines.push_back(routine(given));
    } else {
      if (is_contained({"reg", "local", "param"}, next_directive()))
        fail("'." + next_directive() + "' belongs in a function");
      append_range(read.variables, declarations(given));
    }
  }
  return read;
}

ModuleSyntax parse_module(StringRef text, Faults& faults) {
  if (text.size() > most_text_bytes) {
    faults.push_back({1, "the PTX has more than 64 MiB"});
    return {};
  }
  text.consume_front("\xef\xbb\xbf");
  Parser parser(text.rtrim('\0'));
  ModuleSyntax read = parser.whole_module();
  if (const std::optional<Fault>& fault = parser.fault()) faults.push_back(*fault);
  return read;
}

}  // namespace lockstep::detail::ptx
