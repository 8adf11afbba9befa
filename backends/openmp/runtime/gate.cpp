#include "gate.hpp"

#include "api.hpp"
#include "streams.hpp"

namespace lockstep::detail::runtime {

Gate::Gate() : point_(std::make_shared<Point>(Scheduler::make_gate())) {}

cudaError_t Gate::hold(cudaStream_t stream) const {
  return query([&] { wait_in_stream(find_stream(stream), *point_); });
}

void Gate::open() const { scheduler().open_gate(*point_); }

cudaError_t device_of_stream(cudaStream_t stream, int* device) {
  return query([&] { *device = find_stream(stream)->device; });
}

}  // namespace lockstep::detail::runtime
