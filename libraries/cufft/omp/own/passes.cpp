// Lockstep's own passes: short lines side by side in vectors, and long ones each by itself. The choice depends on the
// axis alone, so results do not depend on the number of threads.
#include "long_line.hpp"

namespace lockstep::detail::cufft {
namespace {

using libraries::Work;

bool is_folded(const Axis& axis) {
  return (axis.kind == Kind::from_real || axis.kind == Kind::to_real) && axis.along.count % 2 == 0;
}

size_t complex_length(const Axis& axis) { return axis.along.count / (is_folded(axis) ? 2 : 1); }

// What both ways share: how an axis's lines become complex ones.
template <class Real>
class OwnPass : public Pass<Real> {
 protected:
  explicit OwnPass(const Axis& axis) : axis_(axis), length_(complex_length(axis)) {
    if (!is_folded(axis)) return;
    const Roots roots(axis.along.count);
    folding_roots_.resize(length_ / 2 + 1);
    for (size_t k = 0; k < folding_roots_.size(); ++k) folding_roots_[k] = roots.power<Real>(k);
  }

  Points<Real> input_at(Real* first) const { return points(first, axis_.along.input_step, Kind::from_real); }
  Points<Real> output_at(Real* first) const { return points(first, axis_.along.output_step, Kind::to_real); }

  const Axis axis_;
  const size_t length_;
  std::vector<Complex<Real>> folding_roots_;

 private:
  Points<Real> points(Real* first, size_t step, Kind real_in) const {
    const Real sign = axis_.kind == Kind::inverse || axis_.kind == Kind::to_real ? -1 : 1;
    if (axis_.kind != real_in) return {first, step, 1, sign};
    return is_folded(axis_) ? Points<Real>{first, 2 * step, step, sign} : Points<Real>{first, step, 0, sign};
  }
};

template <class T>
const T* first_or_null(const std::vector<T>& table) {
  return table.empty() ? nullptr : table.data();
}

template <class Real>
class ShortPass final : public OwnPass<Real> {
 public:
  explicit ShortPass(const Axis& axis)
      : OwnPass<Real>(axis), tables_(staged_length(this->length_)), convolution_(this->length_) {}

  void run(Real* input, Real* output, Work& work) const override {
    const ShortLines<Real> lines{this->axis_,
                                 this->length_,
                                 tables_.stages(),
                                 first_or_null(convolution_.chirp),
                                 first_or_null(convolution_.filter),
                                 first_or_null(this->folding_roots_)};
    const size_t count = count_lines(lines.axis), room = (lines.stages.length + 1) * (lines.chirp != nullptr ? 2 : 1);
    share(if_worth_sharing(work, count * room), divide_up(count, Kernels<Real>::lanes()),
          [&](size_t first, size_t end) {
            Kernels<Real>::transform_lines(lines, this->input_at(input), this->output_at(output),
                                           buffer_of_thread<Real>(room), first, end);
          });
  }

 private:
  StageTables<Real> tables_;
  Convolution<Real> convolution_;
};

template <class Real>
class LongPass final : public OwnPass<Real> {
 public:
  explicit LongPass(const Axis& axis) : OwnPass<Real>(axis), line_(length_) {}

  void run(Real* input, Real* output, Work& work) const override {
    const size_t count = count_lines(axis_);
    // Threads take whole lines, unless those are few and each is worth sharing.
    Work* const within = count < 4 * work.threads() ? if_worth_sharing(work, length_) : nullptr;
    const bool needs_copy = axis_.kind == Kind::to_real || (axis_.kind == Kind::from_real && !is_folded(axis_));
    share(within != nullptr ? nullptr : if_worth_sharing(work, count * length_), count, [&](size_t first, size_t end) {
      pool_.lend([&](Scratch& scratch) {
        Real* const room = scratch.at_least<Real>(line_.room() + (needs_copy ? 2 * length_ : 0));
        for (size_t line = first; line < end; ++line) {
          const Offsets offsets = find_line(axis_, line);
          run_line(this->input_at(input + offsets.input), this->output_at(output + offsets.output), room, within);
        }
      });
    });
  }

 private:
  using OwnPass<Real>::axis_;
  using OwnPass<Real>::length_;

  void run_line(const Points<Real>& input, const Points<Real>& output, Real* room, Work* work) const {
    const Points<Real> copy{room + line_.room()};
    if (axis_.kind == Kind::to_real) {
      expand_spectrum(input, copy, work);
      line_.run(copy, output, room, work);
    } else if (axis_.kind != Kind::from_real) {
      line_.run(input, output, room, work);
    } else if (is_folded(axis_)) {
      line_.run(input, output, room, work);
      const Complex<Real> pair = get(output, 0);
      set(output, 0, {pair.real + pair.imaginary, 0});
      set(output, length_, {pair.real - pair.imaginary, 0});
      fold_inner_points(output, output, 0.5, work);
    } else {
      line_.run(input, copy, room, work);
      fill_points(output, length_ / 2 + 1, work, [&](size_t k) { return get(copy, k); });
    }
  }

  void expand_spectrum(const Points<Real>& half, const Points<Real>& whole, Work* work) const {
    const Real first = get(half, 0).real;
    if (is_folded(axis_)) {
      const Real last = get(half, length_).real;
      fold_inner_points(half, whole, 1, work);
      set(whole, 0, {first + last, last - first});
    } else {
      fill_points(whole, length_, work,
                  [&](size_t k) { return k <= length_ / 2 ? get(half, k) : conjugate(get(half, length_ - k)); });
      set(whole, 0, {first, 0});
    }
  }

  void fold_inner_points(const Points<Real>& input, const Points<Real>& output, Real scale, Work* work) const {
    share_blocks(work, length_ / 2, [&](size_t first, size_t end) {
      Kernels<Real>::fold_line(input, output, length_, this->folding_roots_.data(), scale, first + 1, end + 1);
    });
  }

  LongLine<Real> line_;
  mutable ScratchPool pool_;
};

}  // namespace

template <class Real>
std::unique_ptr<Pass<Real>> make_pass(const Axis& axis) {
  const size_t length = staged_length(complex_length(axis)), lanes = Kernels<Real>::lanes();
  // Lines that share their cache lines gain most from going together.
  const bool are_interleaved = axis.across[0].input_step < axis.along.input_step;
  const size_t longest = 2 * count_lines(axis) < lanes ? 4 * lanes : are_interleaved ? 65536 : 2048;
  if (length <= longest) return std::make_unique<ShortPass<Real>>(axis);
  return std::make_unique<LongPass<Real>>(axis);
}

template std::unique_ptr<Pass<float>> make_pass(const Axis&);
template std::unique_ptr<Pass<double>> make_pass(const Axis&);

}  // namespace lockstep::detail::cufft
