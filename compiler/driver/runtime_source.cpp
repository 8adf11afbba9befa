// NVRTC has no C or C++ library, so its programs define int64_t, std::is_same and the like themselves. Lockstep's
// headers do include those libraries. A source is first read among their names, and if that fails, apart from them.
#include "runtime_source.hpp"

#include <cmath>
#include <iomanip>
#include <sstream>

#include "cache.hpp"
#include "cccl.hpp"
#include "compiler/marks.hpp"
#include "cursor.hpp"
#include "images.hpp"
#include "overlay.hpp"
#include "runtime_options.hpp"

namespace lockstep::detail::driver {
namespace {

namespace fs = std::filesystem;
using requests::Source;

// clang finds it on the search path, since it cannot include a path that has a quote.
constexpr const char* prelude_name = "lockstep-prelude.hpp";

// What the C library declares, and NVRTC leaves to programs. <cstdlib> and its kin keep ISO C's functions from hiding.
Words names_of_c_library() {
  Words names = split(
      "intptr_t uintptr_t intmax_t uintmax_t ssize_t off_t time_t id_t key_t mode_t uint ushort ulong u_char u_int "
      "float_t double_t timeval timespec select index rindex random srandom drand48 gamma finite ffs ffsl ffsll",
      " ");
  for (const char* kind : {"int", "uint", "int_least", "uint_least", "int_fast", "uint_fast"}) {
    for (const char* bits : {"8_t", "16_t", "32_t", "64_t"}) names.push_back(std::string(kind) + bits);
  }
  return names;
}

// <math.h> has them as macros, and NVRTC does not.
std::map<std::string, std::string> constants_of_c_library() {
  std::map<std::string, std::string> constants;
  const std::pair<const char*, double> all[] = {{"M_E", M_E},
                                                {"M_LOG2E", M_LOG2E},
                                                {"M_LOG10E", M_LOG10E},
                                                {"M_LN2", M_LN2},
                                                {"M_LN10", M_LN10},
                                                {"M_PI", M_PI},
                                                {"M_PI_2", M_PI_2},
                                                {"M_PI_4", M_PI_4},
                                                {"M_1_PI", M_1_PI},
                                                {"M_2_PI", M_2_PI},
                                                {"M_2_SQRTPI", M_2_SQRTPI},
                                                {"M_SQRT2", M_SQRT2},
                                                {"M_SQRT1_2", M_SQRT1_2}};
  for (const auto& [name, value] : all) {
    std::ostringstream digits;
    digits << std::setprecision(17) << value;
    constants[name] = digits.str();
  }
  return constants;
}

// The headers of the C and C++ libraries that Lockstep's may reach, and that a program's own folder may have too.
Words headers_of_libraries() {
  Words names = split(
      "algorithm array atomic complex complex.h endian.h exception features.h functional initializer_list iterator "
      "limits memory new string strings.h tuple type_traits utility vector",
      " ");
  for (const std::string& name :
       split("assert ctype errno fenv float inttypes limits locale math stdarg stddef stdint stdio stdlib string time",
             " "))
    names += {name + ".h", "c" + name};
  return names;
}

std::string from_first_line_of(std::string name) {
  std::replace_if(name.begin(), name.end(), [](char c) { return c == '\n' || c == '\r'; }, ' ');
  std::ostringstream directive;
  directive << "#line 1 " << std::quoted(name) << '\n';
  return directive.str();
}

// clang takes a byte order mark only at the very start of a file.
std::string as_file(const std::string& name, const std::string& text) {
  return from_first_line_of(name) + text.substr(starts_with(text, "\xef\xbb\xbf") ? 3 : 0) + "\n\n";
}

bool has_first_error_of(const CompilerOutcome& outcome, const CompilerOutcome& other) {
  const size_t error = std::min(other.messages.find("error: "), other.messages.size());
  return outcome.messages.find(other.messages.substr(error, other.messages.find('\n', error) - error)) !=
         std::string::npos;
}

// The files of one attempt at a compilation.
class RuntimeSource {
 public:
  RuntimeSource(const Toolchain& toolchain, const RuntimeOptions& options, const Words& source, bool stands_apart)
      : toolchain_(toolchain), compilation_(module_compilation(toolchain, options.kernels)) {
    fs::create_directory(root_);
    compilation_.flags += {"-D__CUDACC_RTC__",
                           "-D__CUDACC_RTC_INT128__",
                           "-Wno-macro-redefined",
                           "-Wno-unknown-pragmas",
                           "-Wno-pragma-once-outside-header",
                           "-include",
                           prelude_name,
                           "-I",
                           root_};
    write_prelude(options.macros, stands_apart);
    for (const std::string& folder : options.header_folders) compilation_.flags += {"-I", folder};
    compilation_.flags += write_headers(source, options.header_folders) + options.flags;
    const fs::path beside = fs::path(source[Source::name]).parent_path();
    if (options.searches_source_folder) compilation_.flags += {"-iquote", beside.empty() ? "." : beside.string()};
    side_ = lone_device_side(toolchain, compilation_, folder_);
    side_.command.insert(side_.command.begin() + 1, "-I" + folder_.file("wrappers"));

    std::string text = as_file(source[Source::name], source[Source::text]) + from_first_line_of("name expressions");
    size_t count = 0;
    for (const std::string& expression : requests::unpack(source[Source::name_expressions]))
      text += "constexpr auto " + (marks::name_expression + std::to_string(count++)) + " = " + expression + ";\n";
    compilation_.source = root_ / "lockstep-source.cu";
    write_file(compilation_.source, text);
  }

