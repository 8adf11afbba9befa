// A call's work on the CPU: in the order of its stream, and on the runtime's own threads.
#pragma once

#include "backends/openmp/runtime/work.hpp"
#include "calls.hpp"

namespace lockstep::detail::libraries {

using runtime::Rows;
using runtime::Work;

// `body` runs later, perhaps more than once, so it holds copies of the scalars and of the handle's settings.
inline void queue(cudaStream_t stream, std::function<void(Work&)> body) {
  check(runtime::queue_work(stream, current_call, std::move(body)));
}

// For a call whose result goes to the host.
inline void queue_and_wait(cudaStream_t stream, std::function<void(Work&)> body) {
  queue(stream, std::move(body));
  check(cudaStreamSynchronize(stream));
}

// `count` neighbouring elements.
template <class T>
Rows elements(const T* first, size_t count) {
  return {first, count * sizeof(T)};
}

// `count` runs of `length` elements, which begin `step` elements apart: the columns of a matrix, or a strided vector.
template <class T>
Rows runs(const T* first, size_t length, size_t count, size_t step) {
  return {first, length * sizeof(T), count, step * sizeof(T)};
}

}  // namespace lockstep::detail::libraries
