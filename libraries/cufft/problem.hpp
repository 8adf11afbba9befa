// What a plan transforms, and where the points lie.
#pragma once

#include <cufft.h>

#include <array>
#include <cstddef>
#include <optional>

namespace lockstep::detail::cufft {

// One value for each axis, beginning with the one that varies fastest, and then one for the batch. Axes beyond the
// rank have one point.
using Shape = std::array<size_t, 4>;
constexpr int batch_axis = 3;

struct Layout {
  Shape counts;
  Shape steps;   // In elements.
  size_t parts;  // The reals in an element.

  // The reals from the first element to the end of the last.
  size_t reach() const;
};

struct Problem {
  int rank;
  Shape counts;  // For a real transform, those of the real array.
  cufftType type;
  std::optional<Shape> input_steps, output_steps;  // Both or neither. Without them, the arrays are packed.

  bool is_double() const { return type == CUFFT_Z2Z || type == CUFFT_D2Z || type == CUFFT_Z2D; }
  bool is_from_real() const { return type == CUFFT_R2C || type == CUFFT_D2Z; }
  bool is_to_real() const { return type == CUFFT_C2R || type == CUFFT_Z2D; }
  size_t real_bytes() const { return is_double() ? sizeof(double) : sizeof(float); }

  // In place, a packed real array has room in each row for that row's spectrum.
  Layout input(bool is_in_place) const;
  Layout output(bool is_in_place) const;
  Layout packed_spectrum() const;

  // Whether a transform in place leaves each row where it was. If not, its input has to be copied first.
  bool keeps_rows_in_place() const;
};

// The arguments of cufftPlanMany for one array.
template <class Integer>
struct Embedding {
  const Integer* sizes = nullptr;
  long long stride = 1;
  long long distance = 0;
};

// Refuses bad arguments.
template <class Integer>
Problem describe(int rank, const Integer* sizes, cufftType type, long long batch, const Embedding<Integer>& input = {},
                 const Embedding<Integer>& output = {});

cufftType type_of(cudaDataType input, cudaDataType output, cudaDataType execution);

// What is left of `length` without its factors up to `limit`.
inline size_t without_factors(size_t length, size_t limit) {
  for (size_t factor = 2; factor <= limit; ++factor) {
    while (length % factor == 0) length /= factor;
  }
  return length;
}

}  // namespace lockstep::detail::cufft
