// What the checker keeps about one launch, and which block each stamp belongs to.
#pragma once

#include <map>
#include <set>

#include "backends/openmp/runtime/observer.hpp"
#include "reports.hpp"
#include "signals.hpp"

namespace lockstep::detail::checker {

// A block of a launch, as one number.
using Owner = uint64_t;
inline constexpr unsigned block_bits = 40;
constexpr uint64_t block_of(Owner owner) { return owner & ((uint64_t{1} << block_bits) - 1); }

// By stamp. Zero for those of launches that ended long ago.
extern std::atomic<Owner>* stamp_owners;

// False if the system has no room.
bool open_stamps();
Stamp new_stamp(Owner owner);

class Launch final : public runtime::Watch {
 public:
  explicit Launch(const Grid& launched);
  ~Launch() override;

  // Earlier stamps are of earlier launches.
  Stamp first_stamp();
  Owner owner(uint64_t block) const { return number << block_bits | block_of(block); }
  bool has(Owner block) const { return block >> block_bits == number; }

  // "block (1, 0, 0), thread (5, 0, 0)", with or without the kernel's name before it.
  std::string describe(uint64_t block, unsigned thread, bool names_kernel) const;

  // For a finding that the rest of the launch may explain: it is dropped if `site` then has the trait.
  void report_unless(Site site, SiteTrait trait, Origin origin, const std::function<Finding()>& describe);

  // Whether a word among the arguments points into [begin, end), and not into memory that the runtime knows.
  bool is_given_pointer_into(const char* begin, const char* end) const;

  const Grid grid;
  const uint64_t number;
  const std::set<runtime::Domain> open_domains;  // As they were when the kernel was launched.
  Signals signals;
  std::atomic<Stamp> grid_barriers[2] = {};  // The latest stamp of those that have arrived, in even and odd rounds.
  std::atomic<bool> is_cut_short{false};     // A thread was ended early, so what it would have written is missing.

 private:
  struct Held {
    Site site;
    SiteTrait trait;
    Finding finding;
    uint64_t times;
  };

  std::vector<const char*> argument_words_;
  std::once_flag started_;
  Stamp first_stamp_ = 0;
  std::mutex mutex_;
  std::map<std::tuple<Kind, const void*, const void*>, Held> held_;
};

// The function's name, without its parameters.
std::string short_name(const Kernel& kernel);

// For a kernel whose writes the checker cannot see: counts the allocations that its arguments point into as written.
void assume_arguments_written(const Grid& grid);

}  // namespace lockstep::detail::checker
