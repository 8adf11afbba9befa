// --record: what it adds to compiling and to linking.
#pragma once

#include "toolchain.hpp"

namespace lockstep::detail::driver {

// Gives a launch's place a line, and a call of its own. These go before the user's flags, so that -g wins.
// addr2line loses inlined calls in clang's DWARF 5.
inline Words recording_flags() { return {"-gdwarf-4", "-g1", "-fno-optimize-sibling-calls"}; }

// For the C++ compiler, before the backend's libraries.
inline Words recorder_link_flags(const Toolchain& toolchain) {
  return {toolchain.record_flag, toolchain.record_library};
}

}  // namespace lockstep::detail::driver
