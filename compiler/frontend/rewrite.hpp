// The front end: turns preprocessed CUDA into plain C++ with the same lines.
#pragma once

#include <string>
#include <string_view>

namespace lockstep::detail::frontend {

struct Options {
  // clang takes __restrict__ as a promise that no call touches the memory, but other threads run during a barrier.
  bool drop_restrict = false;
  bool checks = false;  // --check
};

// Throws rewriter::SourceError.
std::string rewrite(std::string_view preprocessed, const Options& options = {});

}  // namespace lockstep::detail::frontend
