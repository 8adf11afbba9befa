#include "options_files.hpp"

#include <cctype>
#include <sstream>

#include "cursor.hpp"

namespace lockstep::detail::driver {
namespace {

constexpr int most_files = 256;
constexpr std::uintmax_t most_bytes = 16 << 20;

std::string read_options(const std::string& file) {
  std::error_code unknown;
  if (std::filesystem::exists(file, unknown) && !std::filesystem::is_regular_file(file, unknown)) {
    throw std::runtime_error("the options file '" + file + "' is not a plain file");
  }
  if (const std::uintmax_t bytes = std::filesystem::file_size(file, unknown); !unknown && bytes > most_bytes) {
    throw std::runtime_error("the options file '" + file + "' is larger than the limit of 16 MiB");
  }
  std::string text = read_file(file);
  if (text.find('\0') != std::string::npos) {
    throw std::runtime_error("the options file '" + file + "' holds a zero byte; save it as UTF-8 text");
  }
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (starts_with(text, byte_order_mark)) text.erase(0, byte_order_mark.size());
  return text;
}

Words words_of(const std::string& file) {
  const std::string text = read_options(file);
  Words words;
  bool in_word = false;
  char quote = 0;
  const auto word = [&]() -> std::string& {
    if (!in_word) words.emplace_back();
    in_word = true;
    return words.back();
  };
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const std::string_view rest = std::string_view(text).substr(i + 1);
    if (c == '\\' && quote != '\'' && (starts_with(rest, "\n") || starts_with(rest, "\r\n"))) {
      i += rest.find('\n') + 1;
    } else if (c == '\\' && !rest.empty() && (quote == 0 || (quote == '"' && (rest[0] == '"' || rest[0] == '\\')))) {
      word() += text[++i];
    } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      word();
      quote = quote == 0 ? c : '\0';
    } else if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
      in_word = false;
    } else {
      word() += c;
    }
  }
  if (quote != 0) throw std::runtime_error("the options file '" + file + "' has a " + quote + " that is never closed");
  return words;
}

void expand(const Words& arguments, Words& expanded, int& files_read) {
  const auto take = [&](const std::string& file) {
    if (++files_read > most_files) {
      throw std::runtime_error("more than 256 options files were named; does '" + file + "' name itself?");
    }
    expand(words_of(file), expanded, files_read);
  };
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    if (Cursor cursor(arguments, i); cursor.with_value({"-optf"})) {
      std::istringstream files(cursor.value);
      for (std::string file; std::getline(files, file, ',');) take(file);
    } else if (starts_with(word, "@") && (i == 0 || !starts_with(arguments[i - 1], "-X"))) {
      take(word.substr(1));
    } else {
      expanded.push_back(word);
    }
  }
}

}  // namespace

Words expand_options_files(const Words& arguments) {
  Words expanded;
  int files_read = 0;
  expand(arguments, expanded, files_read);
  return expanded;
}

}  // namespace lockstep::detail::driver
