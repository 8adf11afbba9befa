// Compares a transform with sums by its definition.
#include "case.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numeric>
#include <string>

namespace {

using Number = std::complex<double>;

// The array that a case reads or writes, always with three axes.
struct Array {
  Array(const Case& test, const Embedding& embedding, bool is_real) : parts(is_real ? 1 : 2) {
    std::copy(test.sizes.rbegin(), test.sizes.rend(), sizes.rbegin());
    const size_t half = sizes[2] / 2 + 1;
    if (!is_real && (is_from_real(test.type) || is_to_real(test.type))) sizes[2] = half;
    std::array<size_t, 3> room = sizes;
    if (is_real && test.is_in_place) room[2] = 2 * half;
    std::copy(embedding.sizes.rbegin(), embedding.sizes.rend(), room.rbegin());
    const size_t stride = embedding.sizes.empty() ? 1 : embedding.stride;
    const size_t distance = embedding.sizes.empty() ? room[0] * room[1] * room[2] : embedding.distance;
    points = sizes[0] * sizes[1] * sizes[2];
    for (size_t i = 0; i < points * test.batch; ++i) {
      const auto [x, y, z] = coordinates(i % points);
      places.push_back((i / points * distance + ((x * room[1] + y) * room[2] + z) * stride) * parts);
    }
  }

  std::array<size_t, 3> coordinates(size_t i) const {
    return {i / sizes[2] / sizes[1], i / sizes[2] % sizes[1], i % sizes[2]};
  }

  size_t parts, points;
  std::array<size_t, 3> sizes{1, 1, 1};
  std::vector<size_t> places;  // Of each point of each transform, in reals.
};

// A half spectrum holds some points together with their mirror images, which must be their conjugates.
template <class Real>
void make_symmetric(std::vector<Real>& values, const Array& array, size_t length) {
  const auto [nx, ny, nz] = array.sizes;
  for (size_t i = 0; i < array.places.size(); ++i) {
    const auto [x, y, z] = array.coordinates(i % array.points);
    if (2 * z % length != 0) continue;
    const size_t mirror = i - i % array.points + ((nx - x) % nx * ny + (ny - y) % ny) * nz + z;
    values[array.places[mirror]] = values[array.places[i]];
    values[array.places[mirror] + 1] = mirror == i ? 0 : -values[array.places[i] + 1];
  }
}

class Definition {
 public:
  Definition(const Case& test, const Array& input) : input_(input), is_to_real_(is_to_real(test.type)) {
    for (int axis = 0; axis < 3; ++axis) {
      const size_t size = axis == 2 ? test.sizes.back() : input.sizes[axis];
      for (size_t k = 0; k < size; ++k) roots_[axis].push_back(std::polar(1.0, test.direction * 2 * M_PI * k / size));
    }
  }

  template <class Real>
  Number operator()(const Real* values, size_t member, std::array<size_t, 3> at) const {
    const size_t* place = &input_.places[member * input_.points];
    const size_t length = roots_[2].size(), count = input_.sizes[2], frequency = at[2];
    // Plain doubles, since std::complex is slow without the optimiser.
    const auto* roots = reinterpret_cast<const double*>(roots_[2].data());
    Number sum = 0;
    for (size_t x = 0; x < input_.sizes[0]; ++x) {
      for (size_t y = 0; y < input_.sizes[1]; ++y) {
        double real = 0, imaginary = 0;
        for (size_t z = 0; z < count; ++z, ++place) {
          const double weight = is_to_real_ && 2 * z % length != 0 ? 2 : 1,
                       *root = roots + 2 * (z * frequency % length);
          const double a = weight * values[*place], b = input_.parts == 2 ? weight * values[*place + 1] : 0;
          real += a * root[0] - b * root[1];
          imaginary += a * root[1] + b * root[0];
        }
        sum +=
            Number(real, imaginary) * roots_[0][x * at[0] % input_.sizes[0]] * roots_[1][y * at[1] % input_.sizes[1]];
      }
    }
    return is_to_real_ ? sum.real() : sum;
  }

