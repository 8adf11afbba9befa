// Members that are defaulted for the device serve the host too.
#include <cstdio>

struct Counted {
  int copies = 0;
  __host__ __device__ Counted& operator=(const Counted& other) { return copies = other.copies + 1, *this; }
};
struct Holder {
  Counted counted;
  __device__ Holder& operator=(const Holder&) = default;
};
int main() {
  Holder first, second;
  second = first;
  printf("%d\n", second.counted.copies);
}
