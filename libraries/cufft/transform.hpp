// What a backend makes of a problem.
#pragma once

#include <memory>

#include "problem.hpp"

namespace lockstep::detail::cufft {

class Transform {
 public:
  explicit Transform(const Problem& problem) : problem_(problem) {}
  virtual ~Transform() = default;

  const Problem& problem() const { return problem_; }
  virtual size_t work_size() const = 0;

  // The arguments have been checked, and `work_area` holds work_size() bytes.
  virtual void queue(void* input, void* output, int direction, void* work_area, cudaStream_t stream) = 0;

 private:
  Problem problem_;
};

std::unique_ptr<Transform> make_transform(const Problem& problem);

}  // namespace lockstep::detail::cufft
