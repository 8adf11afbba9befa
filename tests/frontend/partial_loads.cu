// A narrow load that replaces the low bits of a word leaves nothing of the register's upper half in the result.
#include <doctest/doctest.h>

#include <cstdint>

#include "../support/managed_vector.hpp"

namespace {

constexpr uint64_t all_nines = 0x9999999999999999;

__host__ __device__ __noinline__ uint64_t with_half(uint64_t wide, const uint32_t* source) {
  return (static_cast<uint32_t>(wide) & 0xffff0000) | (*source & 0xffff);
}

__host__ __device__ __noinline__ uint64_t with_byte(uint64_t wide, const uint32_t* source) {
  return (static_cast<uint32_t>(wide) >> 8 << 8) + (*source >> 24);
}

__global__ void replace_low_bits(uint64_t* words, const uint32_t* source) {
  words[0] = with_half(words[0], source);
  words[1] = with_byte(words[1], source);
}

}  // namespace

TEST_CASE("a word with new low bits has no upper half") {
  ManagedVector<uint64_t> words(2, all_nines);
  const ManagedVector<uint32_t> source(1, 0x12345678);
  CHECK(with_half(words[0], source.data()) == 0x99995678);
  CHECK(with_byte(words[1], source.data()) == 0x99999912);
  replace_low_bits<<<1, 1>>>(words.data(), source.data());
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  CHECK(words[0] == 0x99995678);
  CHECK(words[1] == 0x99999912);
}
