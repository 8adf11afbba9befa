// Carries out nvcc's command line: compiles each source and links the results.
#include <iostream>

#include "cccl.hpp"
#include "cursor.hpp"
#include "images.hpp"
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
  if (options.goal >= Goal::object && options.goal != Goal::dependencies && options.output && sources > 1) {
    throw std::runtime_error("'-o' names one file, but '-c', '-E' and '-ptx' write one for each source");
  }
}

// A .cu file passes through temporary files, so the compiler cannot work these names out.
Words complete_dependency_flags(Words flags, const std::string& target) {
  if (!contains(flags, "-MD") && !contains(flags, "-MMD")) return {};
  if (!contains(flags, "-MF")) flags += {"-MF", fs::path(target).replace_extension(".d")};
  if (!contains(flags, "-MT")) flags += {"-MQ", target};
  return flags;
}

Compilation describe(const Toolchain& toolchain, const Options& options, const Input& input, const std::string& output,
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
  return compilation;
}

void compile(const Toolchain& toolchain, const Options& options, const Input& input, const std::string& output,
             const Words& dependency_flags) {
  Compilation compilation = describe(toolchain, options, input, output, dependency_flags);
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

// The output may also be a device or a pipe.
void write_image(const std::string& output, const std::string& image, const TemporaryFolder& folder) {
  if (output == "-") return void(std::cout << image);
  if (fs::exists(output) && !fs::is_regular_file(fs::symlink_status(output))) return write_file(output, image);
  write_file(folder.file("image"), image);
  replace_file(output, folder.file("image"));
}

// One for each source, or one of all the objects and images.
void write_images(const Toolchain& toolchain, const Options& options, const TemporaryFolder& folder) {
  const auto output_for = [&](const fs::path& input) {
    return options.output.value_or(options.output_folder / input.filename().replace_extension(options.image_extension));
  };
  const bool is_open = options.image_extension == ".ptx" || options.kernels.relocatable;
  Words images, names;
  for (const Input& input : options.inputs) {
    if (input.language == Language::cuda) {
      const std::string output = output_for(input.word);
      const Compilation compilation =
          describe(toolchain, options, input, output, complete_dependency_flags(options.dependency_flags, output));
      write_image(output, compile_to_image(toolchain, compilation, is_open ? Closure::open : Closure::whole), folder);
    } else if (input.language != Language::linker) {
      throw std::runtime_error("an image needs CUDA source; put '-x cu' before '" + input.word + "'");
    } else if (!starts_with(input.word, "-")) {
      images.push_back(read_file(input.word));
      names.push_back(input.word);
    }
  }
  if (images.empty()) return;
  const auto is_source = [](const Input& input) { return input.language == Language::cuda; };
  if (std::any_of(options.inputs.begin(), options.inputs.end(), is_source))
    throw std::runtime_error("an image is made of sources or of objects, but '" + names[0] + "' stands among sources");
  write_image(output_for(names.size() == 1 && ends_with(names[0], ".ptx") ? names[0] : "a_dlink"),
              link_images(toolchain, options.kernels, images), folder);
}

}  // namespace

void build(const Toolchain& toolchain, const Words& arguments) {
  refuse_rehearsal_on_gpus(toolchain, arguments);
  if (toolchain.style == Style::nvcc) return build_with_nvcc(toolchain, arguments);

  if (list_targets(arguments)) return;
  // CMake asks with a file that does not exist.
  if (has_own_flag(arguments, {"-v", "-dryrun"})) describe_toolkit(toolchain, arguments);
  const Options options = parse_options(arguments);
  if (options.is_dry_run) return;
  if (contains(options.host_flags, "-v")) describe_link(toolchain, arguments, {"-L" + toolchain.toolkit + "/lib"});
  if (options.asks_host_compiler) {
    return run(Words{options.host_compiler.value_or(toolchain.host_compiler)} + options.host_flags);
  }
  check_inputs(toolchain, options);
  const TemporaryFolder folder;
  if (options.goal == Goal::dependencies) return write_rules(toolchain, options, folder);
  if (options.goal == Goal::image) return write_images(toolchain, options, folder);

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
