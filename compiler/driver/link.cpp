#include "link.hpp"

#include <algorithm>
#include <map>
#include <sstream>

#include "compile_amdgpu.hpp"
#include "compiler/marks.hpp"
#include "recording.hpp"
#include "rehearsal.hpp"

namespace lockstep::detail::driver {
namespace {

namespace fs = std::filesystem;

// Names that clang writes into objects.
constexpr std::string_view relocatable_section = "__CLANG_OFFLOAD_BUNDLE__hip-";
constexpr std::string_view device_image = "__hip_fatbin";
constexpr std::string_view device_image_user = "__hip_fatbin_wrapper";
// And one of backends/hip/frontend/object.hpp.
constexpr std::string_view own_device_image = "lockstep_device_code_is_linked";

bool holds(const std::string& bytes, std::string_view name) {
  return bytes.find(name.data(), 0, name.size()) != std::string::npos;
}

Words lines_of(const Words& command, const TemporaryFolder& folder) {
  const std::string output = folder.file("lines");
  if (!run_into(command, output)) throw std::runtime_error("'" + command[0] + "' failed: " + read_file(output));
  std::istringstream text(read_file(output));
  Words lines;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return lines;
}

// The objects and static libraries among the inputs, those named by -l in a folder named by -L included.
Words files_among(const Words& inputs) {
  Words files;
  const auto add = [&](const fs::path& file) {
    const std::string name = fs::canonical(file);
    if (!contains(files, name)) files.push_back(name);
  };
  for (const std::string& input : inputs) {
    if (!starts_with(input, "-") && (is_object_file(input) || is_archive_file(input))) add(input);
    if (!starts_with(input, "-l")) continue;
    for (const std::string& flag : inputs) {
      if (!starts_with(flag, "-L")) continue;
      const std::string stem = fs::path(flag.substr(2)) / ("lib" + input.substr(2));
      if (fs::exists(stem + ".so")) break;
      if (!fs::exists(stem + ".a")) continue;
      add(stem + ".a");
      break;
    }
  }
  return files;
}

// The object that holds the linked device code of the inputs built with -dc. There is none on omp, where the host's
// linker does that work, nor if there is no such input or an earlier -dlink has made it.
std::optional<std::string> link_device_code(const Toolchain& toolchain, const Options& options, const Words& inputs,
                                            const TemporaryFolder& folder) {
  if (toolchain.style != Style::clang_hip) return std::nullopt;
  Words of_rocm, own, linked;
  size_t extracted = 0;
  for (const std::string& file : files_among(inputs)) {
    // An object of device functions alone does not name the image.
    const std::string whole = read_file(file);
    if (holds(whole, own_device_image)) return std::nullopt;
    if (!holds(whole, device_image) && !holds(whole, relocatable_section) && !holds(whole, marks::device_section))
      continue;
    for (const std::string& object : is_archive_file(file) ? extract_members(file, folder, extracted) : Words{file}) {
      const std::string bytes = read_file(object);
      if (holds(bytes, relocatable_section)) {
        of_rocm.push_back(object);
      } else if (holds(bytes, marks::device_section)) {
        own.push_back(object);
      } else if (holds(bytes, device_image) && !holds(bytes, device_image_user)) {
        return std::nullopt;
      }
    }
  }
  if (!own.empty()) link_for_amdgpu(toolchain, options.kernels, own, linked.emplace_back(folder.file("own_device.o")));
  if (!of_rocm.empty()) {
    // The linker must be of clang's own release. The device code is the last member of the library that clang makes.
    const std::string tools = fs::canonical(toolchain.device_compiler).parent_path();
    const std::string library = folder.file("device.a");
    run(Words{"env", "TMPDIR=" + folder.file(""), toolchain.device_compiler, "-B" + tools} + toolchain.device_flags +
        amd_targets(toolchain, options.kernels) +
        Words{"-Qunused-arguments", "-fgpu-rdc", "--hip-link", "--emit-static-lib", "-o", library} + of_rocm);
    linked.push_back(extract_members(library, folder, extracted).back());
  }
  if (linked.size() < 2) return linked.empty() ? std::nullopt : std::optional(linked.front());
  run(Words{"ld", "-r", "-z", "noexecstack", "-o", folder.file("both.o")} + linked);
  return folder.file("both.o");
}

// The name that -l would give a library. Of static ones, only those are taken that are named as NVIDIA's are.
std::string library_name(const std::string& input) {
  const bool is_file = !starts_with(input, "-") || starts_with(input, "-l:");
  if (!is_file) return starts_with(input, "-l") ? input.substr(2) : "";
  const std::string file = fs::path(starts_with(input, "-") ? input.substr(3) : input).filename();
  const bool is_library = ends_with(file, ".so") || holds(file, ".so.") || ends_with(file, "_static.a") ||
                          contains({"libcudadevrt.a", "libculibos.a"}, file);
  return is_library && starts_with(file, "lib") ? file.substr(3, file.rfind(ends_with(file, ".a") ? ".a" : ".so") - 3)
                                                : "";
}

// mold reads no script that asserts.
std::string guards_against_mixing(const Toolchain& toolchain, const Words& command) {
  return contains(command, "-fuse-ld=mold") ? toolchain.plugin_folder / "../liblockstep_guards.a"
                                            : toolchain.plugin_folder / "guards.ld";
}

// The output appears whole or not at all, and keeps nothing of an older library.
void make_library(const Options& options, const Words& inputs, const TemporaryFolder& folder) {
  Words objects;
  std::copy_if(inputs.begin(), inputs.end(), std::back_inserter(objects),
               [](const std::string& input) { return !starts_with(input, "-"); });
  run(Words{options.archiver, "qcs"} + options.archiver_flags + Words{folder.file("library.a")} + objects);
  replace_file(options.output.value_or("a.a"), folder.file("library.a"));
}

}  // namespace

// Members may share a name, so each gets a folder.
Words extract_members(const std::string& archive, const TemporaryFolder& folder, size_t& extracted) {
  Words members;
  std::map<std::string, int> seen;
  for (const std::string& name : lines_of({"ar", "t", archive}, folder)) {
    const std::string place = folder.file("member" + std::to_string(extracted++));
    fs::create_directory(place);
    run({"env", "-C", place, "ar", "xN", std::to_string(++seen[name]), fs::absolute(archive), name});
    members.push_back(fs::path(place) / name);
  }
  return members;
}

void link(const Toolchain& toolchain, const Options& options, const Words& given, const TemporaryFolder& folder) {
  if (options.goal == Goal::library) return make_library(options, given, folder);

  // NVIDIA's names mean Lockstep's libraries, whatever folders a path or -L names.
  Words inputs, libraries;
  for (const std::string& input : given) {
    const std::string name = library_name(input);
    if (is_runtime_library(name)) continue;
    const auto found = toolchain.library_flags.find(name);
    found != toolchain.library_flags.end() ? libraries += found->second : inputs += {input};
  }

  const std::string compiler = options.host_compiler.value_or(toolchain.host_compiler);
  // On omp, all that the device adds to a link is the choice of a GPU.
  const std::optional<std::string> device_code = options.kernels.gpu != nullptr
                                                     ? compile_choice(toolchain, options.kernels, compiler, folder)
                                                     : link_device_code(toolchain, options, inputs, folder);
  if (options.goal == Goal::device_link) {
    const std::string output = options.output.value_or("a_dlink.o");
    return device_code ? replace_file(output, *device_code)
                       : run({compiler, "-c", "-x", "c", "/dev/null", "-o", output});
  }

  Words command{compiler};
  // clang's OpenMP code needs LLVM's library. That serves g++'s code too, so long as it comes first.
  if ((contains(options.host_flags, "-fopenmp") || contains(inputs, "-lgomp")) && !toolchain.clang_openmp.empty()) {
    command += {"-Wl,--push-state,--no-as-needed", toolchain.clang_openmp, "-Wl,--pop-state",
                "-Wl,-rpath," + fs::path(toolchain.clang_openmp).parent_path().string()};
  }
  command += toolchain.host_flags + options.host_flags;
  // nvcc finds a library's code wherever that stands on the command line.
  const bool groups = std::none_of(inputs.begin(), inputs.end(), [](const auto& input) {
    return holds(input, "-start-group") || holds(input, "-(");
  });
  command += groups ? Words{"-Wl,--start-group"} + inputs + Words{"-Wl,--end-group"} : inputs;
  // clang marks the device code's object as needing an executable stack, by omission.
  if (device_code) command += {*device_code, "-Wl,-z,noexecstack"};
  if (options.kernels.records) command += recorder_link_flags(toolchain);
  command += libraries + toolchain.link_flags;
  // An older ld does not look for what a script names in the script's own folder.
  command += {"-L" + toolchain.plugin_folder.string(), guards_against_mixing(toolchain, command)};
  // -ccbin may name a C compiler.
  if (options.host_compiler && !contains(options.host_flags, "-static-libstdc++")) command += {"-lstdc++", "-lm"};
  run(command + Words{"-o", options.output.value_or("a.out")});
}

}  // namespace lockstep::detail::driver
