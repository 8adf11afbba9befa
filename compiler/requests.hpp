// What a running program asks of lockstep-cc. `lockstep-cc --answer REQUEST REPLY FLAGS` reads one file and writes the
// other. Each holds a list of texts, whose first is a Request or an Outcome. Messages go to the standard error.
#pragma once

#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::detail::requests {

using Texts = std::vector<std::string>;

enum class Request : char {
  // An image. The reply has the list of its symbols, and a shared library on omp or a bundle of code objects on hip.
  load = 'a',
  // Images. The reply has one.
  link,
  // The fields of Source. The reply has those of Compiled.
  compile,
  // A postponed kernel's code, a block's size as x,y,z, and the value of --fmad. The reply has a shared library.
  vectorise,
};
enum class Outcome : char { done = 'a', invalid_image, foreign_image, invalid_ptx, invalid_option, failed };

// The fields whose names are plurals are lists.
struct Source {
  enum : size_t { text, name, header_names, header_texts, name_expressions, options, field_count };
};
struct Compiled {
  // `form` is "ptx", "cubin" or "lto", as NVIDIA's compiler would have gone on with the same options.
  enum : size_t { image, form, lowered_names, warning_text };
};

// An image is text that ends with this, whether or not a zero follows.
inline constexpr std::string_view image_end = ".lockstep_end";

// How one of NVIDIA's fat binaries begins.
inline constexpr std::string_view fat_binary_start = "\x50\xed\x55\xba";
struct FatBinaryHead {
  char start[4];
  uint16_t version, head_bytes;
  uint64_t bytes;
};

// Those of CUDA 12 and 13.
inline constexpr int capabilities[] = {50, 52, 53, 60, 61,  62,  70,  72,  75,  80, 86,
                                       87, 88, 89, 90, 100, 101, 103, 110, 120, 121};

inline std::string pack(const Texts& texts) {
  std::string packed;
  for (const std::string& text : texts) packed.append(std::to_string(text.size())).append(1, ':').append(text);
  return packed;
}

// Gives no texts for what `pack` has not made.
inline Texts unpack(std::string_view packed) {
  Texts texts;
  while (!packed.empty()) {
    size_t size = 0;
    const size_t colon = std::from_chars(packed.data(), packed.data() + packed.size(), size).ptr - packed.data();
    if (packed.substr(colon, 1) != ":" || size >= packed.size() - colon) return {};
    texts.emplace_back(packed.substr(colon + 1, size));
    packed.remove_prefix(colon + 1 + size);
  }
  return texts;
}

// A kernel or a variable of a module.
struct Symbol {
  std::string name;
  std::string space;  // As in marks.hpp, and empty for a kernel.
  size_t bytes = 0;
  std::string first_value;  // On hip, the variable that holds a managed one's, unless that is all zeros.
  // In a module in which a kernel launches kernels, each kernel has these, and `bytes` counts its packed arguments.
  size_t parameter_count = 0;
  bool is_parent = false;
};

// On omp, the library's array with the address of each symbol, in the order of their list.
inline constexpr const char* symbol_addresses = "lockstep_module_symbols";

inline std::string pack_symbols(const std::vector<Symbol>& symbols) {
  std::string packed;
  for (const Symbol& each : symbols)
    packed += pack({each.name, each.space, std::to_string(each.bytes), each.first_value,
                    std::to_string(each.parameter_count), each.is_parent ? "parent" : ""});
  return packed;
}

inline std::vector<Symbol> unpack_symbols(std::string_view packed) {
  const Texts texts = unpack(packed);
  std::vector<Symbol> symbols;
  for (size_t i = 0; i + 5 < texts.size(); i += 6)
    symbols.push_back({texts[i], texts[i + 1], std::stoul(texts[i + 2]), texts[i + 3], std::stoul(texts[i + 4]),
                       !texts[i + 5].empty()});
  return symbols;
}

}  // namespace lockstep::detail::requests
