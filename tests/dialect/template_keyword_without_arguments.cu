// The keyword `template` before a name that has no argument list.
#include <cstdio>

struct Doubler {
  template <class T>
  __device__ static T apply(T x) {
    return 2 * x;
  }
};
template <class Operation>
__global__ void show(Operation operation) {
  printf("%d %d\n", Operation::template apply(4), operation.template apply(5));
}
int main() {
  show<<<1, 1>>>(Doubler{});
  return cudaDeviceSynchronize();
}
