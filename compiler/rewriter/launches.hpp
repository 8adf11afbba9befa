// Finds kernel<<<configuration>>>(arguments), with or without spaces in the brackets.
#pragma once

#include <optional>

#include "source.hpp"

namespace lockstep::detail::rewriter {

// Whether the three tokens from `index` open a launch's configuration.
bool opens_launch(const Source& source, size_t index);

// The first of the three tokens that close the configuration opened at `open`.
std::optional<size_t> find_launch_close(const Source& source, size_t open);

// The first token of the expression that names the kernel launched at `open`.
size_t find_kernel_begin(const Source& source, size_t open);

// Turns `<< <` and `>> >`, which nvcc accepts and clang does not, into `<<<` and `>>>`. Gives nothing if the text, as
// the user wrote it, has none.
std::optional<std::string> join_launch_brackets(std::string_view text);

}  // namespace lockstep::detail::rewriter
