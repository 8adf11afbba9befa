// A default argument that first appears in the definition of a template's member.
#include <cstdio>

template <class T>
struct Scale {
  __device__ T apply(T x, int factor);
};
template <class T>
__device__ T Scale<T>::apply(T x, int factor = 3) {
  return x * factor;
}
__global__ void show() { printf("%d\n", Scale<int>().apply(5, 4)); }
int main() {
  show<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
