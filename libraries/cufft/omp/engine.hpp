// What computes a transform on the CPU: own/, or fftw.cpp where a site has chosen that.
#pragma once

#include <memory>

#include "../problem.hpp"
#include "libraries/common/work.hpp"

namespace lockstep::detail::cufft {

// It is in place only if each row stays where it is.
struct Job {
  Problem problem;
  Layout input, output;
  bool is_in_place;
  bool is_forward;
};

// Several threads may run one at once. Only a transform to reals may change a separate input.
template <class Real>
class Engine {
 public:
  virtual ~Engine() = default;
  virtual void run(Real* input, Real* output, libraries::Work& work) const = 0;
};

template <class Real>
std::unique_ptr<Engine<Real>> make_engine(const Job& job);

// Fewer points are done before another thread would wake.
constexpr size_t fewest_shared_points = 32768;

}  // namespace lockstep::detail::cufft
