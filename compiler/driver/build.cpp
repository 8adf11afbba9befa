// Carries out nvcc's command line: compiles each source and links the results.
#include <iostream>

#include "cccl.hpp"
#include "instrument.hpp"
#include "link.hpp"
#include "modes.hpp"
#include "not_offered.hpp"
#include "options.hpp"
#include "recording.hpp"
#include "rehearsal.hpp"
#include "spelling.hpp"
#include "stand_in.hpp"

namespace lockstep::detail::driver {
namespace {

namespace fs = std::filesystem;

void check_inputs(const Toolchain& toolchain, const Options& options) {
  size_t sources = 0;
  for (const Input& input : options.inputs) {
    if (starts_with(input.word, "-l") && options.goal == Goal::executable) {
      refuse_vendor_library(toolchain, input.word.substr(2));
    }
    if (starts_with(input.word, "-")) continue;
    std::error_code error;
    if (!fs::exists(input.word, error)) throw std::runtime_error("there is no file '" + input.word + "'");
    if (fs::is_directory(input.word, error)) throw std::runtime_error("'" + input.word + "' is a folder");
    if (options.output && fs::equivalent(input.word, *options.output, error)) {
      throw std::runtime_error("the output would overwrite the input '" + input.word + "'");
    }
    sources += input.language != Language::linker;
  }
  if ((options.goal == Goal::object || options.goal == Goal::preprocessed) && options.output && sources > 1) {
    throw std::runtime_error("'-o' names one file, but '-c' and '-E' write one for each source");
  }
}

// A .cu file passes through temporary files, so the compiler cannot work these names out.
Words complete_dependency_flags(Words flags, const std::string& target) {
  if (!contains(flags, "-MD") && !contains(flags, "-MMD")) return {};
  if (!contains(flags, "-MF")) flags += {"-MF", fs::path(target).replace_extension(".d")};
  if (!contains(flags, "-MT")) flags += {"-MQ", target};
  return flags;
}

void compile(const Toolchain& toolchain, const Options& options, const Input& input, const std::string& output,
             const Words& dependency_flags) {
  Compilation compilation;
  compilation.host_compiler = options.host_compiler.value_or(toolchain.host_compiler);
  compilation.source = input.word;
  compilation.output = output;
  compilation.preprocess_only = options.goal >= Goal::preprocessed;
  compilation.flags = toolchain.host_flags + options.flags + options.host_flags;
  compilation.flags = (input.language == Language::c ? options.c_standard : options.standard) + compilation.flags;
  if (options.kernels.records) compilation.flags = recording_flags() + compilation.flags;
  compilation.dependency_flags = dependency_flags;
  compilation.kernels = options.kernels;
  require_checker(toolchain, compilation);
  // hipcc takes any C++ file for HIP.
  compilation.is_hip = input.language == Language::hip || (input.language == Language::cpp && !options.names_language &&
                                                           includes_hip_runtime(toolchain, input.word, options.flags));
  if (input.language == Language::cuda || compilation.is_hip) return compile_kernels(toolchain, compilation);

  // nvcc defines this for a C++ file too. It is part of Thrust's names, which must be those of the .cu files.
  if (!toolchain.own_compiler.empty()) compilation.flags += {"-D__CUDA_ARCH_LIST__=" + cuda_arch(options.kernels)};
  const Words step{compilation.preprocess_only ? "-E" : "-c", "-x", input.language == Language::c ? "c" : "c++"};
  compile_host_code(toolchain, compilation,
                    Words{compilation.host_compiler} + toolchain.header_flags + stream_macros(options.kernels) +
                        rehearsal_macros(options.kernels) + compilation.flags +
                        cccl_flags(toolchain, compilation.flags) + dependency_flags + step +
                        Words{input.word, "-o", output});
}

fs::path object_name(const Input& input) { return fs::path(input.word).filename().replace_extension(".o"); }

// -M and -MM: the rules of all sources, in the file of -MF or -o, or else on standard output.
void write_rules(const Toolchain& toolchain, const Options& options, const TemporaryFolder& folder) {
  std::optional<std::string> output = options.output;
  Words flags;
  for (size_t i = 0; i < options.dependency_flags.size(); ++i) {
    if (options.dependency_flags[i] == "-MF") {
      output = options.dependency_flags[++i];
    } else {
      flags.push_back(options.dependency_flags[i]);
    }
  }
  const std::string file = folder.file("rules");
  std::string rules;
  for (const Input& input : options.inputs) {
    if (input.language == Language::linker) continue;
    compile(toolchain, options, input, folder.file("text"),
            complete_dependency_flags(flags + Words{"-MF", file}, options.output_folder / object_name(input)));
    rules += read_file(file);
  }
  if (!output) {
    std::cout << rules;
    return;
  }
  write_file(file, rules);
  replace_file(*output, file);
}

}  // namespace

void build(const Toolchain& toolchain, const Words& arguments) {
  refuse_rehearsal_on_gpus(toolchain, arguments);
  if (toolchain.style == Style::nvcc) return build_with_nvcc(toolchain, arguments);

  // CMake asks with a file that does not exist.
  if (contains(arguments, "-v") || contains(arguments, "--verbose")) describe_toolkit(toolchain, arguments);
  const Options options = parse_options(arguments);
  check_inputs(toolchain, options);
  const TemporaryFolder folder;
  if (options.goal == Goal::dependencies) return write_rules(toolchain, options, folder);

  const bool links = options.goal < Goal::object;
  Words objects;
  for (const Input& input : options.inputs) {
    if (input.language == Language::linker) {
      objects.push_back(input.word);
      continue;
    }
    const std::string object = options.output_folder / object_name(input);
    const std::string output = links ? folder.file(std::to_string(objects.size()) + "_" + object_name(input).string())
                                     : options.output.value_or(options.goal == Goal::object ? object : "-");
    const std::string target = options.goal == Goal::object ? output : options.output.value_or("a.out");
    compile(toolchain, options, input, output, complete_dependency_flags(options.dependency_flags, target));
    objects.push_back(output);
  }
  if (links) link(toolchain, options, objects, folder);
  if (options.runs) run(Words{fs::path(".") / options.output.value_or("a.out")} + options.run_arguments);
}

}  // namespace lockstep::detail::driver
