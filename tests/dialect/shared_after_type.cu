// __shared__ after a template's arguments and after a star.
#include <cstdio>

template <class T>
struct Box {
  T value;
};
__global__ void show() {
  extern Box<int> __shared__ boxes[];
  __shared__ Box<int> extern again[];
  static Box<int> __shared__ box;
  int* __shared__ pointer;
  if (threadIdx.x == 1) boxes[1].value = 4, box.value = 5, pointer = &box.value;
  __syncthreads();
  if (threadIdx.x == 0) printf("%d %d\n", again[1].value, *pointer);
}
int main() {
  show<<<1, 2, 8>>>();
  return cudaDeviceSynchronize();
}
