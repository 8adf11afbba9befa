// Checks the arguments that describe a transform.
#include "problem.hpp"

#include "libraries/common/calls.hpp"

namespace lockstep::detail::cufft {
namespace {

using libraries::refuse;
using libraries::require;

// No memory has more elements, and sums of a few such numbers' bytes cannot overflow.
constexpr size_t most_elements = size_t{1} << 48;

size_t product(size_t a, size_t b) {
  require(b == 0 || a <= most_elements / b, CUFFT_INVALID_SIZE);
  return a * b;
}

Layout layout_of(const Problem& problem, bool is_real, const std::optional<Shape>& steps, bool is_in_place) {
  Layout layout{problem.counts, {1}, is_real ? size_t{1} : 2};
  const size_t half_spectrum = problem.counts[0] / 2 + 1;
  if (!is_real && (problem.is_from_real() || problem.is_to_real())) layout.counts[0] = half_spectrum;
  layout.steps[1] = is_real && is_in_place ? 2 * half_spectrum : layout.counts[0];
  for (int axis = 2; axis <= batch_axis; ++axis) layout.steps[axis] = layout.steps[axis - 1] * layout.counts[axis - 1];
  layout.steps = steps.value_or(layout.steps);
  return layout;
}

template <class Integer>
Shape steps_of(const Problem& problem, const Embedding<Integer>& embedding) {
  require(embedding.sizes != nullptr && embedding.stride > 0 && embedding.distance > 0, CUFFT_INVALID_VALUE);
  Shape steps{static_cast<size_t>(embedding.stride), 0, 0, static_cast<size_t>(embedding.distance)};
  // The size of the slowest axis moves nothing.
  for (int axis = 1; axis < problem.rank; ++axis) {
    require(embedding.sizes[problem.rank - axis] >= 0, CUFFT_INVALID_VALUE);
    steps[axis] = product(steps[axis - 1], embedding.sizes[problem.rank - axis]);
  }
  for (int axis = 0; axis <= batch_axis; ++axis) product(steps[axis], problem.counts[axis] - 1);
  return steps;
}

}  // namespace

size_t Layout::reach() const {
  size_t elements = 1;
  for (int axis = 0; axis <= batch_axis; ++axis) elements += (counts[axis] - 1) * steps[axis];
  return elements * parts;
}

Layout Problem::input(bool is_in_place) const { return layout_of(*this, is_from_real(), input_steps, is_in_place); }
Layout Problem::output(bool is_in_place) const { return layout_of(*this, is_to_real(), output_steps, is_in_place); }
Layout Problem::packed_spectrum() const { return layout_of(*this, false, std::nullopt, false); }

bool Problem::keeps_rows_in_place() const {
  const Layout from = input(true), to = output(true);
  for (int axis = 1; axis <= batch_axis; ++axis) {
    if (counts[axis] > 1 && from.steps[axis] * from.parts != to.steps[axis] * to.parts) return false;
  }
  return from.steps[0] == to.steps[0] && (from.parts == to.parts || from.steps[0] == 1);
}

template <class Integer>
Problem describe(int rank, const Integer* sizes, cufftType type, long long batch, const Embedding<Integer>& input,
                 const Embedding<Integer>& output) {
  require(rank >= 1 && rank <= 3 && sizes != nullptr, CUFFT_INVALID_VALUE);
  Problem problem{rank, {1, 1, 1, static_cast<size_t>(batch)}, type, {}, {}};
  require(type == CUFFT_C2C || type == CUFFT_Z2Z || problem.is_from_real() || problem.is_to_real(), CUFFT_INVALID_TYPE);
  require(batch > 0, CUFFT_INVALID_SIZE);
  size_t elements = batch;
  for (int axis = 0; axis < rank; ++axis) {
    require(sizes[rank - 1 - axis] > 0, CUFFT_INVALID_SIZE);
    problem.counts[axis] = sizes[rank - 1 - axis];
    elements = product(elements, problem.counts[axis]);
  }
  if (input.sizes != nullptr || output.sizes != nullptr) {
    problem.input_steps = steps_of(problem, input);
    problem.output_steps = steps_of(problem, output);
  }
  return problem;
}

template Problem describe(int, const int*, cufftType, long long, const Embedding<int>&, const Embedding<int>&);
template Problem describe(int, const long long*, cufftType, long long, const Embedding<long long>&,
                          const Embedding<long long>&);

cufftType type_of(cudaDataType input, cudaDataType output, cudaDataType execution) {
  const auto is_float = [](cudaDataType type) { return type == CUDA_R_32F || type == CUDA_C_32F; };
  const auto is_double = [](cudaDataType type) { return type == CUDA_R_64F || type == CUDA_C_64F; };
  require(execution != CUDA_C_16F && execution != CUDA_C_16BF, CUFFT_NOT_SUPPORTED);
  if (is_float(execution) && is_float(input) && is_float(output)) {
    if (input == CUDA_C_32F) return output == input ? CUFFT_C2C : CUFFT_C2R;
    if (output == CUDA_C_32F) return CUFFT_R2C;
  }
  if (is_double(execution) && is_double(input) && is_double(output)) {
    if (input == CUDA_C_64F) return output == input ? CUFFT_Z2Z : CUFFT_Z2D;
    if (output == CUDA_C_64F) return CUFFT_D2Z;
  }
  refuse(CUFFT_INVALID_TYPE);
}

}  // namespace lockstep::detail::cufft
