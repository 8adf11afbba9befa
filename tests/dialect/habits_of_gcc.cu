// sizeof(void), strlen in a constant, and a pragma that allows more instructions.
#include <cstdio>
#include <cstring>

#if defined(__x86_64__) && !defined(__CUDA_ARCH__)
#include <immintrin.h>
#pragma GCC push_options
#pragma GCC target("sse4.1")
int product(int x) { return _mm_extract_epi32(_mm_mullo_epi32(_mm_set1_epi32(x), _mm_set1_epi32(3)), 2); }
#pragma GCC pop_options
#else
int product(int x) { return 3 * x; }
#endif

constexpr size_t length = strlen("four");
__global__ void show() { printf("%d\n", (int)sizeof(void)); }
int main(int count, char**) {
  printf("%d %d\n", (int)length, product(count + 1));
  show<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