 private:
  const Array& input_;
  bool is_to_real_;
  std::vector<Number> roots_[3];
};

template <class Real>
void check_results_in(const Case& test, const std::function<cufftResult(void*, void*)>& execute) {
  const Array from(test, test.input, is_from_real(test.type)), to(test, test.output, is_to_real(test.type));
  const size_t reals = std::max(from.places.back(), to.places.back()) + 8;
  std::vector<Real> given(reals);
  std::generate(given.begin(), given.end(), random_number);
  if (is_to_real(test.type)) make_symmetric(given, from, test.sizes.back());
  const DeviceArray<Real> input(given), output(given);
  REQUIRE(execute(test.is_in_place ? output : input, output) == CUFFT_SUCCESS);
  std::vector<Real> result = output.read();

  // A large transform is sampled. Every output is in the sum of squares below.
  const Definition definition(test, from);
  const size_t count = to.places.size(), samples = std::min(count, std::max<size_t>(12, 30000 / from.points));
  const double points = std::accumulate(test.sizes.begin(), test.sizes.end(), 1.0, std::multiplies<>());
  const double tolerance = sizeof(Real) == 4 ? 1e-5 : 1e-13;
  size_t wrong = 0;
  for (size_t sample = 0; sample < samples; ++sample) {
    const size_t i = samples == count || sample == 0 ? count - 1 - sample : (random_number() + 1) / 2 * count;
    const Number got(result[to.places[i]], to.parts == 2 ? result[to.places[i] + 1] : 0);
    const Number expected = definition(given.data(), i / to.points, to.coordinates(i % to.points));
    if (!(std::abs(got - expected) <= tolerance * std::sqrt(points))) ++wrong;
  }
  CHECK(wrong == 0);

  // Parseval's theorem.
  const auto energy = [&](const Real* values, const Array& array) {
    const size_t length = test.sizes.back(), width = array.sizes[2];
    long double sum = 0;
    size_t z = 0;
    for (const size_t place : array.places) {
      const double a = values[place], b = array.parts == 2 ? values[place + 1] : 0;
      sum += (a * a + b * b) * (array.parts == 2 && from.parts != to.parts && 2 * (z++ % width) % length != 0 ? 2 : 1);
    }
    return static_cast<double>(sum);
  };
  CHECK(std::abs(energy(result.data(), to) / energy(given.data(), from) / points - 1) <= tolerance);

  // A transform to reals may use its input, and one in place also the padding between its rows.
  if (test.is_in_place && from.parts != to.parts) return;
  if (!is_to_real(test.type)) CHECK(input.read() == given);
  if (test.is_in_place) {
    for (const size_t place : from.places) std::copy_n(&given[place], from.parts, &result[place]);
  }
  for (const size_t place : to.places) std::copy_n(&given[place], to.parts, &result[place]);
  CHECK(result == given);
}

template <class Input, class Output, class... Direction>
cufftResult call(cufftResult (*execute)(cufftHandle, Input*, Output*, Direction...), cufftHandle plan, void* input,
                 void* output, Direction... direction) {
  return execute(plan, static_cast<Input*>(input), static_cast<Output*>(output), direction...);
}

}  // namespace

void check_results(const Case& test, const std::function<cufftResult(void*, void*)>& execute) {
  std::string sizes;
  for (const int size : test.sizes) sizes += " " + std::to_string(size);
  INFO("type ", test.type, ", sizes", sizes, ", batch ", test.batch, ", in place ", test.is_in_place, ", direction ",
       test.direction, ", strides ", test.input.stride, " and ", test.output.stride);
  is_double(test.type) ? check_results_in<double>(test, execute) : check_results_in<float>(test, execute);
}

void check_plan(const Case& test, cufftHandle plan) {
  check_results(test, [&](void* input, void* output) {
    switch (test.type) {
      case CUFFT_C2C: return call(cufftExecC2C, plan, input, output, test.direction);
      case CUFFT_R2C: return call(cufftExecR2C, plan, input, output);
      case CUFFT_C2R: return call(cufftExecC2R, plan, input, output);
      case CUFFT_Z2Z: return call(cufftExecZ2Z, plan, input, output, test.direction);
      case CUFFT_D2Z: return call(cufftExecD2Z, plan, input, output);
      default: return call(cufftExecZ2D, plan, input, output);
    }
  });
}
