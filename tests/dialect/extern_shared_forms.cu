// extern __shared__ at namespace scope, in templates, aligned and with two dimensions: all name the same bytes.
#include <cstdio>

extern __shared__ int words[];
namespace inner {
extern __shared__ float reals[];
}
template <class T>
__device__ T* typed() {
  extern __shared__ __align__(sizeof(T)) unsigned char bytes[];
  return reinterpret_cast<T*>(bytes);
}
template <class T>
__global__ void show() {
  extern __shared__ T values[];
  __shared__ extern int rows[][2];
  extern volatile __shared__ int first[], second[];
  words[threadIdx.x] = 10 + threadIdx.x;
  __syncthreads();
  if (threadIdx.x == 0)
    printf("%d %d %d %d %d %d\n", values[1], rows[1][0], first[3], second[0], typed<int>()[2],
           __float_as_int(inner::reals[1]));
}
int main() {
  show<int><<<1, 4, 4 * sizeof(int)>>>();
  return cudaDeviceSynchronize();
}