  // With every header that it reads from the disk. Nothing if it has errors.
  std::optional<std::string> preprocess() const {
    Compilation preprocessing = compilation_;
    preprocessing.preprocess_only = true;
    if (compile_side(toolchain_, preprocessing, side_, {}, folder_.file("text")).status != 0) return std::nullopt;
    return without_folder(read_file(folder_.file("text")));
  }

  CompilerOutcome compile() const {
    CompilerOutcome outcome = compile_side(toolchain_, compilation_, side_, {}, side_.module);
    require_target_for_cccl(compilation_.kernels, outcome);
    outcome.messages = without_folder(outcome.messages);
    return outcome;
  }

  Words results(const std::string& form, const CompilerOutcome& outcome) const {
    const Closure closure = form == "cubin" && !compilation_.kernels.relocatable ? Closure::whole : Closure::open;
    const std::string names = side_.module + marks::lowered_names_suffix;
    return {make_image(toolchain_, {{read_file(side_.module), lasting_flags(compilation_.kernels)}}, closure), form,
            requests::pack(fs::exists(names) ? split(read_file(names), "\n") : Words{}), outcome.messages};
  }

 private:
  std::string without_folder(const std::string& text) const {
    const std::string folder = folder_.file("");
    std::string kept;
    size_t from = 0;
    for (size_t at = 0; (at = text.find(folder, from)) != std::string::npos; from = at + folder.size())
      kept.append(text, from, at - from);
    return kept.append(text, from);
  }

  // A macro such as T or N is for the program alone. One with a reserved name may be meant for a header.
  void write_prelude(const Words& macros, bool stands_apart) {
    std::map<std::string, std::string> in_own_headers{{"__LOCKSTEP_IN_OWN_HEADER__", "1"}};
    std::string prelude;
    if (stands_apart) {
      for (const std::string& name : names_of_c_library()) in_own_headers[name] = "__host_" + name;
      in_own_headers.merge(constants_of_c_library());
      in_own_headers["std"] = "";
      prelude = "namespace __program_std { using namespace ::std; }\n#define std __program_std\n";
    }
    for (const std::string& flag : macros) {
      const size_t equals = flag.find('=');
      const std::string head = flag.substr(2, equals - 2), name = head.substr(0, head.find('('));
      if (starts_with(name, "_") || starts_with(name, "CUDA_") || name == "NDEBUG") {
        compilation_.flags += {flag};
        continue;
      }
      in_own_headers.emplace(name, "");
      prelude += "#undef " + name + '\n';
      if (starts_with(flag, "-D"))
        prelude += "#define " + head + ' ' + (equals == std::string::npos ? "1" : flag.substr(equals + 1)) + '\n';
    }
    write_file(root_ / prelude_name, from_first_line_of("options") + prelude);
    write_wrappers(in_own_headers);
  }

