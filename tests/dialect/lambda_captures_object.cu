// Needs --extended-lambda: lambdas that capture *this, are mutable or generic, or hold another.
#include <cstdio>

template <class F>
__global__ void apply(F f) {
  printf("%d\n", f(2));
}
struct Model {
  int slope = 5;
  __host__ __device__ int at(int x) const { return slope * x; }
  void run(int offset) {
    apply<<<1, 1>>>([*this] __device__(int x) { return at(x); });
    apply<<<1, 1>>>([=, *this] __device__(int x) mutable { return ++slope * x + offset; });
    apply<<<1, 1>>>([copy = slope] __device__(auto x) { return copy + x; });
    const auto inner = [=] __host__ __device__(int x) { return x + offset; };
    apply<<<1, 1>>>([=] __device__(int x) { return inner(inner(x)); });
  }
};
int main() {
  Model().run(100);
  return cudaDeviceSynchronize();
}
