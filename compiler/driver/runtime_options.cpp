#include "runtime_options.hpp"

#include "cursor.hpp"
#include "images.hpp"
#include "options.hpp"

namespace lockstep::detail::driver {
namespace {

std::string trimmed(const std::string& text) {
  const size_t first = text.find_first_not_of(" \t");
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

// They tune NVIDIA's compiler or its messages, or ask for what is always there.
bool take_option_without_effect(Cursor& cursor) {
  return cursor.flag({"-device-int128", "--device-int128", "-minimal", "--minimal", "-device-float128",
                      "--device-float128", "-pch", "--pch"}) ||
         cursor.with_value({"-builtin-move-forward", "--builtin-move-forward", "-builtin-initializer-list",
                            "--builtin-initializer-list", "-dQ", "--version-ident", "-frandom-seed"}) ||
         cursor.with_value({"-create-pch", "--create-pch", "-pch-dir", "--pch-dir", "-pch-verbose", "--pch-verbose",
                            "-pch-messages", "--pch-messages", "-instantiate-templates-in-pch",
                            "--instantiate-templates-in-pch", "-modify-stack-limit", "--modify-stack-limit"});
}

// Unlike nvcc, NVRTC does not part a value at its commas.
bool take_source_option(Cursor& cursor, RuntimeOptions& options) {
  if (cursor.with_joined_value("-D")) {
    options.macros += {"-D" + trimmed(cursor.value)};
  } else if (cursor.with_joined_value("-U")) {
    options.macros += {"-U" + trimmed(cursor.value)};
  } else if (cursor.with_joined_value("-I")) {
    options.header_folders += {trimmed(cursor.value)};
  } else if (cursor.with_value({"-include"})) {
    options.flags += {"-include", cursor.value};
  } else if (cursor.with_value({"-std"})) {
    if (!contains({"c++03", "c++11", "c++14", "c++17", "c++20"}, cursor.value))
      throw std::runtime_error("'--std' takes c++03, c++11, c++14, c++17 or c++20, not '" + cursor.value + "'");
    options.flags += {standard_flag(cursor.value)};
  } else if (cursor.flag({"-w"})) {
    options.flags += {"-w"};
  } else if (cursor.flag({"-default-device", "--device-as-default-execution-space"})) {
    options.kernels.defaults_to_device = true;
  } else if (cursor.flag({"-no-source-include", "--no-source-include"})) {
    options.searches_source_folder = false;
  } else {
    return false;
  }
  return true;
}

void choose_architecture(const std::string& name, RuntimeOptions& options) {
  const auto is_named = [&](int capability) {
    const std::string number = std::to_string(capability);
    return contains({number, number + "a", number + "f"}, name.substr(name.find('_') + 1));
  };
  const int* found = std::find_if(std::begin(requests::capabilities), std::end(requests::capabilities), is_named);
  if (found == std::end(requests::capabilities) || !(starts_with(name, "sm_") || starts_with(name, "compute_")))
    throw std::runtime_error("'--gpu-architecture' takes a target such as sm_80 or compute_80, not '" + name + "'");
  options.kernels.capabilities = {*found};
  if (options.form != "lto") options.form = starts_with(name, "sm_") ? "cubin" : "ptx";
}

void take_runtime_option(const Words& words, size_t& index, RuntimeOptions& options) {
  Cursor cursor(words, index);
  if (cursor.with_value({"-arch"})) {
    choose_architecture(cursor.value, options);
  } else if (cursor.flag({"-dlto"})) {
    options.form = "lto";
    options.kernels.relocatable = true;
  } else if (cursor.flag({"-dc", "-dw"})) {
    options.kernels.relocatable = cursor.flag({"-dc"});
  } else if (cursor.flag({"-no-cache", "--no-cache"})) {
    options.uses_cache = false;
  } else if (cursor.with_value({"-Werror", "--warning-as-error"})) {
    for (const std::string& kind : split(cursor.value, ","))
      options.flags += {kind == "all-warnings" ? "-Werror" : "-Werror=" + kind};
  } else if (!take_source_option(cursor, options) && !take_option_without_effect(cursor) &&
             !take_kernel_option(words, index, options.kernels)) {
    throw std::runtime_error("unknown or unsupported option '" + words[index] + "'");
  }
}

}  // namespace

RuntimeOptions parse_runtime_options(const KernelOptions& program, const Words& given) {
  Words words(given.size());
  std::transform(given.begin(), given.end(), words.begin(), trimmed);
  RuntimeOptions options;
  options.kernels = program;
  try {
    for (size_t i = 0; i < words.size(); ++i) take_runtime_option(words, i, options);
  } catch (const std::runtime_error& error) {
    throw Refused(Outcome::invalid_option, error.what());
  }
  return options;
}

}  // namespace lockstep::detail::driver
