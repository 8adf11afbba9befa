// Prepares Poisson distributions, for generators and for programs' own kernels.
#include <cmath>
#include <vector>

#include "generator.hpp"

namespace lockstep::detail::curand {
namespace {

constexpr double least_normal_mean = 2000;
constexpr double most_mean = 400000;

double probability(double mean, unsigned count) {
  // lgamma would write to a global variable.
  int sign = 0;
  return std::exp(-mean + count * std::log(mean) - lgamma_r(count + 1.0, &sign));
}

// Many histograms have the right probabilities. This is the one with which a random word gives cuRAND's count.
std::vector<Column> square_histogram(double mean) {
  if (mean >= least_normal_mean) return {};

  // Each count gets a column unless its probability underflows.
  unsigned first = 0;
  while (probability(mean, first) == 0) ++first;
  std::vector<double> heights;
  for (unsigned count = first; probability(mean, count) > 0; ++count) heights.push_back(probability(mean, count));
  const auto length = static_cast<unsigned>(heights.size());
  const double level = 1.0 / length;
  std::vector<Column> columns;
  columns.reserve(length);
  for (unsigned i = 0; i < length; ++i) columns.push_back({(i + 1) * level, first + i, first + i});

  // Sweeps from the left fill each low column from the last high one, which may become low in its turn.
  unsigned donors = length;
  for (bool has_filled = true; has_filled;) {
    has_filled = false;
    for (unsigned i = 0; i < length; ++i) {
      if (heights[i] >= level || columns[i].above != columns[i].below) continue;
      while (donors > 0 && heights[donors - 1] < level) --donors;
      if (donors == 0) return columns;
      columns[i].boundary = i * level + heights[i];
      columns[i].above = first + donors - 1;
      heights[donors - 1] -= level - heights[i];
      has_filled = true;
    }
  }
  return columns;
}

void require_mean(double mean) { require(mean > 0 && mean <= most_mean, CURAND_STATUS_OUT_OF_RANGE); }

}  // namespace

const curandDiscreteDistribution_st& poisson_distribution(curandGenerator_st& generator, double lambda) {
  require_mean(lambda);
  if (generator.poisson.mean == lambda) return generator.poisson;
  const std::vector<Column> columns = square_histogram(lambda);
  const size_t bytes = columns.size() * sizeof(Column);
  Memory memory = columns.empty() ? nullptr : allocate(bytes, generator.is_on_host);
  auto* const copy = static_cast<Column*>(memory.get());
  if (generator.is_on_host) {
    std::copy(columns.begin(), columns.end(), copy);
  } else if (copy != nullptr) {
    check(cudaMemcpyAsync(copy, columns.data(), bytes, cudaMemcpyHostToDevice, generator.stream));
    check(cudaStreamSynchronize(generator.stream));
  }
  generator.columns = std::move(memory);
  return generator.poisson = {copy, static_cast<unsigned>(columns.size()), lambda, std::sqrt(lambda)};
}

// The columns follow the distribution in one allocation.
void create_poisson(double lambda, curandDiscreteDistribution_t* distribution) {
  require_object(distribution);
  require_mean(lambda);
  const std::vector<Column> columns = square_histogram(lambda);
  const size_t bytes = columns.size() * sizeof(Column);
  Memory memory = allocate(sizeof(curandDiscreteDistribution_st) + bytes, false);
  auto* const made = static_cast<curandDiscreteDistribution_t>(memory.get());
  const curandDiscreteDistribution_st head = {reinterpret_cast<Column*>(made + 1),
                                              static_cast<unsigned>(columns.size()), lambda, std::sqrt(lambda)};
  check(cudaMemcpy(made, &head, sizeof head, cudaMemcpyHostToDevice));
  if (bytes != 0) check(cudaMemcpy(made + 1, columns.data(), bytes, cudaMemcpyHostToDevice));
  // A kernel in any stream may come next.
  check(cudaStreamSynchronize(nullptr));
  *distribution = static_cast<curandDiscreteDistribution_t>(memory.release());
}

void destroy_distribution(curandDiscreteDistribution_t distribution) {
  require_object(distribution);
  check(cudaFree(distribution));
}

}  // namespace lockstep::detail::curand
