// One-dimensional transforms along one axis of an array.
#pragma once

#include <cstddef>
#include <memory>

#include "../engine.hpp"

namespace lockstep::detail::cufft {

enum class Kind { forward, inverse, from_real, to_real };

// Steps are counted in real numbers, so neighbouring complex points are 2 apart.
struct Extent {
  size_t count = 1;
  size_t input_step = 0;
  size_t output_step = 0;
};

// In place, a line's output may overlap its own input, but no other line's.
struct Axis {
  Kind kind;
  Extent along;      // For a real transform, this counts the real points.
  Extent across[3];  // Where the lines begin. The first varies fastest.
  bool is_in_place;
};

struct Offsets {
  size_t input;
  size_t output;
};

// These are static since kernels.cpp is built for another instruction set.
static inline size_t count_lines(const Axis& axis) {
  return axis.across[0].count * axis.across[1].count * axis.across[2].count;
}

static inline Offsets find_line(const Axis& axis, size_t line) {
  Offsets offsets{};
  for (const Extent& extent : axis.across) {
    offsets.input += line % extent.count * extent.input_step;
    offsets.output += line % extent.count * extent.output_step;
    line /= extent.count;
  }
  return offsets;
}

static inline size_t divide_up(size_t total, size_t part) { return (total + part - 1) / part; }

// Several threads may run one pass at once. It leaves a separate input as it is.
template <class Real>
class Pass {
 public:
  virtual ~Pass() = default;
  virtual void run(Real* input, Real* output, libraries::Work& work) const = 0;
};

template <class Real>
std::unique_ptr<Pass<Real>> make_pass(const Axis& axis);

// Calls `part` for ranges that cover 0 to `units`. Without `work`, that is on this thread.
template <class Part>
void share(libraries::Work* work, size_t units, const Part& part) {
  if (work == nullptr) return part(0, units);
  work->share(units, std::cref(part));
}

inline libraries::Work* if_worth_sharing(libraries::Work& work, size_t points) {
  return points >= fewest_shared_points ? &work : nullptr;
}

}  // namespace lockstep::detail::cufft
