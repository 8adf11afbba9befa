// `#pragma GCC target("avx2")`, by which g++ lets the functions that follow use more instructions. clang ignores it.
#pragma once

#include <clang/Lex/Pragma.h>

#include "spaces.hpp"

namespace lockstep::detail::frontend {

class TargetPragmas {
 public:
  explicit TargetPragmas(Preprocessor& preprocessor);

  // Gives each function the target that holds where it is defined.
  void apply(const Declarations& declarations) const;

 private:
  class Handler;

  std::vector<std::string> stack_{""};
  std::vector<std::pair<SourceLocation, std::string>> changes_;
};

}  // namespace lockstep::detail::frontend
