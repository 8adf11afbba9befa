// A transform by hipFFT.
#include "../transform.hpp"

#include <hipfft/hipfft.h>

#include <algorithm>

#include "libraries/common/calls.hpp"
#include "libraries/common/rocm_capture.hpp"

namespace lockstep::detail::cufft {
namespace {

using libraries::check;
using libraries::refuse;

void check(hipfftResult result) {
  switch (result) {
    case HIPFFT_SUCCESS: return;
    case HIPFFT_ALLOC_FAILED: refuse(CUFFT_ALLOC_FAILED);
    case HIPFFT_INVALID_VALUE: refuse(CUFFT_INVALID_VALUE);
    case HIPFFT_EXEC_FAILED: refuse(CUFFT_EXEC_FAILED);
    case HIPFFT_SETUP_FAILED: refuse(CUFFT_SETUP_FAILED);
    case HIPFFT_INVALID_SIZE: refuse(CUFFT_INVALID_SIZE);
    // The first is hipFFT's answer when rocFFT can make no plan.
    case HIPFFT_PARSE_ERROR:
    case HIPFFT_NOT_IMPLEMENTED:
    case HIPFFT_NOT_SUPPORTED: refuse(CUFFT_NOT_SUPPORTED);
    default: refuse(CUFFT_INTERNAL_ERROR);
  }
}

hipfftType native_type(const Problem& problem) {
  if (problem.is_from_real()) return problem.is_double() ? HIPFFT_D2Z : HIPFFT_R2C;
  if (problem.is_to_real()) return problem.is_double() ? HIPFFT_Z2D : HIPFFT_C2R;
  return problem.is_double() ? HIPFFT_Z2Z : HIPFFT_C2C;
}

// The sizes of the array that a layout lies in, beginning with the slowest axis.
std::array<long long, 3> embedding_of(const Layout& layout, int rank) {
  std::array<long long, 3> sizes{static_cast<long long>(layout.counts[rank - 1])};
  for (int axis = 1; axis < rank; ++axis)
    sizes[rank - axis] = layout.steps[axis - 1] == 0 ? 0 : layout.steps[axis] / layout.steps[axis - 1];
  return sizes;
}

class NativePlan {
 public:
  // Without `is_embedded`, hipFFT pads real arrays in place, as cuFFT does.
  NativePlan(const Problem& problem, const Layout& input, const Layout& output, bool is_embedded)
      : type_(problem.type) {
    hipfftHandle plan = nullptr;
    check(hipfftCreate(&plan));
    plan_.reset(plan);
    check(hipfftSetAutoAllocation(plan, 0));
    std::array<long long, 3> sizes{};
    for (int axis = 0; axis < problem.rank; ++axis) sizes[problem.rank - 1 - axis] = problem.counts[axis];
    auto inembed = embedding_of(input, problem.rank), onembed = embedding_of(output, problem.rank);
    check(hipfftMakePlanMany64(plan, problem.rank, sizes.data(), is_embedded ? inembed.data() : nullptr, input.steps[0],
                               input.steps[batch_axis], is_embedded ? onembed.data() : nullptr, output.steps[0],
                               output.steps[batch_axis], native_type(problem), problem.counts[batch_axis],
                               &work_size_));
  }

  size_t work_size() const { return work_size_; }

  void queue(void* input, void* output, int direction, void* work_area, cudaStream_t stream) {
    libraries::require_capturable(stream);
    check(hipfftSetStream(plan_.get(), stream));
    if (work_size_ > 0) check(hipfftSetWorkArea(plan_.get(), work_area));
    const int sign = direction == CUFFT_FORWARD ? HIPFFT_FORWARD : HIPFFT_BACKWARD;
    switch (type_) {
      case CUFFT_C2C: return call(hipfftExecC2C, input, output, sign);
      case CUFFT_R2C: return call(hipfftExecR2C, input, output);
      case CUFFT_C2R: return call(hipfftExecC2R, input, output);
      case CUFFT_Z2Z: return call(hipfftExecZ2Z, input, output, sign);
      case CUFFT_D2Z: return call(hipfftExecD2Z, input, output);
      case CUFFT_Z2D: return call(hipfftExecZ2D, input, output);
    }
  }

 private:
  struct Destroy {
    void operator()(hipfftHandle plan) const {
      // Queued transforms use the plan's tables.
      cudaDeviceSynchronize();
      hipfftDestroy(plan);
    }
  };

  template <class Input, class Output, class... Sign>
  void call(hipfftResult (*execute)(hipfftHandle, Input*, Output*, Sign...), void* input, void* output, Sign... sign) {
    check(execute(plan_.get(), static_cast<Input*>(input), static_cast<Output*>(output), sign...));
  }

  cufftType type_;
  std::unique_ptr<hipfftHandle_t, Destroy> plan_;
  size_t work_size_ = 0;
};

// Whether hipFFT has to work from a copy of the input.
bool needs_copy(const Problem& problem, bool is_in_place) {
  // rocFFT may overwrite a separate real input, which cuFFT keeps.
  if (!is_in_place) return problem.is_from_real();
  // It has no plan in place for some real lengths with a large prime factor.
  const bool is_real = problem.is_from_real() || problem.is_to_real();
  return !problem.keeps_rows_in_place() || (is_real && without_factors(problem.counts[0], 13) > 1);
}

// The work area holds hipFFT's own, and then the copy.
class HipTransform final : public Transform {
 public:
  explicit HipTransform(const Problem& problem)
      : Transform(problem),
        plan_(problem, problem.input(false), problem.output(false), problem.input_steps.has_value()) {
    if (needs_copy(problem, true) && !problem.input_steps)
      padded_plan_.emplace(problem, problem.input(true), problem.output(true), true);
    copy_offset_ = (std::max(plan_.work_size(), padded_plan_ ? padded_plan_->work_size() : 0) + 255) / 256 * 256;
  }

  size_t work_size() const override { return copy_offset_ + std::max(copy_bytes(false), copy_bytes(true)); }

  void queue(void* input, void* output, int direction, void* work_area, cudaStream_t stream) override {
    const bool is_in_place = input == output;
    if (const size_t bytes = copy_bytes(is_in_place)) {
      void* const copy = static_cast<char*>(work_area) + copy_offset_;
      check(cudaMemcpyAsync(copy, input, bytes, cudaMemcpyDefault, stream));
      input = copy;
    }
    (is_in_place && padded_plan_ ? *padded_plan_ : plan_).queue(input, output, direction, work_area, stream);
  }

 private:
  size_t copy_bytes(bool is_in_place) const {
    return needs_copy(problem(), is_in_place) ? problem().input(is_in_place).reach() * problem().real_bytes() : 0;
  }

  NativePlan plan_;
  std::optional<NativePlan> padded_plan_;  // For the copy of a packed array that is transformed in place.
  size_t copy_offset_;
};

}  // namespace

std::unique_ptr<Transform> make_transform(const Problem& problem) { return std::make_unique<HipTransform>(problem); }

}  // namespace lockstep::detail::cufft
