// Flags that are kept in files.
#pragma once

#include "system.hpp"

namespace lockstep::detail::driver {

// Replaces `--options-file FILES`, `-optf FILES` and `@FILE` by the words in those files, which may name further ones.
// Words are separated by white space, and quotes and backslashes work as in a shell.
Words expand_options_files(const Words& arguments);

}  // namespace lockstep::detail::driver
