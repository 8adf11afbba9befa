// Kernels read host constants of scalar type, even a float that is only const, or pass them by reference.
#include <cmath>
#include <cstdio>

const float gain = 2.5f;
const double tiny = 1.0 / 1024;
struct Limits {
  static constexpr double most = 1e3;
};
constexpr int sizes[] = {3, 5, 8};
constexpr __device__ int size_at(int i) { return sizes[i]; }
__global__ void show() {
  constexpr int second = size_at(1);
  printf("%g %g %d %g\n", gain, tiny, second, min(Limits::most, 2e3));
}
int main() {
  show<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
