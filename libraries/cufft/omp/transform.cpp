// A transform on the CPU: one pass along each axis.
#include "../transform.hpp"

#include <algorithm>

#include "pass.hpp"
#include "scratch.hpp"

namespace lockstep::detail::cufft {
namespace {

using libraries::Rows;
using libraries::Work;

Axis axis_of(int index, Kind kind, size_t length, const Layout& from, const Layout& to, bool is_in_place) {
  const auto extent = [&](int axis) {
    return Extent{from.counts[axis], from.steps[axis] * from.parts, to.steps[axis] * to.parts};
  };
  Axis axis{kind, extent(index), {}, is_in_place};
  axis.along.count = length;
  std::vector<Extent> others;
  for (int other = 0; other <= batch_axis; ++other) {
    if (other != index && from.counts[other] > 1) others.push_back(extent(other));
  }
  std::sort(others.begin(), others.end(), [](const Extent& a, const Extent& b) { return a.input_step < b.input_step; });
  // Extents that continue one another become one.
  Extent* last = axis.across;
  for (const Extent& next : others) {
    if (last->count == 1) {
      *last = next;
    } else if (next.input_step == last->count * last->input_step &&
               next.output_step == last->count * last->output_step) {
      last->count *= next.count;
    } else {
      *++last = next;
    }
  }
  return axis;
}

// Calls `name` with the bytes of the array's elements, or only with their whole reach if nothing checks them.
template <class Real, class Name>
void name_elements(const Real* first, const Layout& layout, const Work& work, const Name& name) {
  if (!work.is_checked()) return name(libraries::elements(first, layout.reach()));
  const Axis rows = axis_of(0, Kind::forward, layout.counts[0], layout, layout, true);
  for (size_t row = 0; row < count_lines(rows); ++row) {
    const Real* start = first + find_line(rows, row).input;
    name(layout.steps[0] == 1 ? libraries::elements(start, layout.counts[0] * layout.parts)
                              : libraries::runs(start, layout.parts, layout.counts[0], rows.along.input_step));
  }
}

// The passes for one direction, in place or not.
template <class Real>
class Passes {
 public:
  Passes(const Problem& problem, bool is_in_place, bool is_forward)
      : input_(problem.input(is_in_place)),
        output_(problem.output(is_in_place)),
        copy_reals_(is_in_place && !problem.keeps_rows_in_place() ? input_.reach() : 0) {
    const Kind complex = is_forward ? Kind::forward : Kind::inverse;
    Place place = is_in_place && copy_reals_ == 0 ? Place::output : Place::input;
    Layout layout = input_;
    const auto add = [&](int axis, Kind kind, Place target, const Layout& next) {
      steps_.push_back(
          {make_pass<Real>(axis_of(axis, kind, problem.counts[axis], layout, next, place == target)), place, target});
      place = target;
      layout = next;
    };
    if (!problem.is_to_real()) add(0, problem.is_from_real() ? Kind::from_real : complex, Place::output, output_);
    for (int axis = 1; axis < problem.rank; ++axis) {
      if (problem.counts[axis] == 1) continue;
      // A half spectrum does not fit a separate real array.
      if (place != Place::output) spectrum_reals_ = problem.packed_spectrum().reach();
      add(axis, complex, place == Place::output ? place : Place::spectrum,
          place == Place::output ? layout : problem.packed_spectrum());
    }
    if (problem.is_to_real()) add(0, Kind::to_real, Place::output, output_);
  }

  void run(Real* input, Real* output, Work& work) const {
    name_elements(input, input_, work, [&](const Rows& rows) { work.reads("idata", rows); });
    name_elements(output, output_, work, [&](const Rows& rows) { work.writes("odata", rows); });
    pool_.lend([&](Scratch& scratch) {
      Real* const spectrum = scratch.at_least<Real>(spectrum_reals_ + copy_reals_);
      Real* const copy = spectrum + spectrum_reals_;
      std::copy_n(input, copy_reals_, copy);
      Real* const places[] = {copy_reals_ > 0 ? copy : input, spectrum, output};
      for (const Step& step : steps_)
        step.pass->run(places[static_cast<int>(step.source)], places[static_cast<int>(step.target)], work);
    });
  }

 private:
  enum class Place { input, spectrum, output };

  struct Step {
    std::unique_ptr<Pass<Real>> pass;
    Place source, target;
  };

  const Layout input_, output_;
  const size_t copy_reals_;
  size_t spectrum_reals_ = 0;
  std::vector<Step> steps_;
  mutable ScratchPool pool_;
};

template <class Real>
class CpuTransform final : public Transform {
 public:
  using Transform::Transform;

  // The passes keep their own memory.
  size_t work_size() const override { return 0; }

  void queue(void* input, void* output, int direction, void*, cudaStream_t stream) override {
    const bool is_in_place = input == output, is_forward = direction == CUFFT_FORWARD;
    std::shared_ptr<const Passes<Real>>& passes = passes_[is_in_place][is_forward];
    if (passes == nullptr) passes = std::make_shared<Passes<Real>>(problem(), is_in_place, is_forward);
    libraries::queue(stream,
                     [=](Work& work) { passes->run(static_cast<Real*>(input), static_cast<Real*>(output), work); });
  }

 private:
  std::shared_ptr<const Passes<Real>> passes_[2][2];
};

}  // namespace

std::unique_ptr<Transform> make_transform(const Problem& problem) {
  if (problem.is_double()) return std::make_unique<CpuTransform<double>>(problem);
  return std::make_unique<CpuTransform<float>>(problem);
}

}  // namespace lockstep::detail::cufft
