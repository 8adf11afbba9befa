#include "options.hpp"

#include <algorithm>

#include "cursor.hpp"

namespace lockstep::detail::driver {
namespace {

// nvcc hands the words to a shell. So quotes keep commas, but a quoted list of flags still parts at its spaces.
Words split_tool_flags(const std::string& value) {
  Words flags;
  for (const std::string& word : split(value, ", ")) {
    std::string plain;
    for (size_t i = 0; i < word.size(); ++i) {
      if (word[i] == '\\' && word[i + 1] == '"') {
        plain += word[++i];
      } else if (word[i] != '"') {
        plain += word[i];
      }
    }
    flags += word.front() == '"' && plain.find(" -") != std::string::npos ? split(plain, " ") : Words{plain};
  }
  return flags;
}

Language language_of(const std::string& file, const std::optional<std::string>& chosen) {
  const std::string extension = std::filesystem::path(file).extension();
  if (is_object_file(file) || is_archive_file(file) || extension == ".so" || file.find(".so.") != std::string::npos) {
    return Language::linker;
  }
  const std::string name = chosen ? "." + *chosen : extension;
  if (name == ".cu") return Language::cuda;
  if (name == ".hip") return Language::hip;
  if (name == ".c" || name == ".i") return Language::c;
  if (contains({".cpp", ".cc", ".cxx", ".C", ".c++", ".ii"}, name)) return Language::cpp;
  if (chosen) throw std::runtime_error("'-x' takes cu, hip, c++ or c, not '" + *chosen + "'");
  throw std::runtime_error("cannot tell what kind of file '" + file + "' is; put '-x cu' before a CUDA source");
}

bool take_compiler_option(Cursor& cursor, Options& options) {
  if (cursor.with_value({"-std"})) {
    const std::string& name = cursor.value;
    if (name.find("++") == std::string::npos && (starts_with(name, "c") || starts_with(name, "gnu"))) {
      options.c_standard = {"-std=" + name};
    } else {
      options.standard = {standard_flag(name)};
    }
  } else if (cursor.with_joined_value("-isystem")) {
    for (const std::string& folder : split(cursor.value, ",")) options.flags += {"-isystem", folder};
  } else if (cursor.with_value({"-include"})) {
    for (const std::string& header : split(cursor.value, ",")) options.flags += {"-include", header};
  } else if (cursor.with_value({"-Xcompiler"})) {
    options.host_flags += split_tool_flags(cursor.value);
  } else if (cursor.with_value({"-march"})) {
    options.host_flags += {"-march=" + cursor.value};
  } else if (cursor.with_value({"-MF"})) {
    options.dependency_flags += {"-MF", cursor.value};
  } else if (cursor.with_value({"-MT"})) {
    options.dependency_flags += {"-MT", cursor.value};
  } else if (cursor.with_joined_value("-I")) {
    for (const std::string& folder : split(cursor.value, ",")) options.flags += {"-I" + folder};
  } else if (cursor.with_joined_value("-D")) {
    for (const std::string& macro : split(cursor.value, ",")) options.flags += {"-D" + macro};
  } else if (cursor.with_joined_value("-U")) {
    for (const std::string& macro : split(cursor.value, ",")) options.flags += {"-U" + macro};
  } else if (cursor.with_joined_value("-O")) {
    options.flags += {"-O" + cursor.value};
  } else if (cursor.flag({"-g"})) {
    options.flags += {"-g"};
  } else if (cursor.flag({"-noeh"})) {
    options.flags += {"-fno-exceptions"};
  } else if (cursor.with_value({"-ftemplate-depth"})) {
    options.flags += {"-ftemplate-depth=" + cursor.value};
  } else if (cursor.with_value({"-ftemplate-backtrace-limit"})) {
    options.flags += {"-ftemplate-backtrace-limit=" + cursor.value};
  } else if (cursor.with_value({"-m"}) || (cursor.begins_with("-m") && contains({"32", "64"}, cursor.value))) {
    if (cursor.value != "64") throw std::runtime_error("'-m' takes 64, not '" + cursor.value + "'");
  } else if (cursor.flag({"-w"})) {
    options.flags += {"-w"};
  } else {
    return false;
  }
  return true;
}

// hipcc hands these to clang, and nvcc to the host's compiler if it is asked to. That compiler refuses an unknown one.
bool is_host_compiler_flag(const std::string& word) {
  return starts_with(word, "-f") || starts_with(word, "-W") || starts_with(word, "-m") || starts_with(word, "-g") ||
         contains({"--coverage", "-pthread", "-pedantic", "-pg", "-rdynamic", "-pipe", "-static-libstdc++",
                   "-static-libgcc"},
                  word);
}

bool is_question(const std::string& host_flag) {
  return contains({"--version", "--help", "-dumpversion", "-dumpfullversion", "-dumpmachine", "-dumpspecs"},
                  host_flag) ||
         starts_with(host_flag, "-print-") || starts_with(host_flag, "--print-");
}

// nvcc's -Werror takes a list of kinds, and hipcc's stands alone.
bool take_warnings_as_errors(const Words& arguments, size_t& index, Options& options) {
  const std::string word = with_short_name(arguments[index]);
  const std::string name = word.substr(0, word.find('='));
  if (name != "-Werror") return false;
  const size_t last = name == word ? index + 1 : index;
  if (last == arguments.size()) return false;
  const Words kinds = split(name == word ? arguments[last] : word.substr(name.size() + 1), ",");
  const Words known = {"all-warnings",           "cross-execution-space-call", "reorder",
                       "default-stream-launch",  "missing-launch-bounds",      "ext-lambda-captures-this",
                       "deprecated-declarations"};
  if (kinds.empty() || !contains(known, kinds.front())) return false;
  for (const std::string& kind : kinds) {
    // This spelling of -W reaches device code too. See asks_for_warnings.
    if (kind == "all-warnings") options.flags += {"--warn-error"};
    if (kind == "reorder" || kind == "deprecated-declarations") options.flags += {"--warn-error=" + kind};
  }
  index = last;
  return true;
}

// The goal that stops the build soonest wins.
bool take_goal(Cursor& cursor, Options& options) {
  Goal goal = Goal::executable;
  if (cursor.flag({"-c", "-dw", "-dc"})) {
    goal = Goal::object;
    if (cursor.flag({"-dc"})) options.kernels.relocatable = true;
  } else if (cursor.flag({"-ptx", "-cubin", "-fatbin"})) {
    goal = Goal::image;
    options.image_extension = cursor.flag({"-ptx"}) ? ".ptx" : cursor.flag({"-cubin"}) ? ".cubin" : ".fatbin";
  } else if (cursor.flag({"-E"})) {
    goal = Goal::preprocessed;
  } else if (cursor.flag({"-M", "-MM"})) {
    goal = Goal::dependencies;
    options.dependency_flags += {cursor.flag({"-M"}) ? "-MD" : "-MMD"};
  } else if (cursor.flag({"-lib", "--emit-static-lib"})) {
    goal = Goal::library;
  } else if (cursor.flag({"-dlink"})) {
    goal = Goal::device_link;
  } else if (!cursor.flag({"-link", "--hip-link"})) {
    return false;
  }
  options.goal = std::max(options.goal, goal);
  return true;
}

bool take_linker_option(Cursor& cursor, Options& options) {
  auto add = [&](const std::string& word) { options.inputs.push_back({Language::linker, word}); };
  if (cursor.with_value({"-Xlinker"})) {
    for (const std::string& flag : split_tool_flags(cursor.value)) add("-Wl," + flag);
  } else if (cursor.flag({"-shared"})) {
    add("-shared");
  } else if (cursor.flag({"-run"})) {
    options.runs = true;
  } else if (cursor.with_value({"-run-args"})) {
    options.run_arguments += split_tool_flags(cursor.value);
  } else if (cursor.begins_with("-Wl,")) {
    add("-Wl," + cursor.value);
  } else if (cursor.with_joined_value("-L")) {
    for (const std::string& folder : split(cursor.value, ",")) add("-L" + folder);
  } else if (cursor.with_joined_value("-l")) {
    for (const std::string& library : split(cursor.value, ",")) {
      if (!is_runtime_library(library)) add("-l" + library);
    }
  } else if (cursor.with_value({"-arbin"})) {
    options.archiver = cursor.value;
  } else if (cursor.with_value({"-Xarchive"})) {
    options.archiver_flags += split_tool_flags(cursor.value);
  } else {
    return false;
  }
  return true;
}

// Where nvcc has been asked to, it hands on a flag that it does not know.
void take_unknown_flag(const Words& arguments, const std::string& word, Options& options) {
  if (is_host_compiler_flag(word) ||
      has_own_flag(arguments, {"-forward-unknown-to-host-compiler", "-forward-unknown-opts"})) {
    options.host_flags += {word};
  } else if (has_own_flag(arguments, {"-forward-unknown-to-host-linker"})) {
    options.inputs.push_back({Language::linker, word});
  } else {
    throw std::runtime_error("unknown or unsupported flag '" + word + "'; '--help' lists the flags, and " +
                             "'-Xcompiler FLAG' passes one to the C++ compiler");
  }
}

}  // namespace

bool is_runtime_library(const std::string& name) {
  return contains({"cudart", "cudart_static", "cudadevrt", "culibos", "amdhip64"}, name);
}

// Lockstep's headers need C++14, which older programs also compile under.
std::string standard_flag(const std::string& value) {
  const size_t pluses = value.find("++");
  if (pluses == std::string::npos) throw std::runtime_error("'-std' takes c++14, c++17 or c++20, not '" + value + "'");
  const std::string year = value.substr(pluses + 2);
  return "-std=gnu++" + (year == "98" || year == "03" || year == "11" || year == "0x" ? "14" : year);
}

Options parse_options(const Words& arguments) {
  Options options;
  std::optional<std::string> language;
  std::vector<size_t> files;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    Cursor cursor(arguments, i);
    if (!starts_with(word, "-")) {
      files.push_back(options.inputs.size());
      options.inputs.push_back({Language::linker, word});
    } else if (cursor.is_treated_as(NvccFlag::refused)) {
      throw std::runtime_error("'" + word.substr(0, word.find('=')) +
                               "' is not offered on hip and omp: " + std::string(find_nvcc_flag(word)->reason));
    } else if (cursor.flag({"-v"})) {
      echo_commands();
    } else if (cursor.flag({"-dryrun"})) {
      options.is_dry_run = true;
    } else if (cursor.flag({"-MD"})) {
      options.dependency_flags += {"-MD"};
    } else if (cursor.flag({"-MMD"})) {
      options.dependency_flags += {"-MMD"};
    } else if (cursor.flag({"-MP"})) {
      options.dependency_flags += {"-MP"};
    } else if (cursor.with_value({"-odir"})) {
      options.output_folder = cursor.value;
    } else if (cursor.with_value({"-ccbin"})) {
      options.host_compiler = host_compiler_at(cursor.value);
    } else if (cursor.is_treated_as(NvccFlag::ignored) || cursor.flag({"-forward-unknown-opts"}) ||
               take_goal(cursor, options) || take_kernel_option(arguments, i, options.kernels) ||
               take_warnings_as_errors(arguments, i, options) || take_compiler_option(cursor, options) ||
               take_linker_option(cursor, options)) {
      continue;
    } else if (cursor.with_joined_value("-o")) {
      options.output = cursor.value;
    } else if (cursor.with_joined_value("-x")) {
      language = cursor.value;
      options.names_language = true;
    } else {
      take_unknown_flag(arguments, cursor.word(), options);
    }
  }
  options.asks_host_compiler = std::any_of(options.host_flags.begin(), options.host_flags.end(), is_question);
  if (options.asks_host_compiler) return options;
  if (files.empty()) throw std::runtime_error("no input files; try 'lockstep-cc app.cu -o app'");
  // As with nvcc, -x applies to the files before it too.
  for (const size_t file : files) {
    Input& input = options.inputs[file];
    const bool is_image =
        contains({".ptx", ".cubin", ".fatbin"}, std::filesystem::path(input.word).extension().string());
    if (!is_image || options.goal != Goal::image) input.language = language_of(input.word, language);
  }
  if (options.runs && options.goal != Goal::executable) {
    throw std::runtime_error("'-run' needs a program, but another flag stops the build before that is linked");
  }
  if (options.kernels.debug) options.flags += {"-g"};
  return options;
}

}  // namespace lockstep::detail::driver
