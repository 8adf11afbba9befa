// Faults in PTX for --check to find. The argument picks one, and checked.sh knows each line by its comment.

__global__ void faulty(int fault, unsigned* data) {
  __shared__ unsigned words[128];
  const unsigned first = __cvta_generic_to_shared(words), own = first + 4 * threadIdx.x;
  const unsigned other = first + 4 * (threadIdx.x ^ 64);
  unsigned x = 0, y = 0;
  if (fault == 5) asm volatile("red.cta.add.u32 [%0], 1;" ::"l"(data));  // 5 race
  asm volatile("st.shared.u32 [%0], %1;" ::"r"(own), "r"(threadIdx.x) : "memory");
  // Each half of the block waits only for itself.
  asm volatile("bar.sync %0, 64;" ::"r"(1 + threadIdx.x / 64) : "memory");
  if (fault == 1) asm volatile("ld.shared.u32 %0, [%1];" : "=r"(x) : "r"(other));                      // 1 race
  if (fault == 2) asm volatile("ld.global.u32 %0, [%1+512];" : "=r"(x) : "l"(data));                   // 2 bounds
  if (fault == 3) asm volatile("ld.global.v2.u32 {%0, %1}, [%2+4];" : "=r"(x), "=r"(y) : "l"(data));   // 3 align
  if (fault == 4) asm volatile("cp.async.ca.shared.global [%0], [%1+512], 4;" ::"r"(own), "l"(data));  // 4 bounds
  if (fault == 6) asm volatile("st.global.u32 [%0], %1;" ::"l"(data), "r"(threadIdx.x));               // 6 race
  asm volatile("red.add.u32 [%0+256], %1;" ::"l"(data), "r"(x + y));
}

int main(int /*argc*/, char** argv) {
  unsigned* data = nullptr;
  cudaMalloc(&data, 512);
  cudaMemset(data, 0, 512);
  faulty<<<2, 128>>>(argv[1][0] - '0', data);
  cudaDeviceSynchronize();
  cudaFree(data);
}
