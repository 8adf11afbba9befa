// A transform on the CPU, as work in a stream.
#include "../transform.hpp"

#include <algorithm>

#include "engine.hpp"
#include "scratch.hpp"

namespace lockstep::detail::cufft {
namespace {

using libraries::Rows;
using libraries::Work;

// Calls `name` with the bytes of the array's elements, or only with their whole reach if nothing checks them.
template <class Real, class Name>
void name_elements(const Real* first, const Layout& layout, const Work& work, const Name& name) {
  if (!work.is_checked()) return name(libraries::elements(first, layout.reach()));
  const Shape &counts = layout.counts, &steps = layout.steps;
  for (size_t row = 0; row < counts[1] * counts[2] * counts[3]; ++row) {
    const size_t plane = row / counts[1];
    const Real* start =
        first +
        (row % counts[1] * steps[1] + plane % counts[2] * steps[2] + plane / counts[2] * steps[3]) * layout.parts;
    name(steps[0] == 1 ? libraries::elements(start, counts[0] * layout.parts)
                       : libraries::runs(start, layout.parts, counts[0], steps[0] * layout.parts));
  }
}

// The transform in one direction, in place or not.
template <class Real>
class Variant {
 public:
  Variant(const Problem& problem, bool is_in_place, bool is_forward)
      : copies_(is_in_place && !problem.keeps_rows_in_place()),
        job_{problem, problem.input(is_in_place), problem.output(is_in_place), is_in_place && !copies_, is_forward},
        engine_(make_engine<Real>(job_)) {}

  void run(Real* input, Real* output, Work& work) const {
    name_elements(input, job_.input, work, [&](const Rows& rows) { work.reads("idata", rows); });
    name_elements(output, job_.output, work, [&](const Rows& rows) { work.writes("odata", rows); });
    if (!copies_) return engine_->run(input, output, work);
    pool_.lend([&](Scratch& scratch) {
      Real* const copy = scratch.at_least<Real>(job_.input.reach());
      std::copy_n(input, job_.input.reach(), copy);
      engine_->run(copy, output, work);
    });
  }

 private:
  const bool copies_;
  const Job job_;
  const std::unique_ptr<Engine<Real>> engine_;
  mutable ScratchPool pool_;
};

template <class Real>
class CpuTransform final : public Transform {
 public:
  using Transform::Transform;

  // The engine keeps its own memory.
  size_t work_size() const override { return 0; }

  void queue(void* input, void* output, int direction, void*, cudaStream_t stream) override {
    const bool is_in_place = input == output, is_forward = direction == CUFFT_FORWARD;
    std::shared_ptr<const Variant<Real>>& variant = variants_[is_in_place][is_forward];
    if (variant == nullptr) variant = std::make_shared<Variant<Real>>(problem(), is_in_place, is_forward);
    libraries::queue(stream,
                     [=](Work& work) { variant->run(static_cast<Real*>(input), static_cast<Real*>(output), work); });
  }

 private:
  std::shared_ptr<const Variant<Real>> variants_[2][2];
};

}  // namespace

std::unique_ptr<Transform> make_transform(const Problem& problem) {
  if (problem.is_double()) return std::make_unique<CpuTransform<double>>(problem);
  return std::make_unique<CpuTransform<float>>(problem);
}

}  // namespace lockstep::detail::cufft
