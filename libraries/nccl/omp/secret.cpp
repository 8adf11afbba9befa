#include "secret.hpp"

#include <unistd.h>

#include "errors.hpp"

namespace lockstep::detail::nccl {

Secret random_secret() {
  Secret secret{};
  if (getentropy(secret.data(), sizeof secret) != 0) fail_to("get random bytes");
  return secret;
}

uint64_t keyed_hash(const Secret& key, const void* message, size_t bytes) {
  uint64_t a = key[0] ^ 0x736f6d6570736575, b = key[1] ^ 0x646f72616e646f6d;
  uint64_t c = key[0] ^ 0x6c7967656e657261, d = key[1] ^ 0x7465646279746573;
  const auto rotated = [](uint64_t word, int bits) { return word << bits | word >> (64 - bits); };
  const auto mix = [&](int rounds) {
    for (int round = 0; round < rounds; ++round) {
      a += b, b = rotated(b, 13) ^ a, a = rotated(a, 32);
      c += d, d = rotated(d, 16) ^ c;
      a += d, d = rotated(d, 21) ^ a;
      c += b, b = rotated(b, 17) ^ c, c = rotated(c, 32);
    }
  };
  // The last word holds the bytes that are left over, and the length.
  for (size_t first = 0; first <= bytes; first += 8) {
    uint64_t word = first + 8 > bytes ? uint64_t{bytes} << 56 : 0;
    for (size_t i = first; i < first + 8 && i < bytes; ++i) {
      word |= uint64_t{static_cast<const unsigned char*>(message)[i]} << 8 * (i - first);
    }
    d ^= word;
    mix(2);
    a ^= word;
  }
  c ^= 0xff;
  mix(4);
  return a ^ b ^ c ^ d;
}

}  // namespace lockstep::detail::nccl
