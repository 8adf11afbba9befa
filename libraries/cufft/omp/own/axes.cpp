// Lockstep's own transform: one pass along each axis.
#include <algorithm>
#include <vector>

#include "../engine.hpp"
#include "../scratch.hpp"
#include "pass.hpp"

namespace lockstep::detail::cufft {
namespace {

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

template <class Real>
class Passes final : public Engine<Real> {
 public:
  explicit Passes(const Job& job) {
    const Problem& problem = job.problem;
    const Kind complex = job.is_forward ? Kind::forward : Kind::inverse;
    Place place = job.is_in_place ? Place::output : Place::input;
    Layout layout = job.input;
    const auto add = [&](int axis, Kind kind, Place target, const Layout& next) {
      steps_.push_back(
          {make_pass<Real>(axis_of(axis, kind, problem.counts[axis], layout, next, place == target)), place, target});
      place = target;
      layout = next;
    };
    if (!problem.is_to_real()) add(0, problem.is_from_real() ? Kind::from_real : complex, Place::output, job.output);
    for (int axis = 1; axis < problem.rank; ++axis) {
      if (problem.counts[axis] == 1) continue;
      // A half spectrum does not fit a separate real array.
      if (place != Place::output) spectrum_reals_ = problem.packed_spectrum().reach();
      add(axis, complex, place == Place::output ? place : Place::spectrum,
          place == Place::output ? layout : problem.packed_spectrum());
    }
    if (problem.is_to_real()) add(0, Kind::to_real, Place::output, job.output);
  }

  void run(Real* input, Real* output, libraries::Work& work) const override {
    pool_.lend([&](Scratch& scratch) {
      Real* const places[] = {input, scratch.at_least<Real>(spectrum_reals_), output};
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

  size_t spectrum_reals_ = 0;
  std::vector<Step> steps_;
  mutable ScratchPool pool_;
};

}  // namespace

template <class Real>
std::unique_ptr<Engine<Real>> make_engine(const Job& job) {
  return std::make_unique<Passes<Real>>(job);
}

template std::unique_ptr<Engine<float>> make_engine(const Job&);
template std::unique_ptr<Engine<double>> make_engine(const Job&);

}  // namespace lockstep::detail::cufft
