#include "fat_binaries.hpp"

#include <dlfcn.h>

#include <cstring>
#include <map>

#include "images.hpp"

namespace lockstep::detail::driver {
namespace {

// One for each cubin or PTX, which follows it.
struct FatEntry {
  uint16_t kind, version;
  uint32_t head_bytes;
  uint64_t bytes;
  uint32_t compressed_bytes, unused[2], capability, name[2];
  uint64_t flags, reserved, expanded_bytes;
};

void require_intact(bool condition) {
  if (!condition) throw Refused(Outcome::invalid_image, "the fat binary is damaged or cut short");
}

template <class Head>
Head head_of(std::string_view bytes) {
  Head head{};
  require_intact(bytes.size() >= sizeof head);
  std::memcpy(&head, bytes.data(), sizeof head);
  return head;
}

template <class Function>
Function* decompressor(const std::string& library, const char* name) {
  void* const handle = dlopen(library.c_str(), RTLD_NOW);
  if (handle == nullptr) {
    throw Refused(Outcome::foreign_image,
                  "the fat binary's PTX is compressed. Install " + library + ", or compile with nvcc -no-compress");
  }
  return reinterpret_cast<Function*>(dlsym(handle, name));
}

std::string expand(const FatEntry& entry, std::string_view payload) {
  constexpr uint64_t by_lz4 = 0x2000, by_zstd = 0x8000;
  if ((entry.flags & (by_lz4 | by_zstd)) == 0) return std::string(payload);
  require_intact(entry.compressed_bytes <= payload.size() && entry.expanded_bytes < INT32_MAX);
  std::string text(entry.expanded_bytes, '\0');
  const size_t size =
      (entry.flags & by_zstd) != 0
          ? decompressor<size_t(void*, size_t, const void*, size_t)>("libzstd.so.1", "ZSTD_decompress")(
                text.data(), text.size(), payload.data(), entry.compressed_bytes)
          : decompressor<int(const char*, char*, int, int)>("liblz4.so.1", "LZ4_decompress_safe")(
                payload.data(), text.data(), static_cast<int>(entry.compressed_bytes), static_cast<int>(text.size()));
  require_intact(size == text.size());
  return text;
}

}  // namespace

bool is_fat_binary(std::string_view bytes) { return starts_with(bytes, requests::fat_binary_start); }

std::string ptx_in_fat_binary(std::string_view bytes) {
  constexpr uint16_t ptx = 1;
  const auto head = head_of<requests::FatBinaryHead>(bytes);
  require_intact(head.head_bytes <= bytes.size() && head.bytes <= bytes.size() - head.head_bytes);
  std::map<uint32_t, std::pair<FatEntry, std::string_view>> found;
  for (bytes = bytes.substr(head.head_bytes, head.bytes); !bytes.empty();) {
    const auto entry = head_of<FatEntry>(bytes);
    require_intact(entry.head_bytes >= sizeof entry && entry.head_bytes <= bytes.size() &&
                   entry.bytes <= bytes.size() - entry.head_bytes);
    if (entry.kind == ptx) found[entry.capability] = {entry, bytes.substr(entry.head_bytes, entry.bytes)};
    bytes.remove_prefix(entry.head_bytes + entry.bytes);
  }
  if (found.empty()) {
    throw Refused(Outcome::foreign_image,
                  "the fat binary has only NVIDIA's machine code. Give nvcc a target such as -arch=compute_80");
  }
  auto chosen = found.upper_bound(80);
  if (chosen != found.begin()) --chosen;
  return expand(chosen->second.first, chosen->second.second);
}

}  // namespace lockstep::detail::driver
