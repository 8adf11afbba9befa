// Pointers to host arrays of run-time size, assigned after their declaration and through a typedef.
#include <cstdio>
#include <cstdlib>

int main(int argc, char**) {
  int rows = 1 + argc, columns = 2 + argc;
  void* flat = calloc(rows * columns, sizeof(int));
  int(*grid)[columns];
  grid = (int(*)[columns])flat;
  grid[1][2] = 7;
  typedef int Row[columns];
  Row* same = reinterpret_cast<int(*)[columns]>(flat);
  int matrix[rows][columns];
  int(*first)[columns] = matrix;
  first[1][0] = 9;
  printf("%d %d %d\n", same[1][2], ((int*)flat)[5], matrix[1][0]);
  free(flat);
}
