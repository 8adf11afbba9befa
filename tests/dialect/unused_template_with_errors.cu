// Members of a template that are never instantiated, and could not be.
#include <cstdio>

template <class T>
struct Buffer {
  const int size;
  T value;
  __device__ void resize(int other) { size = other; }
  __device__ T misspelt() const { return this->valeu; }
};
__global__ void show(Buffer<int> buffer) { printf("%d %d\n", buffer.size, buffer.value); }
int main() {
  show<<<1, 1>>>({2, 3});
  return cudaDeviceSynchronize();
}
