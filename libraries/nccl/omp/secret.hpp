// The random key in a unique id, and proofs that one knows it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace lockstep::detail::nccl {

using Secret = std::array<uint64_t, 2>;

Secret random_secret();

// Aumasson and Bernstein's SipHash-2-4. Nobody can compute it without the key, or learn the key from it.
uint64_t keyed_hash(const Secret& key, const void* message, size_t bytes);

// The hashes for different purposes tell nothing of each other.
enum class Purpose : uint64_t { call, answer, socket_name, split };

template <class Message>
Secret derive(const Secret& key, Purpose purpose, const Message& message) {
  struct {
    Purpose purpose;
    uint64_t half;
    Message message;
  } whole{purpose, 0, message};
  static_assert(std::has_unique_object_representations_v<decltype(whole)>, "Padding would be hashed.");
  const uint64_t first = keyed_hash(key, &whole, sizeof whole);
  whole.half = 1;
  return {first, keyed_hash(key, &whole, sizeof whole)};
}

}  // namespace lockstep::detail::nccl
