// Launches put together by macros, and made through pointers, tables and members.
#include <cstdio>

__global__ void show_plain(int x) { printf("plain %d\n", x); }
template <int A, int B>
__global__ void show_sum(int x) {
  printf("sum %d\n", A + B + x);
}
#define SHAPE(blocks, threads) <<<blocks, threads>>>
#define LAUNCH(name, ...) show_##name<<<1, 1>>>(__VA_ARGS__)
#define CONFIGURATION 1, 1, 0, 0
struct Plan {
  void (*kernel)(int);
};
template <auto Kernel>
void launch(int x) {
  Kernel<<<1, 1>>>(x);
}
int main(int argc, char**) {
  show_plain SHAPE(1, 1)(1);
  LAUNCH(plain, 2);
  (show_sum<1, 2>)<<<CONFIGURATION>>>(0);
  void (*table[])(int) = {show_plain, &show_sum<2, 2>};
  table[argc]<<<1, 1>>>(0);
  (*table[0])<<<1, 1>>>(5);
  Plan plan{show_plain};
  plan.kernel<<<1, 1>>>(6);
  (argc > 0 ? table[0] : table[1])<<<1, 1>>>(7);
  launch<show_plain>(8);
  return cudaDeviceSynchronize();
}
