#include "token_stream.hpp"

#include <clang/Lex/Pragma.h>

#include "compiler/dialect/lexer.hpp"

namespace lockstep::detail::frontend {
namespace {

// nvcc takes any expression there, and any statement after it. How far a CPU's loop is best unrolled differs too.
bool is_unroll_pragma(const Token& token) {
  if (token.isNot(tok::annot_pragma_loop_hint)) return false;
  const IdentifierInfo* name =
      static_cast<const PragmaLoopHintInfo*>(token.getAnnotationValue())->PragmaName.getIdentifierInfo();
  return name->isStr("unroll") || name->isStr("nounroll");
}

// A GPU needs the loop unrolled to keep an array in registers. These are the forms that clang is sure to take.
bool suits_clang(const Token& pragma, const Token& next) {
  const ArrayRef<Token> count = static_cast<const PragmaLoopHintInfo*>(pragma.getAnnotationValue())->Toks;
  return next.isOneOf(tok::kw_for, tok::kw_while, tok::kw_do) &&
         (count.empty() || (count.size() == 2 && count.front().is(tok::numeric_constant)));
}

// nvcc reads the preprocessor's output again, so a macro may expand to a line "#pragma unroll".
void drop_expanded_unroll_pragmas(std::vector<Token>& tokens, const SourceManager& sources) {
  const auto is_word = [&](size_t i, StringRef word) {
    return tokens[i].is(tok::identifier) && tokens[i].getIdentifierInfo()->getName() == word;
  };
  const auto line_of = [&](size_t i) { return sources.getExpansionLineNumber(tokens[i].getLocation()); };
  size_t kept = 0;
  for (size_t i = 0; i < tokens.size();) {
    if (tokens[i].is(tok::hash) && is_word(i + 1, "pragma") &&
        (is_word(i + 2, "unroll") || is_word(i + 2, "nounroll"))) {
      for (const unsigned line = line_of(i); tokens[i].isNot(tok::eof) && line_of(i) == line;) ++i;
    } else {
      tokens[kept++] = tokens[i++];
    }
  }
  tokens.resize(kept);
}

dialect::Token describe(const Token& token) {
  if (token.isAnnotation()) return {dialect::TokenKind::pragma, "#"};
  if (token.isLiteral()) return {dialect::TokenKind::literal, "0"};
  if (const char* spelling = tok::getPunctuatorSpelling(token.getKind())) {
    return {dialect::TokenKind::punctuation, spelling};
  }
  const IdentifierInfo* name = token.getIdentifierInfo();
  return {dialect::TokenKind::identifier, name != nullptr ? std::string_view(name->getName()) : "?"};
}

tok::TokenKind punctuator(std::string_view text) {
  for (unsigned kind = 0; kind < tok::NUM_TOKENS; ++kind) {
    const char* spelling = tok::getPunctuatorSpelling(static_cast<tok::TokenKind>(kind));
    if (spelling != nullptr && text == spelling) return static_cast<tok::TokenKind>(kind);
  }
  return tok::unknown;
}

}  // namespace

TokenStream::TokenStream(Preprocessor& preprocessor, dialect::Repairs repairs)
    : preprocessor_(preprocessor), repairs_(std::move(repairs)) {
  for (const char* pragma :
       {"nv_exec_check_disable", "hd_warning_disable", "nv_diag_suppress", "nv_diag_default", "nv_diag_warning",
        "nv_diag_error", "nv_diag_once", "nv_diagnostic", "nv_abi", "diag_suppress", "diag_default"}) {
    preprocessor.AddPragmaHandler(new EmptyPragmaHandler(pragma));
  }
  // That first token is of Lockstep's own header, and needs no change.
  preprocessor.setTokenWatcher([this](const Token&) {
    if (std::exchange(has_begun_, true)) return;
    read_all();
    const dialect::Tokens tokens = split();
    const dialect::Edits edits = dialect::translate(tokens, repairs_);
    const auto place_of = [&](size_t index) { return input_[origins_[index]].getLocation(); };
    for (const auto& [index, message] : edits.errors())
      report(preprocessor_.getDiagnostics(), place_of(index), message, DiagnosticsEngine::Fatal);
    output_.reserve(input_.size());
    edits.apply({0, tokens.size()}, [&](size_t index, std::string_view text) {
      text.empty() ? write_old(index) : write_new(text, place_of(index));
    });
    // The parser may look past the end, where the preprocessor has nothing left.
    output_.insert(output_.end(), 64, input_.back());
    preprocessor_.EnterTokenStream(output_, true, true);
  });
}

void TokenStream::read_all() {
  const SourceManager& sources = preprocessor_.getSourceManager();
  llvm::DenseMap<SourceLocation, unsigned> brackets;
  const bool is_for_gpu = preprocessor_.isMacroDefined("__LOCKSTEP_AMDGPU__");
  Token token = {};
  do {
    const Token previous = token;
    preprocessor_.Lex(token);
    if (is_for_gpu && is_unroll_pragma(previous) && suits_clang(previous, token)) input_.push_back(previous);
    const bool follows_operand =
        !input_.empty() && input_.back().isOneOf(tok::identifier, tok::r_paren, tok::r_square, tok::string_literal);
    if (!is_unroll_pragma(token)) input_.push_back(token);
    if (token.is(tok::l_square) && !follows_operand && token.getLocation().isMacroID()) {
      earlier_brackets_[token.getLocation()] = brackets[sources.getExpansionLoc(token.getLocation())]++;
    }
  } while (token.isNot(tok::eof));
  drop_expanded_unroll_pragmas(input_, sources);
}

dialect::Tokens TokenStream::split() {
  std::vector<dialect::Token> tokens;
  tokens.reserve(input_.size());
  for (size_t i = 0; i < input_.size(); ++i) {
    dialect::Token token = describe(input_[i]);
    const bool is_double = input_[i].isOneOf(tok::lessless, tok::greatergreater);
    if (is_double) token.text = token.text.substr(1);
    tokens.insert(tokens.end(), is_double ? 2 : 1, token);
    origins_.insert(origins_.end(), is_double ? 2 : 1, i);
  }
  return dialect::Tokens(std::move(tokens));
}

void TokenStream::write_old(size_t index) {
  Token token = input_[origins_[index]];
  const bool completes_last =
      std::exchange(last_written_, index) + 1 == index && origins_[index - 1] == origins_[index];
  if (completes_last) {
    output_.pop_back();
  } else if (token.isOneOf(tok::lessless, tok::greatergreater)) {
    token.setKind(token.is(tok::lessless) ? tok::less : tok::greater);
    token.setLength(1);
  }
  output_.push_back(token);
}

void TokenStream::write_new(std::string_view text, SourceLocation place) {
  last_written_ = dialect::Tokens::none;
  const dialect::Tokens pieces = dialect::lex(new_texts_.emplace_back(text));
  for (size_t i = 0; i < pieces.size(); ++i) {
    Token& token = output_.emplace_back();
    token.startToken();
    token.setLocation(place);
    token.setLength(pieces[i].size());
    if (pieces.is(i, dialect::TokenKind::identifier)) {
      token.setIdentifierInfo(preprocessor_.getIdentifierInfo(pieces[i]));
      token.setKind(token.getIdentifierInfo()->getTokenID());
    } else if (pieces.is(i, dialect::TokenKind::literal)) {
      // clang reads a literal's text from where it is spelled.
      token.setKind(pieces[i].front() == '"' ? tok::string_literal : tok::numeric_constant);
      preprocessor_.CreateString(pieces[i], token, place, place);
    } else {
      token.setKind(punctuator(pieces[i]));
    }
  }
}

std::optional<size_t> TokenStream::index_at(SourceLocation place) const {
  const auto found = llvm::find_if(origins_, [&](size_t origin) { return input_[origin].getLocation() == place; });
  return found != origins_.end() ? std::optional<size_t>(found - origins_.begin()) : std::nullopt;
}

std::string TokenStream::place_of_lambda(SourceLocation introducer) const {
  const PresumedLoc place = preprocessor_.getSourceManager().getPresumedLoc(introducer, false);
  if (place.isInvalid()) return "";
  return (llvm::Twine(place.getFilename()) + ":" + llvm::Twine(place.getLine()) + ":" + llvm::Twine(place.getColumn()) +
          ":" + llvm::Twine(earlier_brackets_.lookup(introducer)))
      .str();
}

}  // namespace lockstep::detail::frontend
