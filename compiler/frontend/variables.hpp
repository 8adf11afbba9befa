// Rewrites declarations of __shared__, __device__, __constant__ and __managed__ variables.
#pragma once

#include <optional>
#include <set>

#include "declarations.hpp"

namespace lockstep::detail::frontend {

struct Variables {
  size_t begin;
  size_t first_declarator;
  size_t semicolon;
  std::vector<Range> names;
};

// The variables declared with the specifier at `specifier`, or nothing if it is a function's.
std::optional<Variables> read_variables(const Source& source, size_t specifier);

// A worker runs one block at a time, so a block's shared variable is the worker's thread-local one.
// The size counts against the limit of the kernel whose body opens at `kernel_body`, if given.
void rewrite_static_shared(Source& source, const Variables& variables, std::optional<size_t> kernel_body);

// Rewrites `__shared__ union { ... };` and returns true, or returns false for any other declaration.
bool rewrite_anonymous_shared(Source& source, size_t specifier, std::optional<size_t> kernel_body, bool checks);

// For --check: each name becomes a reference to memory that the checker has placed.
void relocate_shared(Source& source, const Variables& variables);

bool is_dynamic_shared(const Source& source, const Variables& variables);

// Each name becomes a reference to the worker's buffer. `declared` holds the scope's earlier names, which may repeat.
void rewrite_dynamic_shared(Source& source, const Variables& variables, std::set<std::string>& declared);

// Tells the runtime the address and size of each variable, which must be at namespace scope. With --check, they
// get margins.
void register_symbols(Source& source, const Variables& variables, bool checks);

}  // namespace lockstep::detail::frontend
