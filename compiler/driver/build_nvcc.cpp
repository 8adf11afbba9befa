// Carries out a command line through nvcc, which knows it best and gets nearly the whole of it.
#include "compile.hpp"
#include "cursor.hpp"
#include "flags_macro.hpp"
#include "instrument.hpp"
#include "modes.hpp"
#include "recording.hpp"
#include "spelling.hpp"
#include "stand_in.hpp"

namespace lockstep::detail::driver {
namespace {

namespace fs = std::filesystem;

Words hip_as_cuda() { return {"-x", "cu", "-include", "hip/hip_runtime.h"}; }

Words without_foreign_flags(const Words& arguments) {
  // That takes in hipcc's -fPIC, -Wall and the like.
  Words own{"--forward-unknown-to-host-compiler"};
  for (size_t i = 0; i < arguments.size(); ++i) {
    Cursor cursor(arguments, i);
    if (cursor.flag({"--check"})) {
      refuse_check();
    } else if (cursor.flag({"--record"})) {
      // nvcc puts its own -g first, which -g1 would undo.
      const bool has_lines = contains(arguments, "-g") || contains(arguments, "--debug");
      for (const std::string& flag : recording_flags()) own += {"-Xcompiler", has_lines && flag == "-g1" ? "-g" : flag};
    } else if (cursor.flag({"-fgpu-rdc"})) {
      own += {"-rdc=true"};
    } else if (cursor.with_value({"-fgpu-default-stream"})) {
      own += {"--default-stream", cursor.value};
    } else if (cursor.flag({"--emit-static-lib"})) {
      own += {"-lib"};
    } else if (cursor.with_joined_value("-x")) {
      own += cursor.value == "hip" ? hip_as_cuda() : Words{"-x", cursor.value};
    } else if (!cursor.with_value({"--offload-arch", "--amdgpu-target", "--engine", "--vectorise-at", "-march",
                                   "--rocm-path", "--hip-path"}) &&
               !cursor.flag(
                   {"--explain", "--hip-link", "-fno-gpu-rdc", "-munsafe-fp-atomics", "-mno-unsafe-fp-atomics"})) {
      own.push_back(arguments[i]);
    }
  }
  return own;
}

// As files they would count as inputs, which -c and -x trip over. nvcc links CUDA's runtime itself.
Words library_flags(const Toolchain& toolchain) {
  Words libraries;
  for (const std::string& flag : toolchain.link_flags) {
    const fs::path path(flag);
    const std::string name = path.stem();
    if (path.is_absolute() && starts_with(name, "liblockstep")) {
      libraries += {"-L" + path.parent_path().string(), "-l" + name.substr(3)};
    }
  }
  return libraries;
}

std::string folder_of_runtime(const Toolchain& toolchain) {
  for (const std::string& flag : toolchain.link_flags) {
    const fs::path library(flag);
    if (starts_with(library.filename().string(), "libcudart")) return library.parent_path();
  }
  throw std::runtime_error("this install names no CUDA runtime to link");
}

// A program and its shared libraries have one recorder, whose calls must reach the runtime that knows their kernels.
Words shared_runtime_flags(const Toolchain& toolchain, const Words& arguments) {
  const auto names_runtime = [](const std::string& word) {
    return starts_with(word, "-cudart") || starts_with(word, "--cudart");
  };
  if (std::any_of(arguments.begin(), arguments.end(), names_runtime)) return {};
  return {"--cudart=shared", "-Xlinker", "-rpath=" + folder_of_runtime(toolchain)};
}

struct CommandLine {
  Words flags, output, files;
};

CommandLine sort_out(const Words& arguments) {
  CommandLine line;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const size_t first = i;
    Cursor cursor(arguments, i);
    const std::string extension = fs::path(arguments[i]).extension();
    if (cursor.with_value({"-o"})) {
      line.output = {"-o", cursor.value};
    } else if (!starts_with(arguments[i], "-") &&
               contains({".cu", ".hip", ".cpp", ".cc", ".cxx", ".c", ".o", ".obj", ".a", ".lib", ".so"}, extension)) {
      line.files.push_back(arguments[i]);
    } else {
      cursor.with_value({"-MT", "-MF", "-include", "-Xlinker", "-Xcompiler"});
      line.flags.insert(line.flags.end(), &arguments[first], &arguments[i] + 1);
    }
  }
  return line;
}

bool is_hip_source(const Toolchain& toolchain, const std::string& file, const Words& flags) {
  const std::string extension = fs::path(file).extension();
  return extension == ".hip" ||
         (contains({".cpp", ".cc", ".cxx"}, extension) && includes_hip_runtime(toolchain, file, flags));
}

}  // namespace

// nvcc takes a HIP source only after -x cu, which applies to every file. So among other files it is compiled first.
void build_with_nvcc(const Toolchain& toolchain, const Words& arguments) {
  const Words own = without_foreign_flags(arguments);
  const Words as_cuda = hip_as_cuda();
  Words libraries = library_flags(toolchain);
  if (contains(arguments, "--record")) {
    libraries = Words{"-Xlinker", toolchain.record_flag.substr(std::size("-Wl")), "-llockstep_record"} + libraries +
                shared_runtime_flags(toolchain, arguments);
  }
  if (contains(arguments, "-Xcompiler=-v")) {
    const std::string folder = folder_of_runtime(toolchain);
    describe_link(toolchain, arguments, library_flags(toolchain) + Words{"-L" + folder + "/stubs", "-L" + folder});
  }
  CommandLine line = sort_out(own);
  Words nvcc = nvcc_command(toolchain, own);
  nvcc += flags_macro(nvcc + line.flags);
  Words hip_sources;
  for (const std::string& file : line.files) {
    if (!contains(own, "-x") && is_hip_source(toolchain, file, line.flags)) hip_sources.push_back(file);
  }
  if (hip_sources.empty()) return run(nvcc + own + libraries);
  if (hip_sources == line.files) return run(nvcc + as_cuda + own + libraries);

  const bool links = std::none_of(own.begin(), own.end(), [](const std::string& word) {
    return contains({"-c", "--compile", "-dc", "--device-c", "-dw", "-E", "-M", "-MM"}, word);
  });
  if (!links && !line.output.empty()) throw std::runtime_error("'-o' names one file, but there is one for each source");
  Words compile = nvcc + as_cuda;
  std::copy_if(line.flags.begin(), line.flags.end(), std::back_inserter(compile), [](const std::string& flag) {
    return !contains({"-lib", "--lib", "-link", "--link", "-dlink", "--device-link"}, flag);
  });
  const TemporaryFolder folder;
  Words rest;
  for (const std::string& file : line.files) {
    if (!contains(hip_sources, file)) {
      rest.push_back(file);
    } else if (links) {
      rest.push_back(folder.file(std::to_string(rest.size()) + ".o"));
      run(compile + Words{"-c", file, "-o", rest.back()});
    } else {
      run(compile + Words{file});
    }
  }
  run(nvcc + rest + line.flags + line.output + libraries);
}

}  // namespace lockstep::detail::driver
