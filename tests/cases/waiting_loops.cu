// Loops that wait for another thread, warp or block. Each ends on a GPU, and would hang where the waiter never yields.
#include <cstdio>

namespace {

constexpr unsigned whole_warp = 0xffffffff;

// Zeroed before each kernel, which leaves its answer in `count`.
struct State {
  int lock, other_lock, next_ticket, serving, flag, inside, count;
};

// Only mutual exclusion makes this add one.
__device__ void count_unguarded(State* state) {
  volatile int* count = &state->count;
  __threadfence();
  *count = *count + 1;
  __threadfence();
}

__device__ int peek(const int* address) { return *static_cast<const volatile int*>(address); }

struct Lock {
  __device__ virtual void acquire(int* word) const = 0;
};

struct SwappingLock : Lock {
  __device__ void acquire(int* word) const override {
    while (atomicCAS(word, 0, 1) != 0) {
    }
  }
};

struct ExchangingLock : Lock {
  __device__ void acquire(int* word) const override {
    while (atomicExch(word, 1) != 0) {
    }
  }
};

__global__ void virtual_lock(State* state) {
  const SwappingLock swapping;
  const ExchangingLock exchanging;
  const Lock* locks[] = {&swapping, &exchanging};
  locks[threadIdx.x % 2]->acquire(&state->lock);
  count_unguarded(state);
  atomicExch(&state->lock, 0);
}

__device__ bool try_swap(int* word) { return atomicCAS(word, 0, 1) == 0; }
__device__ bool try_or(int* word) { return atomicOr(word, 1) == 0; }
__device__ bool (*attempts[])(int*) = {try_swap, try_or};

// The loop itself shows no atomic operation.
__global__ void attempt_through_pointer(State* state) {
  while (!attempts[threadIdx.x % 2](&state->lock)) {
  }
  count_unguarded(state);
  atomicExch(&state->lock, 0);
}

__device__ __noinline__ void acquire(int* word) {
  while (!try_swap(word)) {
  }
}

__device__ __noinline__ void release(int* word) { atomicExch(word, 0); }

__global__ void lock_not_inlined(State* state) {
  acquire(&state->lock);
  count_unguarded(state);
  release(&state->lock);
}

__device__ void count_leaves(State* state, unsigned depth) {
  if (depth > 0) {
    count_leaves(state, depth - 1);
    count_leaves(state, depth / 2);
    return;
  }
  while (!try_swap(&state->lock)) {
  }
  count_unguarded(state);
  atomicExch(&state->lock, 0);
}

__global__ void lock_in_recursion(State* state) { count_leaves(state, threadIdx.x % 4); }

__global__ void try_lock(State* state) {
  for (bool done = false; !done;) {
    if (peek(&state->lock) != 0 || !try_swap(&state->lock)) continue;
    count_unguarded(state);
    atomicExch(&state->lock, 0);
    done = true;
  }
}

__global__ void back_off_from_second_lock(State* state) {
  for (;;) {
    acquire(&state->lock);
    const bool has_both = try_swap(&state->other_lock);
    release(&state->lock);
    if (has_both) break;
    __nanosleep(20);
  }
  count_unguarded(state);
  release(&state->other_lock);
}

__global__ void ticket_lock(State* state) {
  const int ticket = atomicAdd(&state->next_ticket, 1);
  while (atomicAdd(&state->serving, 0) != ticket) {
  }
  count_unguarded(state);
  atomicAdd(&state->serving, 1);
}

__global__ void shared_ticket_lock(State* state) {
  __shared__ int next_ticket, serving;
  if (threadIdx.x == 0) next_ticket = serving = 0;
  __syncthreads();
  const int ticket = atomicAdd(&next_ticket, 1);
  while (peek(&serving) != ticket) {
  }
  count_unguarded(state);
  atomicAdd(&serving, 1);
}

// Waiters look before they try again, or their own attempts could keep the semaphore full for ever.
__global__ void semaphore(State* state) {
  constexpr int places = 3;
  while (atomicAdd(&state->lock, 1) >= places) {
    atomicSub(&state->lock, 1);
    while (peek(&state->lock) >= places) {
    }
  }
  if (atomicAdd(&state->inside, 1) < places) atomicAdd(&state->count, 1);
  atomicSub(&state->inside, 1);
  __threadfence();
  atomicSub(&state->lock, 1);
}

// The loop has two entries.
__global__ void goto_lock(State* state) {
  if (threadIdx.x % 2 != 0) goto attempt;
look:
  if (peek(&state->lock) != 0) goto look;
attempt:
  if (!try_swap(&state->lock)) goto look;
  count_unguarded(state);
  atomicExch(&state->lock, 0);
}

__global__ void warps_wait_by_vote(State* state) {
  const int turn = (blockDim.x - 1 - threadIdx.x) / 32;
  while (__any_sync(whole_warp, peek(&state->serving) != turn)) {
  }
  atomicAdd(&state->count, turn);
  __syncwarp();
  if (threadIdx.x % 32 == 0) atomicAdd(&state->serving, 1);
}

__global__ void warps_wait_by_shuffle(State* state) {
  const int turn = (blockDim.x - 1 - threadIdx.x) / 32;
  const bool is_leader = threadIdx.x % 32 == 0;
  while (__shfl_sync(whole_warp, is_leader ? atomicAdd(&state->serving, 0) : -1, 0) != turn) {
  }
  atomicAdd(&state->count, turn);
  if (is_leader) atomicAdd(&state->serving, 1);
}

__global__ void block_waits_for_later_block(State* state) {
  __shared__ int serving;
  const int turn = gridDim.x - 1 - blockIdx.x;
  for (bool ready = false; !ready;) {
    if (threadIdx.x == 0) serving = atomicAdd(&state->serving, 0);
    __syncthreads();
    ready = serving == turn;
    __syncthreads();
  }
  atomicAdd(&state->count, turn);
  if (threadIdx.x == 0) atomicAdd(&state->serving, 1);
}

__global__ void grid_barrier(State* state) {
  for (int round = 1; round <= 3; ++round) {
    const int everyone = round * gridDim.x;
    if (threadIdx.x == 31) atomicAdd(&state->inside, 1);
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) {
      atomicAdd(&state->flag, 1);
      while (peek(&state->flag) < everyone) {
      }
      __threadfence();
    }
    __syncthreads();
    if (peek(&state->inside) >= everyone) atomicAdd(&state->count, 1);
  }
}

