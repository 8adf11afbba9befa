// Arguments and results with copy constructors and destructors, in device functions and in a kernel.
#include <cstdio>

__device__ int destroyed;
struct Tracked {
  int copies;
  const Tracked* self;
  __device__ Tracked() : copies(0), self(this) {}
  __device__ Tracked(const Tracked& other) : copies(other.copies + 1), self(this) {}
  __device__ ~Tracked() { ++destroyed; }
};
__device__ __noinline__ Tracked pass(Tracked tracked) {
  printf("%d %d\n", tracked.copies, tracked.self == &tracked);
  return tracked;
}
struct Handle {
  int value;
  Handle(int value) : value(value) {}
  Handle(const Handle& other) : value(other.value) {}
  ~Handle() {}
};
__global__ void show(Handle handle) {
  {
    Tracked first;
    const Tracked second = pass(first);
    printf("%d %d\n", second.copies, second.self == &second);
  }
  printf("%d %d\n", destroyed, handle.value);
}
int main() {
  Handle handle(8);
  show<<<1, 1>>>(handle);
  return cudaDeviceSynchronize();
}
