// Barriers in shared memory at which arriving and waiting are separate steps, in their C form. They are PTX's
// mbarriers.
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

#ifdef __CUDACC__
__host__ __device__ constexpr uint32_t __mbarrier_maximum_count() { return (1u << 20) - 1; }

__device__ inline void __mbarrier_init(__mbarrier_t* barrier, uint32_t count) {
  asm volatile("mbarrier.init.b64 [%0], %1;" : : "l"(barrier), "r"(count) : "memory");
}
__device__ inline void __mbarrier_inval(__mbarrier_t* barrier) {
  asm volatile("mbarrier.inval.b64 [%0];" : : "l"(barrier) : "memory");
}

__device__ inline __mbarrier_token_t __mbarrier_arrive(__mbarrier_t* barrier) {
  __mbarrier_token_t token = 0;
  asm volatile("mbarrier.arrive.b64 %0, [%1];" : "=l"(token) : "l"(barrier) : "memory");
  return token;
}
__device__ inline __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t* barrier) {
  __mbarrier_token_t token = 0;
  asm volatile("mbarrier.arrive_drop.b64 %0, [%1];" : "=l"(token) : "l"(barrier) : "memory");
  return token;
}
__device__ inline uint32_t __mbarrier_token_pending_count(__mbarrier_token_t token) {
  uint32_t count = 0;
  asm("mbarrier.pending_count.b64 %0, %1;" : "=r"(count) : "l"(token));
  return count;
}

__device__ inline bool __mbarrier_test_wait(__mbarrier_t* barrier, __mbarrier_token_t token) {
  uint32_t has_ended = 0;
  asm volatile("{ .reg .pred p; mbarrier.test_wait.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
               : "=r"(has_ended)
               : "l"(barrier), "l"(token)
               : "memory");
  return has_ended != 0;
}
__device__ inline bool __mbarrier_test_wait_parity(__mbarrier_t* barrier, bool parity) {
  uint32_t has_ended = 0;
  asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
               : "=r"(has_ended)
               : "l"(barrier), "r"(uint32_t{parity})
               : "memory");
  return has_ended != 0;
}

// These may sleep for up to the given time, and do not.
__device__ inline bool __mbarrier_try_wait(__mbarrier_t* barrier, __mbarrier_token_t token, uint32_t /*nanoseconds*/) {
  return __mbarrier_test_wait(barrier, token);
}
__device__ inline bool __mbarrier_try_wait_parity(__mbarrier_t* barrier, bool parity, uint32_t /*nanoseconds*/) {
  return __mbarrier_test_wait_parity(barrier, parity);
}
#endif
