// Transforms by FFTW, with its own threads. Those sleep as soon as they are done, and the runtime's sleep meanwhile.
#include <fftw3.h>

#include <algorithm>
#include <cstdint>

#include "backends/common/runtime/locked.hpp"
#include "engine.hpp"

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
    static constexpr auto start_threads = prefix##_init_threads;         \
    static constexpr auto threads = prefix##_planner_nthreads;           \
    static constexpr auto set_threads = prefix##_plan_with_nthreads;     \
    static constexpr auto destroy = prefix##_destroy_plan;               \
  }
LOCKSTEP_FFTW(float, fftwf);
LOCKSTEP_FFTW(double, fftw);

// FFTW's vector code needs arrays that are aligned as those that it planned for.
constexpr size_t alignment = 16;

template <class Real>
class FftwEngine final : public Engine<Real> {
  using F = Fftw<Real>;
  using Point = typename F::Point;

 public:
  explicit FftwEngine(const Job& job) : job_(job) {}
  FftwEngine(const FftwEngine&) = delete;
  FftwEngine& operator=(const FftwEngine&) = delete;
  ~FftwEngine() override {
    const runtime::Locked<FftwPlanner> planner;
    for (const typename F::Plan plan : plans_) {
      if (plan != nullptr) F::destroy(plan);
    }
  }

  void run(Real* input, Real* output, libraries::Work& work) const override {
    const bool is_aligned = (reinterpret_cast<uintptr_t>(input) | reinterpret_cast<uintptr_t>(output)) % alignment == 0;
    const typename F::Plan plan = plan_for(input, output, is_aligned, work.threads());
    if (plan == nullptr) work.fail("plan", "a layout that FFTW refuses");
    if (job_.problem.is_from_real()) return F::run_from_real(plan, input, points(output));
    if (job_.problem.is_to_real()) return F::run_to_real(plan, points(input), output);
    F::run_complex(plan, points(input), points(output));
  }

 private:
  static Point* points(Real* reals) { return reinterpret_cast<Point*>(reals); }

  // A plan that is estimated does not depend on timing, and does not touch its arrays.
  typename F::Plan plan_for(Real* input, Real* output, bool is_aligned, unsigned threads) const {
    const runtime::Locked<FftwPlanner> planner;
    typename F::Plan& plan = plans_[is_aligned];
    if (plan != nullptr) return plan;

    const Problem& problem = job_.problem;
    const auto dimension = [&](int axis) {
      return fftw_iodim64{static_cast<ptrdiff_t>(problem.counts[axis]), static_cast<ptrdiff_t>(job_.input.steps[axis]),
                          static_cast<ptrdiff_t>(job_.output.steps[axis])};
    };
    const fftw_iodim64 batch = dimension(batch_axis), all[] = {dimension(2), dimension(1), dimension(0)};
    const fftw_iodim64* const axes = all + 3 - problem.rank;
    const size_t count = problem.counts[0] * problem.counts[1] * problem.counts[2] * problem.counts[3];
    const unsigned flags = FFTW_ESTIMATE | (is_aligned ? 0 : FFTW_UNALIGNED);

    F::start_threads();
    const int of_program = F::threads();
    F::set_threads(std::clamp<size_t>(count / fewest_shared_points, 1, threads));
    if (problem.is_from_real()) {
      plan = F::plan_from_real(problem.rank, axes, 1, &batch, input, points(output), flags);
    } else if (problem.is_to_real()) {
      plan = F::plan_to_real(problem.rank, axes, 1, &batch, points(input), output, flags);
    } else {
      const int sign = job_.is_forward ? FFTW_FORWARD : FFTW_BACKWARD;
      plan = F::plan_complex(problem.rank, axes, 1, &batch, points(input), points(output), sign, flags);
    }
    F::set_threads(of_program);
    return plan;
  }

  const Job job_;
  mutable typename F::Plan plans_[2] = {};
};

}  // namespace

template <class Real>
std::unique_ptr<Engine<Real>> make_engine(const Job& job) {
  return std::make_unique<FftwEngine<Real>>(job);
}

template std::unique_ptr<Engine<float>> make_engine(const Job&);
template std::unique_ptr<Engine<double>> make_engine(const Job&);

}  // namespace lockstep::detail::cufft
