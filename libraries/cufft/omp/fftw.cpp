// Passes over FFTW's interface. The runtime's threads share the lines, so one line by itself takes one thread.
#include <fftw3.h>

#include <algorithm>
#include <cstdint>

#include "../api.hpp"
#include "backends/common/runtime/locked.hpp"
#include "pass.hpp"

namespace lockstep::detail::cufft {

// One thread at a time may make or destroy FFTW's plans.
struct FftwPlanner {};

namespace {

template <class Real>
struct Fftw;

#define LOCKSTEP_FFTW(Real, prefix)                                      \
  template <>                                                            \
  struct Fftw<Real> {                                                    \
    using Plan = prefix##_plan;                                          \
    using Point = prefix##_complex;                                      \
    static constexpr auto plan_complex = prefix##_plan_guru64_dft;       \
    static constexpr auto plan_from_real = prefix##_plan_guru64_dft_r2c; \
    static constexpr auto plan_to_real = prefix##_plan_guru64_dft_c2r;   \
    static constexpr auto run_complex = prefix##_execute_dft;            \
    static constexpr auto run_from_real = prefix##_execute_dft_r2c;      \
    static constexpr auto run_to_real = prefix##_execute_dft_c2r;        \
    static constexpr auto destroy = prefix##_destroy_plan;               \
  }
LOCKSTEP_FFTW(float, fftwf);
LOCKSTEP_FFTW(double, fftw);

// FFTW's vector code needs arrays that are aligned as those that it planned for.
constexpr size_t alignment = 16;

// The transforms of `count` lines that follow one another.
template <class Real>
class Lines {
  using F = Fftw<Real>;
  using Point = typename F::Point;

 public:
  Lines(const Axis& axis, size_t count)
      : kind_(axis.kind), aligned_(plan(axis, count, 0)), unaligned_(plan(axis, count, FFTW_UNALIGNED)) {}

  void run(Real* input, Real* output) const {
    const bool is_aligned = (reinterpret_cast<uintptr_t>(input) | reinterpret_cast<uintptr_t>(output)) % alignment == 0;
    const typename F::Plan plan = (is_aligned ? aligned_ : unaligned_).get();
    if (kind_ == Kind::from_real) return F::run_from_real(plan, input, reinterpret_cast<Point*>(output));
    if (kind_ == Kind::to_real) return F::run_to_real(plan, reinterpret_cast<Point*>(input), output);
    F::run_complex(plan, reinterpret_cast<Point*>(input), reinterpret_cast<Point*>(output));
  }

 private:
  struct Destroy {
    void operator()(typename F::Plan plan) const {
      const runtime::Locked<FftwPlanner> planner;
      F::destroy(plan);
    }
  };
  using OwnedPlan = std::unique_ptr<std::remove_pointer_t<typename F::Plan>, Destroy>;

  // A plan that is estimated does not depend on timing, and only the addresses of its arrays count.
  static OwnedPlan plan(const Axis& axis, size_t count, unsigned flags) {
    const auto dimension = [&](size_t size, const Extent& extent) {
      return fftw_iodim64{static_cast<ptrdiff_t>(size),
                          static_cast<ptrdiff_t>(extent.input_step / (axis.kind == Kind::from_real ? 1 : 2)),
                          static_cast<ptrdiff_t>(extent.output_step / (axis.kind == Kind::to_real ? 1 : 2))};
    };
    const fftw_iodim64 along = dimension(axis.along.count, axis.along), across = dimension(count, axis.across[0]);
    alignas(alignment) Point arrays[2][2] = {};
    Point *const input = arrays[0], *const output = arrays[axis.is_in_place ? 0 : 1];
    flags |= FFTW_ESTIMATE | (axis.is_in_place ? 0 : FFTW_PRESERVE_INPUT);
    const int rank = count > 1 ? 1 : 0, sign = axis.kind == Kind::forward ? FFTW_FORWARD : FFTW_BACKWARD;
    const runtime::Locked<FftwPlanner> planner;
    const typename F::Plan made =
        axis.kind == Kind::from_real ? F::plan_from_real(1, &along, rank, &across, *input, output, flags)
        : axis.kind == Kind::to_real ? F::plan_to_real(1, &along, rank, &across, input, *output, flags)
                                     : F::plan_complex(1, &along, rank, &across, input, output, sign, flags);
    libraries::require(made != nullptr, CUFFT_NOT_SUPPORTED);
    return OwnedPlan(made);
  }

  Kind kind_;
  OwnedPlan aligned_, unaligned_;
};

template <class Real>
class FftwPass final : public Pass<Real> {
 public:
  explicit FftwPass(const Axis& axis)
      : axis_(axis),
        size_(size_of_group(axis)),
        groups_(divide_up(axis.across[0].count, size_)),
        whole_(axis, size_),
        last_(axis, axis.across[0].count - (groups_ - 1) * size_) {}

  void run(Real* input, Real* output, libraries::Work& work) const override {
    const size_t count = count_lines(axis_), width = axis_.across[0].count;
    share(if_worth_sharing(work, count * axis_.along.count), count / width * groups_, [&](size_t first, size_t end) {
      for (size_t group = first; group < end; ++group) {
        const Offsets offsets = find_line(axis_, group / groups_ * width + group % groups_ * size_);
        (group % groups_ == groups_ - 1 ? last_ : whole_).run(input + offsets.input, output + offsets.output);
      }
    });
  }

 private:
  // Interleaved lines go together so that no two threads write one cache line, and short ones to save calls.
  static size_t size_of_group(const Axis& axis) {
    const bool are_interleaved = axis.across[0].input_step < axis.along.input_step;
    return std::min(axis.across[0].count, are_interleaved || axis.along.count <= 4096 ? size_t{32} : 1);
  }

  const Axis axis_;
  const size_t size_, groups_;
  const Lines<Real> whole_, last_;
};

}  // namespace

template <class Real>
std::unique_ptr<Pass<Real>> make_pass(const Axis& axis) {
  return std::make_unique<FftwPass<Real>>(axis);
}

template std::unique_ptr<Pass<float>> make_pass(const Axis&);
template std::unique_ptr<Pass<double>> make_pass(const Axis&);

}  // namespace lockstep::detail::cufft
