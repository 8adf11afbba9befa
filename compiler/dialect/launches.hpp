// kernel<<<configuration>>>(arguments), with or without spaces in the brackets.
#pragma once

#include <optional>

#include "edits.hpp"

namespace lockstep::detail::dialect {

// If a launch's configuration opens at `open`, makes the launch (Chevrons(configuration), kernel(arguments)).
// Overloads, default arguments, deduction and braces are then those of any call.
void spell_launch_as_call(const Tokens& tokens, size_t open, Edits& edits);

// For a compiler that knows launches: turns `<< <` and `>> >`, which nvcc accepts and clang does not, into `<<<` and
// `>>>`. Gives nothing if the text, as the user wrote it, has none.
std::optional<std::string> join_launch_brackets(std::string_view text);

}  // namespace lockstep::detail::dialect
