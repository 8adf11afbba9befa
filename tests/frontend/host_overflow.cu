// Host code often checks a kernel with products that overflow. g++ lets them wrap, and clang would widen them.
#include <doctest/doctest.h>

#include <vector>

namespace {

__attribute__((noinline, no_sanitize("signed-integer-overflow"))) int first_wrong_square(const int* values, int count) {
  for (int i = 0; i < count; ++i) {
    if (values[i] != i * i) return i;
  }
  return -1;
}

}  // namespace

TEST_CASE("a signed product wraps in host code") {
  const volatile unsigned count = 70000;
  std::vector<int> squares(count);
  for (unsigned i = 0; i < count; ++i) squares[i] = static_cast<int>(i * i);
  CHECK(first_wrong_square(squares.data(), static_cast<int>(count)) == -1);
}
