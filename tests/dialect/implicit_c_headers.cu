// C library names that nvcc's own header brings in, used with no include for them.
#include <stdio.h>
__global__ void show(int positive) { printf("%d %d %d\n", positive, INT_MAX, CHAR_BIT); }
int main() {
  time_t now = time(NULL);
  clock_t ticks = clock();
  char* text = (char*)malloc(8);
  memset(text, 0, 8);
  strcpy(text, "12");
  printf("%d %d %d %.3f %d\n", atoi(text), (int)strlen(text), isdigit(text[0]) != 0, M_PI,
         ticks / CLOCKS_PER_SEC < 100);
  free(text);
  show<<<1, 1>>>(now > 0);
  return cudaDeviceSynchronize();
}
