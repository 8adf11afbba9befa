// Recursive functions in which a thread waits for threads that are at another depth, or outside the recursion.
#include <cstdio>

namespace {

constexpr int nodes = 15;

struct State {
  int locks[nodes], counts[nodes], sum;
};

__device__ void acquire(int* word) {
  while (atomicCAS(word, 0, 1) != 0) {
  }
  __threadfence();
}

__device__ void release(int* word) {
  __threadfence();
  atomicExch(word, 0);
}

// Only mutual exclusion makes this right.
__device__ void add_unguarded(int* count, int amount) {
  volatile int* place = count;
  *place = *place + amount;
}

// It returns with the lock of the leaf that it has found.
__device__ int lock_leaf(State* state, int node, unsigned path, int* steps) {
  if (2 * node + 1 >= nodes) {
    acquire(&state->locks[node]);
    return node;
  }
  int below = 0;
  const int leaf = lock_leaf(state, 2 * node + 1 + path % 2, path / 2, &below);
  *steps = below + node + 1;
  return leaf;
}

__global__ void returns_with_lock(State* state) {
  int steps = 0;
  const int leaf = lock_leaf(state, threadIdx.x % 3, threadIdx.x / 3, &steps);
  add_unguarded(&state->counts[leaf], steps);
  release(&state->locks[leaf]);
}

struct Path {
  unsigned bits[5];
};

__device__ void go_right(State* state, int node, Path path);

// Hand over hand: a node's lock is released only when its child's is taken.
__device__ void go_left(State* state, int node, Path path) {
  add_unguarded(&state->counts[node], 1);
  const int child = 2 * node + 1 + path.bits[node % 5] % 2;
  if (child < nodes) acquire(&state->locks[child]);
  release(&state->locks[node]);
  const unsigned before = ++path.bits[child % 5];
  if (child < nodes) (path.bits[0] % 3 == 0 ? go_left : go_right)(state, child, path);
  atomicAdd(&state->sum, path.bits[child % 5] == before);
}

__device__ void go_right(State* state, int node, Path path) {
  path.bits[node % 5] *= 3;
  go_left(state, node, path);
  atomicAdd(&state->sum, 100);
}

__global__ void hand_over_hand(State* state) {
  const unsigned id = threadIdx.x;
  acquire(&state->locks[0]);
  go_left(state, 0, Path{{id, id / 2, id / 4, id / 8, id / 16}});
}

__device__ int attempt(int* word, int depth) {
  return depth == 0 ? atomicCAS(word, 0, 1) : attempt(word, depth - 1) * (depth + attempt(word + 1 + depth, 0) % 1);
}

__global__ void loop_outside(State* state) {
  while (attempt(state->locks, threadIdx.x % 3) != 0) {
  }
  add_unguarded(&state->sum, 1);
  release(state->locks);
}

__device__ int shuffle_at_depth(int depth, int value) {
  if (depth > 0) return shuffle_at_depth(depth - 1, value + 1) * 3 % 1000 + depth;
  if (threadIdx.x % 2 == 0) return __shfl_xor_sync(~0U, value, 1) + 1;
  return 2 * __shfl_xor_sync(~0U, value + 7, 1);
}

__global__ void shuffles(State* state) {
  atomicAdd(&state->counts[threadIdx.x % nodes], shuffle_at_depth(threadIdx.x % 5, threadIdx.x));
}

__device__ int sum_halves(int* values, unsigned count) {
  __syncthreads();
  if (count == 1) return values[0];
  if (threadIdx.x < count / 2) values[threadIdx.x] += values[threadIdx.x + count / 2];
  return sum_halves(values, count / 2) * 2 + count;
}

__global__ void barriers(State* state) {
  __shared__ int values[128];
  values[threadIdx.x] = threadIdx.x;
  atomicAdd(&state->sum, sum_halves(values, 128));
}

void run(const char* name, void (*kernel)(State*), int blocks, int threads) {
  State result{}, *state = nullptr;
  cudaMalloc(&state, sizeof result);
  cudaMemset(state, 0, sizeof result);
  kernel<<<blocks, threads>>>(state);
  const cudaError_t status = cudaMemcpy(&result, state, sizeof result, cudaMemcpyDeviceToHost);
  cudaFree(state);
  std::printf("%s:", name);
  for (const int count : result.counts) std::printf(" %d", count);
  std::printf(", %d %s\n", result.sum, cudaGetErrorName(status));
  std::fflush(stdout);
}

}  // namespace

int main() {
  run("returns with a lock", returns_with_lock, 2, 80);
  run("hand over hand", hand_over_hand, 2, 80);
  run("loop outside", loop_outside, 2, 80);
  run("shuffles", shuffles, 2, 96);
  run("barriers", barriers, 2, 128);
}
