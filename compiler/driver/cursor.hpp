// Reads flags and their values as nvcc spells them.
#pragma once

#include <algorithm>
#include <stdexcept>

#include "system.hpp"

namespace lockstep::detail::driver {

using Names = std::initializer_list<std::string_view>;

// Matches the argument at one place against the spellings of a flag.
class Cursor {
 public:
  Cursor(const Words& arguments, size_t& index) : arguments_(arguments), index_(index), word_(arguments[index]) {}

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
    if (++index_ == arguments_.size()) throw std::runtime_error("'" + word_ + "' needs a value");
    value = arguments_[index_];
    return true;
  }

  // A one-letter flag may also touch its value.
  bool with_joined_value(std::string_view letter, std::string_view long_name) {
    return with_value({letter, long_name}) || begins_with(letter);
  }

  bool begins_with(std::string_view start) {
    value = word_.substr(std::min(start.size(), word_.size()));
    return starts_with(word_, start);
  }

  bool boolean() const {
    if (value == "true" || value == "1") return true;
    if (value == "false" || value == "0") return false;
    throw std::runtime_error("'" + word_.substr(0, word_.find('=')) + "' takes true or false, not '" + value + "'");
  }

  std::string value;

 private:
  const Words& arguments_;
  size_t& index_;
  const std::string& word_;
};

// Whether one of these flags is given to the driver itself, and not as the value of -Xcompiler or its kin.
inline bool has_own_flag(const Words& arguments, Names names) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    Cursor cursor(arguments, i);
    if (cursor.flag(names)) return true;
    if (starts_with(arguments[i], "-X") || ends_with(arguments[i], "-options") || ends_with(arguments[i], "-run-args"))
      i += arguments[i].find('=') == std::string::npos;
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
