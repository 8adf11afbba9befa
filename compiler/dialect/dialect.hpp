// Turns nvcc's dialect of C++, after the preprocessor, into what clang takes.
#pragma once

#include <set>
#include <utility>

#include "repairs.hpp"

namespace lockstep::detail::dialect {

// Each with the token that it is for.
using Repairs = std::set<std::pair<Repair, size_t>>;

Edits translate(const Tokens& tokens, const Repairs& repairs = {});

}  // namespace lockstep::detail::dialect
