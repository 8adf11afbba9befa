// The barriers of cuda_awbarrier_primitives.h as a class.
#pragma once

#include "cuda_awbarrier_primitives.h"

#ifdef __CUDACC__
namespace nvcuda {
namespace experimental {

class awbarrier {
 public:
  struct arrival_token {
    __device__ uint32_t pending_count() const { return __mbarrier_token_pending_count(state); }
    __mbarrier_token_t state;
  };

  awbarrier() = default;
  awbarrier(const awbarrier&) = delete;
  awbarrier& operator=(const awbarrier&) = delete;

  __host__ __device__ static constexpr uint32_t max() { return __mbarrier_maximum_count(); }

  __device__ arrival_token arrive() { return {__mbarrier_arrive(&state_)}; }
  __device__ arrival_token arrive_and_drop() { return {__mbarrier_arrive_and_drop(&state_)}; }
  __device__ void arrive_and_wait() { wait(arrive()); }
  __device__ void wait(arrival_token token) {
    while (!try_wait(token, 0)) continue;
  }

  // The time is a hint, so these may give up at once.
  __device__ bool try_wait(arrival_token token, uint32_t time) {
    return __mbarrier_try_wait(&state_, token.state, time);
  }
  __device__ bool try_wait_parity(bool parity, uint32_t time) {
    return __mbarrier_try_wait_parity(&state_, parity, time);
  }
  __device__ bool timed_wait(arrival_token token, uint32_t time) { return try_wait(token, time); }
  __device__ bool timed_wait_parity(bool parity, uint32_t time) { return try_wait_parity(parity, time); }

 private:
  friend __device__ void init(awbarrier* barrier, uint32_t count);
  friend __device__ void inval(awbarrier* barrier);

  __mbarrier_t state_;
};

__device__ inline void init(awbarrier* barrier, uint32_t count) { __mbarrier_init(&barrier->state_, count); }
__device__ inline void inval(awbarrier* barrier) { __mbarrier_inval(&barrier->state_); }

}  // namespace experimental
}  // namespace nvcuda
#endif
