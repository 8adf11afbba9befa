// Launch brackets with spaces in them, as some editors leave them.
#include <cstdio>

template <class T>
struct Box {
  static const int size = 1;
};
template <class T>
__global__ void show(int x) {
  printf("%d\n", x);
}
// clang-format off
int main() {
  show<int> << <1, 1 >> > (1);
  show<int> << < 1, 1 >>> (2);
  show<int> <<< 1, 1 >> > (3);
  show<Box<int>><<<8 >> 3, Box<Box<int>>::size>>>(4);
  return cudaDeviceSynchronize();
}
