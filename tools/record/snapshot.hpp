// The allocations that a launch can reach, and their contents before and after it.
#pragma once

#include <set>

#include "memory.hpp"
#include "signature.hpp"

namespace lockstep::detail::record {

// Chooses the contents whose values are kept: each once, and as long as they fit.
class ValueBudget {
 public:
  explicit ValueBudget(std::size_t bytes = 0) : left_(bytes) {}
  bool take(const std::string& digest, std::size_t bytes);

 private:
  std::size_t left_;
  std::set<std::string> kept_;
};

// A word of an argument, which may be a pointer.
struct ArgumentWord {
  std::uint64_t value;
  std::uint64_t argument, offset;  // The first argument is 1.
  Parameter type;
};

// Its members throw the cudaError_t of a copy that fails.
class Snapshot {
 public:
  // Reads what the arguments point into, and what the pointers there lead to.
  Snapshot(AddressSpace& memory, const Signature& signature, void** arguments);
  // For a library's call, which also takes pointers to scalars on the host.
  Snapshot(AddressSpace& memory, const std::vector<ArgumentWord>& pointers);

  // Reads the same allocations again, and fills in the launch's.
  void complete(tool::RecordedLaunch& launch, ValueBudget& budget);

 private:
  struct Reached {
    Allocation* allocation;
    std::vector<std::uint64_t> path;
    Layout::Pointers pointers;
    std::vector<tool::Section> sections;
    Parameter held;  // What the pointers inside it point to.
    tool::Contents before;
  };

  void reach(std::uint64_t pointer, std::vector<std::uint64_t> path, const Parameter& type);
  void read_before(std::size_t index);

  AddressSpace& memory_;
  std::vector<Reached> reached_;
  std::map<const Allocation*, std::size_t> indices_;
  std::uint64_t unknown_pointers_ = 0;
};

}  // namespace lockstep::detail::record