  // Each of Lockstep's headers is read with these macros, of which an empty one is not defined.
  void write_wrappers(const std::map<std::string, std::string>& macros) const {
    std::string before, after;
    for (const auto& [name, value] : macros) {
      before.append("#pragma push_macro(\"" + name + "\")\n").append("#undef " + name + '\n');
      if (!value.empty()) before.append("#define " + name + ' ').append(value + '\n');
      after += "#pragma pop_macro(\"" + name + "\")\n";
    }
    for (const std::string& flag : toolchain_.header_flags) {
      if (!starts_with(flag, "-I")) continue;
      for (const fs::path& header : fs::recursive_directory_iterator(flag.substr(2))) {
        const std::string name = header.lexically_relative(flag.substr(2));
        if (header.extension() != ".h" || starts_with(name, "lockstep/")) continue;
        const fs::path wrapper = fs::path(folder_.file("wrappers")) / name;
        fs::create_directories(wrapper.parent_path());
        write_file(wrapper, std::string(before).append("#include_next <" + name + ">\n").append(after));
      }
    }
  }

  // A program may bring its own <stdint.h> or <type_traits>, and Lockstep's headers still need the real ones.
  Words write_headers(const Words& source, const Words& folders) const {
    std::map<std::string, std::string> files;
    const auto add = [&](const fs::path& path, const std::string& name, const std::string& text) {
      const std::string file = folder_.file("header" + std::to_string(files.size()));
      if (!files.emplace(fs::absolute(path).lexically_normal(), file).second) return;
      // If no other follows, the folder is the library's own.
      const std::string otherwise = "#else\n" + text + "#endif\n";
      write_file(file, "#ifdef __LOCKSTEP_IN_OWN_HEADER__\n#if __has_include_next(<" + name + ">)\n#include_next <" +
                           name + ">\n" + otherwise + otherwise);
    };
    const Words names = requests::unpack(source[Source::header_names]);
    const Words texts = requests::unpack(source[Source::header_texts]);
    for (size_t i = 0; i < names.size(); ++i) add(root_ / names[i], names[i], as_file(names[i], texts.at(i)));
    for (const std::string& folder : folders) {
      for (const std::string& name : headers_of_libraries()) {
        const fs::path path = fs::path(folder) / name;
        std::error_code error;
        if (fs::is_regular_file(path, error)) add(path, name, as_file(path, read_file(path)));
      }
    }
    return overlay_flags(files, folder_);
  }

  const Toolchain& toolchain_;
  TemporaryFolder folder_;
  fs::path root_ = folder_.file("program");
  Compilation compilation_;
  Side side_;
};

Words compile_either_way(const Toolchain& toolchain, const RuntimeOptions& options, const Words& source) {
  const RuntimeSource among(toolchain, options, source, false);
  const CompilerOutcome first = among.compile();
  if (first.status == 0) return among.results(options.form, first);
  const RuntimeSource apart(toolchain, options, source, true);
  const CompilerOutcome second = apart.compile();
  // If the names were not the cause, hiding them may only have added errors.
  if (second.status != 0) pass_on(toolchain, has_first_error_of(second, first) ? first : second);
  return apart.results(options.form, second);
}

}  // namespace

Words compile_runtime_source(const Toolchain& toolchain, const KernelOptions& program, const Words& source,
                             const Words& key) {
  if (source.size() != Source::field_count) throw std::runtime_error("the request holds no source");
  RuntimeOptions options = parse_runtime_options(program, requests::unpack(source[Source::options]));
  const auto compile = [&] {
    Words results;
    compile_as_cccl_needs(toolchain, module_compilation(toolchain, options.kernels),
                          [&](const Toolchain&, const Compilation& attempt) {
                            options.kernels = attempt.kernels;
                            results = compile_either_way(toolchain, options, source);
                          });
    return results;
  };
  const std::optional<std::string> text =
      options.uses_cache ? RuntimeSource(toolchain, options, source, false).preprocess() : std::nullopt;
  return text ? cached(toolchain, key + Words{*text}, compile) : compile();
}

}  // namespace lockstep::detail::driver
