// Host arrays of run-time size with initialisers.
#include <cstdio>

int main(int argc, char**) {
  const int count = 3 + argc;
  int zeros[count] = {0};
  double some[count] = {1.5, 2.5};
  int grid[count][count] = {};
  printf("%d %g %g %d %d\n", zeros[3], some[1], some[3], grid[3][3], (int)sizeof some);
}
