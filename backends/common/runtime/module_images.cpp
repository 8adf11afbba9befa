// The part of modules.hpp that is the same on omp and hip.
#include <elf.h>

#include <algorithm>
#include <cstring>

#include "calls.hpp"
#include "compiler.hpp"
#include "modules.hpp"

namespace lockstep::detail::runtime {
namespace {

template <class Head>
Head head_at(const char* bytes) {
  Head head{};
  std::memcpy(&head, bytes, sizeof head);
  return head;
}

}  // namespace

std::string_view image_at(const void* image) {
  require(image != nullptr);
  const char* const bytes = static_cast<const char*>(image);
  // A text may end before a whole word.
  const auto begins_with = [&](std::string_view start) { return std::strncmp(bytes, start.data(), start.size()) == 0; };
  if (begins_with("\xb1\x43\x62\x46")) return image_at(head_at<FatBinaryWrapper>(bytes).binary);
  if (begins_with(requests::fat_binary_start)) {
    const auto head = head_at<requests::FatBinaryHead>(bytes);
    return {bytes, head.head_bytes + head.bytes};
  }
  if (begins_with(ELFMAG)) {
    const auto head = head_at<Elf64_Ehdr>(bytes);
    // A cubin is refused by its head, whose sizes may be wrong. An object ends with its table of sections.
    const bool is_object = head.e_type == ET_REL && head.e_machine != EM_CUDA;
    return {bytes, std::max(sizeof head, is_object ? head.e_shoff + size_t{head.e_shnum} * head.e_shentsize : 0)};
  }
  size_t size = 0;
  while (bytes[size] != '\0' && !(bytes[size] == '.' && std::strncmp(&bytes[size], requests::image_end.data(),
                                                                     requests::image_end.size()) == 0))
    ++size;
  return {bytes, size};
}

std::string link_images(const std::vector<std::string>& images, std::string& log) {
  return compile_images(requests::Request::link, images, log).at(0);
}

}  // namespace lockstep::detail::runtime
