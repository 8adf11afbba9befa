// The table of nvcc's flags.
#pragma once

#include <iosfwd>
#include <string>
#include <string_view>

namespace lockstep::detail::driver {

struct NvccFlag {
  enum Form { bare, valued };
  // A flag for tuning is ignored too, but may also stand among a C++ compiler's flags or NVRTC's.
  enum Treatment { carried_out, tuning, ignored, refused };

  std::string_view long_name, short_name;
  Form form;
  Treatment treatment;
  std::string_view reason = {};  // For a refusal.
};

// The flag that `word` gives by either name, with or without "=VALUE". Null if it is not nvcc's.
const NvccFlag* find_nvcc_flag(std::string_view word);

// `word`, with the short name in the place of a long one.
std::string with_short_name(const std::string& word);

// For --help.
void list_nvcc_flags(std::ostream& out);

}  // namespace lockstep::detail::driver
