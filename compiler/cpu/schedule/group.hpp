// Builds the function that runs a group: each region widened, inside a loop over the group's warps.
#pragma once

#include "../report.hpp"
#include "regions.hpp"

namespace lockstep::detail::simd {

struct GroupOptions {
  Layout layout;
  uint64_t private_bytes;  // For each lane.
  bool unmasked_copy;
};

struct GroupFunction {
  Function* function;  // See Variant::run.
  uint64_t frame_bytes;
  bool keeps_frames;
};

GroupFunction build_group_function(const Regions& regions, GroupOptions options, Report& report);

}  // namespace lockstep::detail::simd
