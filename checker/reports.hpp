// Prints what the checker finds, each finding once.
#pragma once

#include <functional>
#include <optional>

#include "regions.hpp"

namespace lockstep::detail::checker {

enum class Kind : uint8_t {
  out_of_bounds,
  misaligned,
  use_after_free,
  uninitialised,
  race,
  barrier,
  warp,
  host_pointer,
  device_pointer,
  peer_access,
  // These are warnings.
  leak,
  launch_error,
};

// Who did something, and where.
struct Witness {
  Trace place;
  std::string who;
};

struct Finding {
  std::string what;
  std::vector<Witness> witnesses;
  std::string memory;  // May be empty.
  std::string fix;
};

// Findings of one kind at the same one or two code addresses are repeats.
struct Origin {
  Kind kind;
  const void* address;
  const void* other_address = nullptr;
};

// So are those on the same lines. `describe` is called only for a new origin.
void report(Origin origin, const std::function<Finding()>& describe, uint64_t times = 1);

// "byte 8 of 16 bytes of ...", or how far outside the address lies.
std::string describe_address(const Region& region, const void* address);

// Prints the totals, if there was a report, and tells whether one was an error.
bool summarise();

}  // namespace lockstep::detail::checker
