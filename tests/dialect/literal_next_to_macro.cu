// A macro that follows a string literal with no space between them.
#include <cinttypes>
#include <cstdio>

#define UNIT "ms"
// clang-format off
__global__ void show(int64_t ticks) { printf("device %"PRId64" "UNIT"\n", ticks); }
int main() {
  printf("host %"PRIu64" "UNIT"\n", uint64_t(1) << 40);
  show<<<1, 1>>>(-5);
  return cudaDeviceSynchronize();
}
