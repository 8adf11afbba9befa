// Threads that wait for each other through PTX's loads, stores and atomic operations.
#include <cstdio>
#include <vector>

constexpr unsigned blocks = 6, threads = 64;

struct alignas(16) Post {
  unsigned long long flag, value;
};

// NOLINTBEGIN(bugprone-infinite-loop): it does not see what asm writes.

// Each thread waits for the next, so none can end unless later ones get their turns.
#define CHAIN(name, load, store, fence)                                                       \
  __global__ void name(Post* posts) {                                                         \
    Post* own = posts + blockIdx.x * threads + threadIdx.x;                                   \
    unsigned flag = threadIdx.x == threads - 1;                                               \
    while (flag == 0) asm volatile(load " %0, [%1];" : "=r"(flag) : "l"(own + 1) : "memory"); \
    asm volatile(fence ::: "memory");                                                         \
    own->value = threadIdx.x == threads - 1 ? blockIdx.x : own[1].value * 3 + 1;              \
    asm volatile(fence store " [%0], 1;" ::"l"(own) : "memory");                              \
  }

CHAIN(with_acquire, "ld.acquire.gpu.u32", "st.release.gpu.u32", "")
CHAIN(within_block, "ld.acquire.cta.u32", "red.release.cta.add.u32", "")
CHAIN(with_relaxed, "ld.relaxed.sys.u32", "st.relaxed.sys.u32", "fence.acq_rel.sys;")
CHAIN(with_volatile, "ld.volatile.global.u32", "st.volatile.global.u32", "membar.gl;")

// As in a scan, a block publishes a flag and a value with one store, and needs no fence.
__global__ void look_back(Post* posts) {
  unsigned long long flag = blockIdx.x == 0, value = 0;
  Post* own = posts + blockIdx.x * threads + threadIdx.x;
  while (flag == 0) {
    asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];" : "=l"(flag), "=l"(value) : "l"(own - threads) : "memory");
  }
  asm volatile("st.relaxed.gpu.v2.u64 [%0], {%1, %2};" ::"l"(own), "l"(1ULL), "l"(value * 5 + threadIdx.x) : "memory");
}

// NOLINTEND(bugprone-infinite-loop)

// The whole loop is PTX.
__global__ void with_lock(Post* posts) {
  asm volatile(
      "{ .reg .pred taken; .reg .b32 old;\n"
      "RETRY: atom.acquire.gpu.cas.b32 old, [%0], 0, 1; setp.ne.u32 taken, old, 0; @taken bra RETRY; }" ::"l"(posts)
      : "memory");
  posts->value += threadIdx.x + blockIdx.x;
  asm volatile("st.release.gpu.u32 [%0], 0;" ::"l"(posts) : "memory");
}

void run(const char* name, void (*kernel)(Post*)) {
  std::vector<Post> posts(size_t{blocks} * threads);
  Post* device = nullptr;
  cudaMalloc(&device, posts.size() * sizeof(Post));
  cudaMemset(device, 0, posts.size() * sizeof(Post));
  kernel<<<blocks, threads>>>(device);
  const cudaError_t status = cudaMemcpy(posts.data(), device, posts.size() * sizeof(Post), cudaMemcpyDeviceToHost);
  unsigned long long digest = 0;
  for (const Post& post : posts) digest = digest * 31 + post.value;
  std::printf("%s %s %016llx\n", name, cudaGetErrorName(status), digest);
  cudaFree(device);
}

int main() {
  run("acquire", with_acquire);
  run("within a block", within_block);
  run("relaxed", with_relaxed);
  run("volatile", with_volatile);
  run("look back", look_back);
  run("lock", with_lock);
}
