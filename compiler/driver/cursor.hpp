// Reads flags and their values as nvcc spells them.
#pragma once

#include <algorithm>
#include <stdexcept>

#include "nvcc_flags.hpp"
#include "system.hpp"

namespace lockstep::detail::driver {

using Names = std::initializer_list<std::string_view>;

// Matches the argument at one place against the spellings of a flag. nvcc's long names match as their short ones.
class Cursor {
 public:
  Cursor(const Words& arguments, size_t& index)
      : arguments_(arguments), index_(index), given_(arguments[index]), word_(with_short_name(given_)) {}

  const std::string& word() const { return word_; }

  bool flag(Names names) const { return std::find(names.begin(), names.end(), word_) != names.end(); }

  // A value follows its flag after a space or an equals sign.
  bool with_value(Names names) {
    for (const std::string_view name : names) {
      if (starts_with(word_, std::string(name) + "=")) {
        value = word_.substr(name.size() + 1);
        return true;
      }
    }
    if (!flag(names)) return false;
    if (++index_ == arguments_.size()) throw std::runtime_error("'" + given_ + "' needs a value");
    value = arguments_[index_];
    return true;
  }

  // A one-letter flag may also touch its value.
  bool with_joined_value(std::string_view letter) { return with_value({letter}) || begins_with(letter); }

  // Takes a flag that nvcc's table treats so, with its value.
  bool is_treated_as(NvccFlag::Treatment treatment) {
    const NvccFlag* found = find_nvcc_flag(word_);
    return found != nullptr && found->treatment == treatment &&
           (found->form == NvccFlag::bare || with_value({found->short_name}));
  }

  bool begins_with(std::string_view start) {
    value = word_.substr(std::min(start.size(), word_.size()));
    return starts_with(word_, start);
  }

  bool boolean() const {
    if (value == "true" || value == "1") return true;
    if (value == "false" || value == "0") return false;
    throw std::runtime_error("'" + given_.substr(0, given_.find('=')) + "' takes true or false, not '" + value + "'");
  }

  std::string value;

 private:
  const Words& arguments_;
  size_t& index_;
  const std::string& given_;
  std::string word_;
};

// Whether one of these flags is given to the driver itself, and not as the value of -Xcompiler or its kin.
inline bool has_own_flag(const Words& arguments, Names names) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    Cursor cursor(arguments, i);
    if (cursor.flag(names)) return true;
    if (starts_with(cursor.word(), "-X") || cursor.flag({"-run-args"}))
      i += cursor.word().find('=') == std::string::npos;
  }
  return false;
}

// -ccbin takes a compiler or its folder. CMake puts quotes round it that no shell removes.
inline std::string host_compiler_at(std::string value) {
  if (value.size() > 1 && value.front() == '"' && value.back() == '"') value = value.substr(1, value.size() - 2);
  return std::filesystem::is_directory(value) ? value + "/g++" : value;
}

// nvcc splits a value at commas, and flags for other tools at spaces too. A backslash or double quotes keep
// either. The quotes stay.
inline Words split(const std::string& value, std::string_view separators) {
  Words words(1);
  bool is_quoted = false;
  for (size_t i = 0; i < value.size(); ++i) {
    if (value[i] == '"' && (i == 0 || value[i - 1] != '\\')) is_quoted = !is_quoted;
    if (value[i] == '\\' && i + 1 < value.size() && separators.find(value[i + 1]) != std::string_view::npos) {
      words.back() += value[++i];
    } else if (is_quoted || separators.find(value[i]) == std::string_view::npos) {
      words.back() += value[i];
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

}  // namespace lockstep::detail::driver
