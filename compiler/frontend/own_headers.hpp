// Lockstep's headers, which a program reads in place of NVIDIA's and must not notice.
#pragma once

#include "clang.hpp"

namespace lockstep::detail::frontend {

struct OwnHeaders {
  bool hold(SourceLocation place, const SourceManager& sources) const;

  std::vector<std::string> folders;
};

// A program may make a macro of a name such as Real or Scalar, which NVIDIA's headers do not use and Lockstep's do. So
// those headers see no macro of the program's whose name is a capitalised word.
void hide_macros(Preprocessor& preprocessor, const OwnHeaders& headers);

}  // namespace lockstep::detail::frontend
