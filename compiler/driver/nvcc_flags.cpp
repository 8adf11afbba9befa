#include "nvcc_flags.hpp"

#include <ostream>

namespace lockstep::detail::driver {
namespace {

struct FlagTable : NvccFlag {
  static constexpr NvccFlag rows[] = {
#include "nvcc_flags.def"
  };
};

void list_flags(std::ostream& out, const char* heading, NvccFlag::Treatment one, NvccFlag::Treatment other) {
  out << '\n' << heading << '\n';
  for (const NvccFlag& flag : FlagTable::rows) {
    if (flag.treatment != one && flag.treatment != other) continue;
    out << "  " << flag.long_name << (flag.form == NvccFlag::valued ? " VALUE (" : " (") << flag.short_name << ')'
        << (flag.reason.empty() ? "" : ": ") << flag.reason << '\n';
  }
}

}  // namespace

const NvccFlag* find_nvcc_flag(std::string_view word) {
  const std::string_view name = word.substr(0, word.find('='));
  for (const NvccFlag& flag : FlagTable::rows) {
    if ((name == flag.long_name || name == flag.short_name) && (name == word || flag.form == NvccFlag::valued))
      return &flag;
  }
  return nullptr;
}

std::string with_short_name(const std::string& word) {
  const NvccFlag* flag = find_nvcc_flag(word);
  if (flag == nullptr) return word;
  const size_t equals = word.find('=');
  return std::string(flag->short_name) + (equals == std::string::npos ? "" : word.substr(equals));
}

void list_nvcc_flags(std::ostream& out) {
  list_flags(out, "These flags of nvcc are carried out:", NvccFlag::carried_out, NvccFlag::carried_out);
  list_flags(out, "These are accepted, and have no effect:", NvccFlag::tuning, NvccFlag::ignored);
  list_flags(out, "These are refused:", NvccFlag::refused, NvccFlag::refused);
}

}  // namespace lockstep::detail::driver