void run(const char* name, void (*kernel)(State*), int blocks, int threads) {
  State result{}, *state = nullptr;
  cudaMalloc(&state, sizeof result);
  cudaMemset(state, 0, sizeof result);
  kernel<<<blocks, threads>>>(state);
  const cudaError_t status = cudaMemcpy(&result, state, sizeof result, cudaMemcpyDeviceToHost);
  cudaFree(state);
  std::printf("%s: %d %s\n", name, result.count, cudaGetErrorName(status));
  std::fflush(stdout);
}

}  // namespace

int main() {
  run("virtual lock", virtual_lock, 2, 48);
  run("attempt through a pointer", attempt_through_pointer, 2, 48);
  run("lock not inlined", lock_not_inlined, 2, 48);
  run("lock in recursion", lock_in_recursion, 2, 48);
  run("try_lock", try_lock, 2, 48);
  run("ticket lock", ticket_lock, 3, 48);
  run("ticket lock in shared memory", shared_ticket_lock, 1, 80);
  run("goto lock", goto_lock, 2, 48);
  run("warps wait by vote", warps_wait_by_vote, 1, 128);
  run("warps wait by shuffle", warps_wait_by_shuffle, 1, 128);
  run("block waits for a later block", block_waits_for_later_block, 40, 64);
  run("grid barrier", grid_barrier, 2000, 32);
  run("semaphore", semaphore, 2, 48);
  run("back off from a second lock", back_off_from_second_lock, 1, 32);
}
