// Needs --extended-lambda: a lambda passes a local constexpr to max, which takes references on the host only.
#include <algorithm>
#include <cstdio>
using std::max;
template <class F>
__global__ void apply(F f) {
  printf("device %g\n", f(0.125f));
}
int main() {
  constexpr float floor_value = 0.5f;
  float gain = 3, bias = 10;
  auto f = [=] __host__ __device__(float x) { return max(floor_value, x) * gain + bias; };
  printf("host %g\n", f(0.125f));
  apply<<<1, 1>>>(f);
  return cudaDeviceSynchronize();
}
