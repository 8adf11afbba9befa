// A program's own min, max and atomics: templates, overloads for other types, and namesakes in a namespace.
#include <cstdio>

template <class T>
__host__ __device__ T max(T a, T b) {
  return a > b ? a : b;
}
__host__ __device__ float2 min(float2 a, float2 b) { return {min(a.x, b.x), min(a.y, b.y)}; }
__device__ long long atomicAdd(long long* address, long long x) {
  return atomicAdd((unsigned long long*)address, (unsigned long long)x);
}
__device__ float atomicMax(float* address, float x) {
  return __int_as_float(atomicMax((int*)address, __float_as_int(x)));
}
namespace own {
__device__ double atomicAdd(double* address, double x) { return *address += 2 * x; }
__device__ int min(int a, int b) { return a + b; }
}  // namespace own
__device__ long long total = 1;
__device__ float most = 1;
__device__ double sum = 1;
__global__ void show() {
  atomicAdd(&total, -5), atomicMax(&most, 2.5f), own::atomicAdd(&sum, 2);
  printf("%d %d %g %lld %g %g %d\n", max(1, 2), max(short(3), short(4)), min(float2{1, 4}, float2{2, 3}).y, total, most,
         sum, own::min(1, 2));
}
int main() {
  printf("%d %u %g\n", max(1, 2), min(-1, 2u), max(1.5f, 2.0));
  show<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
