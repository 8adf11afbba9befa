// Digests, by which damage to an image or to an entry of the cache shows.
#pragma once

#include "compiler/requests.hpp"
#include "system.hpp"

namespace lockstep::detail::driver {

inline constexpr size_t digest_length = 64;

// What a program such as base64 prints for these bytes, or nothing if it fails.
inline std::optional<std::string> filtered(const Words& command, std::string_view bytes) {
  const TemporaryFolder folder;
  write_file(folder.file("in"), bytes);
  if (!run_into(Words{"env", "-C", folder.file(""), "LC_ALL=C"} + command + Words{"in"}, folder.file("out")))
    return std::nullopt;
  return read_file(folder.file("out"));
}

inline std::string digest_of(std::string_view bytes) {
  const std::optional<std::string> line = filtered({"sha256sum"}, bytes);
  if (!line) throw std::runtime_error("'sha256sum' failed; modules need it, from coreutils");
  return line->substr(0, digest_length);
}

inline std::string seal(const Words& texts) {
  const std::string packed = requests::pack(texts);
  return digest_of(packed) + packed;
}

// Gives no texts if a byte has changed.
inline Words unseal(std::string_view sealed) {
  const std::string_view packed = sealed.substr(std::min(digest_length, sealed.size()));
  return starts_with(sealed, digest_of(packed)) ? requests::unpack(packed) : Words{};
}

}  // namespace lockstep::detail::driver
