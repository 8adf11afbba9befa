// What --explain says about one kernel.
#pragma once

#include <set>
#include <tuple>

#include "compiler/passes/llvm.hpp"

namespace lockstep::detail::simd {

class Report {
 public:
  explicit Report(const Function& body);

  // Says how an instruction of the kernel runs, such as "gathers".
  void note(const Instruction& instruction, const Twine& text);

  // Notes are dropped from now on. The first layout stands for the kernel.
  void close() { closed_ = true; }

  void print(const Twine& verdict, raw_ostream& out) const;

 private:
  std::string heading_;
  std::set<std::tuple<std::string, unsigned, std::string>> notes_;
  bool closed_ = false;
};

// As the source spells it.
std::string readable_name(const Value& function);

}  // namespace lockstep::detail::simd
