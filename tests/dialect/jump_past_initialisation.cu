// A switch that passes an initialised variable in device code.
#include <cstdio>

__global__ void show(int x) {
  switch (x) {
    case 1:
      int next = x + 1;
      printf("next %d\n", next);
      break;
    default: printf("other\n");
  }
}
int main() {
  show<<<1, 1>>>(1);
  show<<<1, 1>>>(9);
  return cudaDeviceSynchronize();
}
