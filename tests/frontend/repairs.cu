// What nvcc accepts and clang reads only once the front end has repaired it.
#include <doctest/doctest.h>

namespace {

template <class T>
struct Mover {
  template <int step>
  static T moved(T x, T y) {
    return x + step * y;
  }
  template <int step>
  static void move(T* x, T y) {
    *x += step * y;
  }
};

template <class T, int step>
T move_twice(T x) {
  Mover<T>::move<step>(&x, 1);
  return Mover<T>::moved<step>(x, 2);
}

}  // namespace

TEST_CASE("a static member template of a dependent type needs no keyword") { CHECK(move_twice<int, 5>(14) == 29); }

// clang-format off
#define UNROLL #pragma unroll
// clang-format on

TEST_CASE("a macro may expand to an unroll pragma") {
  int sum = 0;
  UNROLL
  for (int i = 0; i < 4; ++i) sum += i;
  CHECK(sum == 6);
}
