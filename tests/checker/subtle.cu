// Bugs whose correct twins look much like other bugs: padding, volatile, a counter's reset and a second free.
#include "planted.hpp"

// Four bytes of padding follow the index.
struct Candidate {
  int index;
  double cost;
};
__global__ void padded_struct(int* out, bool bug) {
  __shared__ Candidate candidates[32], chosen[32];
  const int t = threadIdx.x;
  candidates[t].index = t;
  if (!bug) candidates[t].cost = 1;
  __syncthreads();
  chosen[t] = candidates[31 - t];  // finds padded_struct: uninitialised
  __syncthreads();
  out[t] = chosen[31 - t].index;
}
PLANTED(padded_struct) {
  Buffer<int> out(32);
  padded_struct<<<1, 32>>>(out.data, bug);
  out.expect_each([](int i) { return i; });
}

__global__ void volatile_between_warps(int* out, bool bug) {
  __shared__ volatile int values[32];
  const int t = threadIdx.x;
  if (t < 32) values[t] = t;  // finds volatile_between_warps: race
  if (!bug) __syncthreads();
  if (t >= 32) out[t - 32] = values[t - 32];  // finds volatile_between_warps: race
}
PLANTED(volatile_between_warps) {
  Buffer<int> out(32);
  volatile_between_warps<<<1, 64>>>(out.data, bug);
  out.expect_each([](int i) { return i; });
}

__global__ void volatile_flag(volatile int* flag, bool bug) {
  *flag = bug ? global_index() : 1;  // finds volatile_flag: race
}
PLANTED(volatile_flag) {
  Buffer<int> flag(1);
  volatile_flag<<<4, 64>>>(flag.data, bug);
  flag.expect_all(1);
}

// Only the block that took the last ticket knows that the others have taken theirs.
__global__ void ticket_reset(int* tickets, bool bug) {
  __threadfence();
  const int ticket = atomicAdd(tickets, 1);                            // finds ticket_reset: race
  if (bug || ticket == static_cast<int>(gridDim.x) - 1) *tickets = 0;  // finds ticket_reset: race
}
PLANTED(ticket_reset) {
  Buffer<int> tickets(1);
  ticket_reset<<<8, 1>>>(tickets.data, bug);
  tickets.expect_all(0);
}

PLANTED(freed_twice) {
  int* data = nullptr;
  cudaMalloc(&data, 64);  // allocates freed_twice
  cudaFree(data);
  if (bug) cudaFree(data);  // finds freed_twice: use-after-free
}
