// As much of C++'s declaration grammar as it takes to find names, with no knowledge of which names are types.
#pragma once

#include <optional>

#include "compiler/rewriter/source.hpp"

namespace lockstep::detail::frontend {

using rewriter::Range;
using rewriter::Source;
using rewriter::TokenKind;

// Where a declarator's name stands. Without a name the range is empty, and lies where one would go.
struct Declarator {
  Range name;
  bool is_pack = false;
  bool named() const { return name.end > name.begin; }
};

// Whether the token is __global__, __shared__ or one of their kin.
bool is_cuda_specifier(const Source& source, size_t index);

// The token after the attribute that begins at `index`, or `index` if none does.
size_t skip_attribute(const Source& source, size_t index);

// The first token of the declaration that holds the specifier at `index`.
size_t declaration_begin(const Source& source, size_t index);

// The first token with this text in the range, outside brackets.
std::optional<size_t> find_token(const Source& source, Range range, std::string_view text);

// The first token after a declaration's template headers, specifiers and type.
size_t skip_specifiers(const Source& source, size_t begin);

Declarator read_declarator(const Source& source, size_t begin);

// The parameters between two brackets, of a function or a template.
std::vector<Range> split_parameters(const Source& source, size_t open, size_t close);

}  // namespace lockstep::detail::frontend
