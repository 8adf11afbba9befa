#include "reduction.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <type_traits>

namespace lockstep::detail::nccl {
namespace {

// The sums of a block stay in the first cache.
constexpr size_t block_size = 1024;

template <class Stored, class Number>
Number load(const void* values, size_t index) {
  Stored value;
  std::memcpy(static_cast<void*>(&value), static_cast<const char*>(values) + index * sizeof value, sizeof value);
  return static_cast<Number>(value);
}

// In the type whose arithmetic may overflow.
template <class Number>
auto wrapping(Number value) {
  if constexpr (std::is_integral_v<Number>) {
    return static_cast<std::make_unsigned_t<Number>>(value);
  } else {
    return value;
  }
}

template <class Number>
bool is_nan(Number value) {
  if constexpr (std::is_floating_point_v<Number>) return std::isnan(value);
  return false;
}

template <class Stored, class Number = Stored>
void combine_as(ncclRedOp_t op, const std::vector<Term>& terms, char* output, size_t count) {
  // The number of ranks need not fit in eight bits.
  using Divisor = std::common_type_t<Number, int>;
  Number sums[block_size];
  for (size_t first = 0; first < count; first += block_size) {
    const size_t size = std::min(block_size, count - first);
    for (const Term& term : terms) {
      const char* const values = term.values + first * sizeof(Stored);
      const auto apply = [&](auto step) {
        for (size_t i = 0; i < size; ++i) sums[i] = static_cast<Number>(step(sums[i], load<Stored, Number>(values, i)));
      };
      const auto weight = wrapping(load<Stored, Number>(&term.weight, 0));
      if (&term == &terms.front()) {
        for (size_t i = 0; i < size; ++i) sums[i] = load<Stored, Number>(values, i);
        if (op == weighted_sum) apply([&](Number, Number b) { return wrapping(b) * weight; });
      } else if (op == weighted_sum) {
        apply([&](Number a, Number b) { return wrapping(a) + wrapping(b) * weight; });
      } else if (op == ncclProd) {
        apply([](Number a, Number b) { return wrapping(a) * wrapping(b); });
      } else if (op == ncclMax) {
        apply([](Number a, Number b) { return b > a || is_nan(a) ? b : a; });
      } else if (op == ncclMin) {
        apply([](Number a, Number b) { return b < a || is_nan(a) ? b : a; });
      } else {
        apply([](Number a, Number b) { return wrapping(a) + wrapping(b); });
      }
    }
    for (size_t i = 0; i < size && op == ncclAvg; ++i) {
      sums[i] = static_cast<Number>(sums[i] / static_cast<Divisor>(terms.size()));
    }
    for (size_t i = 0; i < size; ++i) {
      const auto value = static_cast<Stored>(sums[i]);
      std::memcpy(output + (first + i) * sizeof value, &value, sizeof value);
    }
  }
}

struct Arithmetic {
  size_t size;
  void (*combine)(ncclRedOp_t op, const std::vector<Term>& terms, char* output, size_t count);
};

template <class Stored, class Number = Stored>
constexpr Arithmetic arithmetic_of{sizeof(Stored), combine_as<Stored, Number>};

constexpr Arithmetic arithmetic_by_type[ncclNumTypes] = {arithmetic_of<int8_t>,
                                                         arithmetic_of<uint8_t>,
                                                         arithmetic_of<int32_t>,
                                                         arithmetic_of<uint32_t>,
                                                         arithmetic_of<int64_t>,
                                                         arithmetic_of<uint64_t>,
                                                         arithmetic_of<__half, float>,
                                                         arithmetic_of<float>,
                                                         arithmetic_of<double>,
                                                         arithmetic_of<__nv_bfloat16, float>,
                                                         arithmetic_of<__nv_fp8_e4m3, float>,
                                                         arithmetic_of<__nv_fp8_e5m2, float>};

}  // namespace

size_t size_of(ncclDataType_t type) { return arithmetic_by_type[type].size; }

void combine(ncclDataType_t type, ncclRedOp_t op, const std::vector<Term>& terms, char* output, size_t count) {
  if (terms.size() > 1 || op == weighted_sum) return arithmetic_by_type[type].combine(op, terms, output, count);
  // A lone rank keeps its bits, even those of a NaN.
  std::memmove(output, terms.front().values, count * size_of(type));
}

}  // namespace lockstep::detail::nccl
