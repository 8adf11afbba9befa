// An object that is not trivially copyable, passed through an ellipsis.
#include <cstdio>

struct Counted {
  int copies = 0;
  Counted() {}
  Counted(const Counted& other) : copies(other.copies + 1) {}
};
static int first(int value, ...) { return value; }
int main() {
  Counted counted;
  printf("%d\n", first(4, counted));
}
