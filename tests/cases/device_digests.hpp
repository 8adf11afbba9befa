// Evaluates expressions on the device over edge-case and seeded operands, and prints a digest of each one's results.
#pragma once

#include <cstdio>
#include <cstring>
#include <vector>

#include "../support/scramble.hpp"

// One thread's operands. They come from memory, so that the compiler cannot fold the expressions.
template <class T>
struct Triple {
  T a, b, c;
};

struct Operands {
  Triple<float> f;
  Triple<double> d;
  Triple<unsigned> u;
  Triple<unsigned long long> l;
};

using Bits = unsigned long long;

// NaNs count as one value, since their payloads differ between processors.
__device__ inline Bits bits_of(float x) { return x != x ? ~0ULL : __float_as_uint(x); }
__device__ inline Bits bits_of(double x) { return x != x ? ~0ULL : __double_as_longlong(x); }
template <class Integer>
__device__ Bits bits_of(Integer x) {
  return static_cast<Bits>(x);
}

class OperandSource {
 public:
  // The first 16^3 are every combination of edge values; the rest are random.
  Operands make(int index) {
    Operands operands;
    operands.f = reals<float, unsigned, 23, 127>(index);
    operands.d = reals<double, Bits, 52, 1023>(index);
    operands.u = integers<unsigned>(index);
    operands.l = integers<Bits>(index);
    return operands;
  }

 private:
  static constexpr int edge_cases = 16 * 16 * 16;

  Bits next() { return scramble(state_ += 0x9e3779b97f4a7c15); }

  // Long runs of zeros or ones make the ties, carries and exact results that uniform bits never give.
  Bits pattern() {
    const Bits bits = next();
    const Bits run = (1ULL << next() % 64) - 1;
    switch (next() % 6) {
      case 0: return bits & ~run;
      case 1: return bits | run;
      case 2: return bits & run;
      case 3: return bits | ~run;
      default: return bits;
    }
  }

  template <class Word>
  Triple<Word> integers(int index) {
    constexpr Word top = Word{1} << (8 * sizeof(Word) - 1);
    const Word edges[16] = {0,          1,          31,         32,         33,      0x800000, 0x1000001, 0x7f80ff01,
                            0x80007fff, 0x7fff8000, 0x80808080, 0x7f7f7f7f, top - 1, top,      top + 1,   ~Word{0}};
    if (index < edge_cases) return {edges[index % 16], edges[index / 16 % 16], edges[index / 256]};
    return {static_cast<Word>(pattern()), static_cast<Word>(pattern()), static_cast<Word>(pattern())};
  }

  template <class Real, class Word, int fraction_bits, int bias>
  Triple<Real> reals(int index) {
    const auto build = [](Word sign, Word exponent, Word fraction) {
      const Word bits =
          sign << (8 * sizeof(Word) - 1) | exponent << fraction_bits | (fraction & ((Word{1} << fraction_bits) - 1));
      Real value;
      std::memcpy(&value, &bits, sizeof value);
      return value;
    };
    if (index < edge_cases) {
      // Zero, the least subnormal, the least normal, 1, its successor, the greatest finite, infinity and NaN.
      const Word exponents[8] = {0, 0, 1, bias, bias, 2 * bias, 2 * bias + 1, 2 * bias + 1};
      const Word fractions[8] = {0, 1, 0, 0, 1, ~Word{0}, 0, ~Word{0}};
      const auto edge = [&](int i) { return build(i & 1, exponents[i / 2], fractions[i / 2]); };
      return {edge(index % 16), edge(index / 16 % 16), edge(index / 256)};
    }
    const auto draw = [&]() {
      // Anywhere, near underflow, near overflow, where products underflow, among the integers, and near 1.
      const Word lowest[6] = {0, 0, 2 * bias - 2, (bias - fraction_bits) / 2, bias - 2, bias - 2};
      const Word spans[6] = {2 * bias + 1, fraction_bits, 3, fraction_bits, 68, 5};
      const Bits range = next() % 6;
      const Word sign = next() & 1;
      const Word exponent = lowest[range] + next() % spans[range];
      return build(sign, exponent, pattern());
    };
    Triple<Real> triple = {draw(), draw(), draw()};
    if (index % 4 == 0) triple.c = -(triple.a * triple.b);
    return triple;
  }

  Bits state_ = 0;
};

// The kernel's thread i reads operands[i] and stores one result for each name.
template <int count>
void print_digests(void (*kernel)(const Operands*, Bits*, int), const char* const (&names)[count]) {
  constexpr int threads = 16384;
  OperandSource source;
  std::vector<Operands> operands(threads);
  for (int i = 0; i < threads; ++i) operands[i] = source.make(i);
  std::vector<Bits> results(threads * count);

  Operands* device_operands = nullptr;
  Bits* device_results = nullptr;
  cudaMalloc(&device_operands, operands.size() * sizeof(Operands));
  cudaMalloc(&device_results, results.size() * sizeof(Bits));
  cudaMemcpy(device_operands, operands.data(), operands.size() * sizeof(Operands), cudaMemcpyHostToDevice);
  kernel<<<threads / 128, 128>>>(device_operands, device_results, count);
  cudaMemcpy(results.data(), device_results, results.size() * sizeof(Bits), cudaMemcpyDeviceToHost);
  cudaFree(device_operands);
  cudaFree(device_results);

  for (int column = 0; column < count; ++column) {
    Bits digest = 0;
    for (int i = 0; i < threads; ++i) digest = scramble(digest + results[i * count + column] + 1);
    std::printf("%016llx %s\n", digest, names[column]);
  }
}

#define DIGEST_STORE(...) *out++ = bits_of(__VA_ARGS__);
#define DIGEST_NAME(...) #__VA_ARGS__,

// Defines the kernel and main for a list of expressions of f, d, u and l, which hold float, double, 32-bit and 64-bit
// operands.
#define DIGEST_PROGRAM(LIST)                                                     \
  __global__ void evaluate(const Operands* operands, Bits* results, int count) { \
    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;               \
    [[maybe_unused]] const auto [f, d, u, l] = operands[thread];                 \
    Bits* out = results + thread * count;                                        \
    LIST(DIGEST_STORE)                                                           \
  }                                                                              \
  int main() {                                                                   \
    const char* const names[] = {LIST(DIGEST_NAME)};                             \
    print_digests(evaluate, names);                                              \
  }
