// The macros that the toolkit's headers define for themselves, used by a program.
#include <cstdio>
#include <cstdlib>

__location__(device) int counter = 3;
__annotate__(constant) int step = 4;
__location__(host) __location__(device) int sum(int a, int b) { return a + b; }
__no_return__ void fail() { exit(1); }
__thread__ int per_thread = 5;
extern __host__ __cudart_builtin__ int CUDARTAPI on_host();
int CUDARTAPI on_host() { return per_thread; }
void CUDART_CB report(void*) { printf("host %d\n", sum(1, 1)); }
__annotate__(global) void show(int x) { printf("device %d %d\n", sum(counter, step), x); }
int main() {
  if (on_host() != 5) fail();
  report(nullptr);
  show<<<1, 1>>>(on_host());
  return cudaDeviceSynchronize();
}
