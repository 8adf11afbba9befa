// Anonymous structs in unions, a flexible array member and a compound literal.
#include <cstdio>

union Colour {
  struct {
    float red, green;
  };
  float channels[2];
};
struct Packet {
  int length;
  int words[];
};
struct Empty {
  int none[0];
};
__global__ void show(Colour colour) {
  const int2 at = (int2){3, 4};
  printf("%g %g %d %d\n", colour.green, colour.channels[0], at.y, (int)sizeof(Packet));
}
int main() {
  show<<<1, 1>>>(Colour{{1.5f, 2.5f}});
  return cudaDeviceSynchronize();
}
