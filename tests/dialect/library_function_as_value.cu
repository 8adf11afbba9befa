// Host code that takes free, malloc and sqrtf as values, which needs them to have no overload for the device.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <memory>

template <class F>
float apply(F f, float x) {
  return f(x);
}
int main() {
  auto allocate = &malloc;
  std::unique_ptr<int, decltype(&free)> unique((int*)allocate(sizeof(int)), free);
  std::shared_ptr<int> shared((int*)malloc(sizeof(int)), free);
  *unique = 1, *shared = 2;
  printf("%d %d %g\n", *unique, *shared, apply(sqrtf, 9));
}
