// Puts the dialect pass between clang's preprocessor and its parser.
#pragma once

#include <clang/Lex/Preprocessor.h>

#include <deque>

#include "clang.hpp"
#include "compiler/dialect/dialect.hpp"

namespace lockstep::detail::frontend {

class TokenStream {
 public:
  // When the parser asks for its first token, the whole file is preprocessed and translated.
  TokenStream(Preprocessor& preprocessor, dialect::Repairs repairs);

  // The number by which the dialect pass knows the token there.
  std::optional<size_t> index_at(SourceLocation place) const;

  // Tells the lambda that begins there from the others in its file, alike on both sides.
  std::string place_of_lambda(SourceLocation introducer) const;

 private:
  void read_all();
  dialect::Tokens split();
  void write_old(size_t index);
  void write_new(std::string_view text, SourceLocation place);

  Preprocessor& preprocessor_;
  dialect::Repairs repairs_;
  bool has_begun_ = false;
  std::vector<Token> input_, output_;
  std::vector<size_t> origins_;  // In input_, for each of the dialect's tokens.
  size_t last_written_ = dialect::Tokens::none;
  std::deque<std::string> new_texts_;
  llvm::DenseMap<SourceLocation, unsigned> earlier_brackets_;  // For a lambda that a macro wrote, in that macro.
};

}  // namespace lockstep::detail::frontend
