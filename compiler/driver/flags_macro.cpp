#include "flags_macro.hpp"

#include <algorithm>
#include <cctype>

namespace lockstep::detail::driver {
namespace {

bool is_followed_by_name(const std::string& flag) {
  return contains({"-I", "-isystem", "-idirafter", "-include", "--pre-include", "-imacros", "-L", "-l", "-Xlinker",
                   "-MF", "-MT", "-MQ", "-ccbin", "-x", "-odir", "-run-args", "--run-args"},
                  flag);
}

bool changes_code(const std::string& word) {
  if (starts_with(word, "-D")) return !starts_with(word, "-D__");
  const Words prefixes = {"-I", "-L", "-l", "-M", "-W", "--warn-", "-Q", "--forward-unknown", "-forward-unknown"};
  return word.find('/') == std::string::npos && !contains({"-c", "-v", "-w", "-run", "all-warnings"}, word) &&
         std::none_of(prefixes.begin(), prefixes.end(), [&](const auto& prefix) { return starts_with(word, prefix); });
}

std::string percent_encoded(const std::string& text) {
  constexpr std::string_view digits = "0123456789abcdef", kept = " _-+=.:";
  std::string encoded;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (std::isalnum(byte) != 0 || kept.find(c) != std::string_view::npos) {
      encoded += c;
    } else {
      encoded += {'%', digits[byte / 16], digits[byte % 16]};
    }
  }
  return encoded;
}

}  // namespace

Words flags_macro(const Words& command) {
  std::string text;
  const auto add = [&](const std::string& word) { text += (text.empty() ? "" : " ") + word; };
  for (size_t i = 1; i < command.size(); ++i) {
    const std::string& word = command[i];
    if (is_followed_by_name(word)) {
      ++i;
    } else if (contains({"-Xclang", "-Xcompiler"}, word) && i + 1 < command.size()) {
      const std::string& value = command[++i];
      // Of clang's inner flags, the others are lockstep-cc's own and the same in every build.
      if (word == "-Xclang" ? starts_with(value, "-f") : changes_code(value)) {
        add(word);
        add(value);
      }
    } else if (changes_code(word)) {
      add(word);
    }
  }
  return {"-D__LOCKSTEP_FLAGS__=\"" + percent_encoded(text) + '"'};
}

}  // namespace lockstep::detail::driver
