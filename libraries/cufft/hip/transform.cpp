// A transform by hipFFT.
#include "../transform.hpp"

#include <hipfft/hipfft.h>

#include "libraries/common/calls.hpp"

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

class HipTransform final : public Transform {
 public:
  explicit HipTransform(const Problem& problem) : problem_(problem) {
    hipfftHandle plan = nullptr;
    check(hipfftCreate(&plan));
    plan_.reset(plan);
    check(hipfftSetAutoAllocation(plan, 0));
    std::array<long long, 3> sizes{};
    for (int axis = 0; axis < problem.rank; ++axis) sizes[problem.rank - 1 - axis] = problem.counts[axis];
    const Layout input = problem.input(false), output = problem.output(false);
    auto inembed = embedding_of(input, problem.rank), onembed = embedding_of(output, problem.rank);
    const bool is_packed = !problem.input_steps;
    check(hipfftMakePlanMany64(plan, problem.rank, sizes.data(), is_packed ? nullptr : inembed.data(), input.steps[0],
                               input.steps[batch_axis], is_packed ? nullptr : onembed.data(), output.steps[0],
                               output.steps[batch_axis], native_type(problem), problem.counts[batch_axis],
                               &native_bytes_));
    native_bytes_ = (native_bytes_ + 255) / 256 * 256;
    if (copies_input(false) || copies_input(true)) copy_bytes_ = input.reach() * problem.real_bytes();
  }

  size_t work_size() const override { return native_bytes_ + copy_bytes_; }

  void queue(void* input, void* output, int direction, void* work_area, cudaStream_t stream) override {
    const hipfftHandle plan = plan_.get();
    check(hipfftSetStream(plan, stream));
    if (native_bytes_ > 0) check(hipfftSetWorkArea(plan, work_area));
    if (copies_input(input == output)) {
      void* const copy = static_cast<char*>(work_area) + native_bytes_;
      check(cudaMemcpyAsync(copy, input, copy_bytes_, cudaMemcpyDefault, stream));
      input = copy;
    }
    const int sign = direction == CUFFT_FORWARD ? HIPFFT_FORWARD : HIPFFT_BACKWARD;
    switch (problem_.type) {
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

  // rocFFT may overwrite a separate real input, which cuFFT keeps.
  bool copies_input(bool is_in_place) const {
    return is_in_place ? !problem_.keeps_rows_in_place() : problem_.is_from_real();
  }

  template <class Input, class Output, class... Sign>
  void call(hipfftResult (*execute)(hipfftHandle, Input*, Output*, Sign...), void* input, void* output, Sign... sign) {
    check(execute(plan_.get(), static_cast<Input*>(input), static_cast<Output*>(output), sign...));
  }

  const Problem problem_;
  std::unique_ptr<hipfftHandle_t, Destroy> plan_;
  size_t native_bytes_ = 0, copy_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Transform> make_transform(const Problem& problem) { return std::make_unique<HipTransform>(problem); }

}  // namespace lockstep::detail::cufft
