#include "not_offered.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <iostream>
#include <sstream>

#include "cccl.hpp"

namespace lockstep::detail::driver {
namespace {

struct Feature {
  std::string name;
  Words headers;    // How their paths begin, as they are included.
  Words libraries;  // How their names begin.
  Words symbols;    // The same.
  bool is_of_cccl = false;
};

const std::vector<Feature>& features() {
  static const std::vector<Feature> all = {
#include "missing_runtime.def"
      {"Thrust", {"thrust/"}, {}, {}, true},
      {"CUB", {"cub/"}, {}, {}, true},
      {"libcu++", {"cuda/", "nv/"}, {}, {}, true},
      {"the 6-bit floating-point format", {"cuda_fp6"}, {}, {}},
      {"a private header of nvcc's",
       {"fatbinary_section", "crt/cuda_tile", "crt/device_fp128", "crt/sm_100", "nv_decode"},
       {},
       {}},
      {"CUPTI", {"cupti", "generated_cuda", "generated_nvtx", "nvperf_"}, {"cupti", "nvperf_"}, {}},
      {"NVVM", {"nvvm"}, {"nvvm"}, {}},
      {"nvJitLink's API", {"nvJitLink"}, {}, {}},
      {"NVBLAS", {"nvblas"}, {"nvblas"}, {}},
      {"NCCL's API for kernels", {"nccl_device"}, {}, {}},
      {"an extension of NVTX",
       {"nvtx3/nvToolsExtCounters", "nvtx3/nvToolsExtMem", "nvtx3/nvToolsExtOpenCL", "nvtx3/nvToolsExtPayload",
        "nvtx3/nvToolsExtSemantics", "nvtx3/nvToolsExtSync"},
       {},
       {}},
      {"cuBLASXt", {"cublasXt"}, {}, {}},
      {"cuFFT's FFTW interface", {"cufftw"}, {"cufftw"}, {}},
      {"cuRAND's Mersenne Twister", {"curand_mtgp32"}, {}, {}},
      {"cuSOLVER beyond its dense part", {"cusolverSp", "cusolverRf", "cusolverMg"}, {}, {}},
      {"cuSPARSELt", {"cusparseLt"}, {"cusparseLt"}, {}},
      {"cuDNN", {"cudnn"}, {"cudnn"}, {}},
      {"NPP", {"npp"}, {"npp"}, {}},
  };
  return all;
}

std::string refusal(const Toolchain& toolchain, const std::string& feature) {
  return feature + " is not offered on the " + toolchain.backend + " backend; it needs -DBACKEND=cuda";
}

std::string refusal_by_rocm(const std::string& feature) {
  return feature +
         " is not offered on ROCm's own compiler; it needs CUDA source, and a Lockstep that was built with LLVM";
}

bool begins_with_any(std::string_view text, const Words& beginnings) {
  for (const std::string& beginning : beginnings) {
    if (starts_with(text, beginning)) return true;
  }
  return false;
}

std::string without_colours(const std::string& text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\x1b') {
      plain += text[i];
    } else {
      while (i + 1 < text.size() && std::isalpha(static_cast<unsigned char>(text[i])) == 0) ++i;
    }
  }
  return plain;
}

// g++ and clang both name a missing header, or a name that was not declared, before any other in their message.
std::optional<std::string> explain_error(const Toolchain& toolchain, const std::string& line, size_t error,
                                         bool is_from_assembler, bool is_rocm) {
  const std::string message = line.substr(line.find("rror: ", error) + 6);
  const auto says = [&](const char* words) { return message.find(words) != std::string::npos; };
  const auto refuse = [&](const std::string& feature) {
    return line.substr(0, error) + ": error: " + refusal(toolchain, feature);
  };
  const bool lacks_header = says("file not found") || says("No such file");
  const bool lacks_name = says("undeclared") || says("not declared") || says("not been declared") ||
                          says("unknown type name") || says("does not name a type") || says("member named");
  size_t subject = lacks_header ? (starts_with(message, "'") ? 0 : std::string::npos) : message.find_first_of("'\x98");
  // g++ names a structure before the member that it lacks.
  if (says("has no member named")) subject = message.find_first_of("'\x98", message.find(" named "));
  subject = subject == std::string::npos ? 0 : subject + 1;
  const std::string name = message.substr(subject, message.find_first_of("'\xe2", subject) - subject);
  for (const Feature& feature : features()) {
    if (!(lacks_header || lacks_name) ||
        !begins_with_any(message.substr(subject), lacks_header ? feature.headers : feature.symbols)) {
      continue;
    }
    if (!feature.is_of_cccl) return refuse(feature.name) + (lacks_name ? " ('" + name + "' is part of it)" : "");
    if (is_rocm) return line.substr(0, error) + ": error: " + refusal_by_rocm(feature.name);
    // Its releases differ in their headers.
    if (has_cccl(toolchain)) return std::nullopt;
    return line.substr(0, error) + ": error: " + feature.name +
           " is part of NVIDIA's CCCL, which was not found. Install libthrust-dev, libcub-dev and libcu++-dev "
           "(conda-forge: cccl) and build Lockstep again, or name a copy with -I";
  }
  if (lacks_name && begins_with_any(message.substr(subject), toolchain.library_prefixes)) {
    return line.substr(0, error) + ": error: '" + name + "' is not offered on the " + toolchain.backend +
           " backend, or its header is not included; docs/support.md lists what is offered";
  }
  if (says("CUDA's headers need C++") || says(" is not offered on ")) return line;
  if (says("reference to __global__ function") && is_rocm)
    return line.substr(0, error) + ": error: " + refusal_by_rocm("dynamic parallelism");
  // The assembly may also be the host's own, and wrong, so the compiler's words stay.
  const bool is_of_assembly =
      is_from_assembler || says(" in asm") || says("put constraint") || says("asm'") || says("asm\xe2\x80\x99");
  if (is_of_assembly && is_rocm) {
    return line.substr(0, error) + ": error: " + refusal_by_rocm("inline PTX") + " (" + message + ")";
  }
  return std::nullopt;
}

// For the error of a header that hides CCCL on hip. `includers` lead from the source to that header.
std::optional<std::string> refuse_cccl(const Words& includers) {
  for (size_t i = 1; i < includers.size(); ++i) {
    for (const Feature& feature : features()) {
      const auto lies_in = [&](const char* folder) {
        return includers[i].find(folder + feature.headers[0]) != std::string::npos;
      };
      if (feature.is_of_cccl && (lies_in("/usr/include/") || lies_in("/usr/local/include/") || lies_in("cccl/"))) {
        return includers[i - 1] + ": error: " + refusal_by_rocm(feature.name);
      }
    }
  }
  return std::nullopt;
}

// clang lists the files that led to an error from the source on. g++ lists them towards it, and indents.
void note_includer(const std::string& line, Words& includers) {
  const size_t from = line.find(" from ");
  const bool is_indented = from != std::string::npos && line.find_first_not_of(' ') == from + 1;
  if (!is_indented && !starts_with(line, "In file included from ")) return includers.clear();
  includers.insert(is_indented ? includers.begin() : includers.end(), line.substr(from + 6, line.size() - from - 7));
}

std::optional<std::string> explain(const Toolchain& toolchain, const CompilerOutcome& outcome) {
  const std::string& messages = outcome.messages;
  std::istringstream lines(without_colours(messages));
  const bool is_from_assembler =
      messages.find("<inline asm>") != std::string::npos || messages.find("Assembler messages:") != std::string::npos;
  Words includers;
  for (std::string line; std::getline(lines, line); note_includer(line, includers)) {
    if (line.find("CCCL needs PTX") != std::string::npos) return refuse_cccl(includers + Words{line});
    const size_t error = std::min({line.find(": error: "), line.find(": fatal error: "), line.find(": Error: ")});
    if (error != std::string::npos) return explain_error(toolchain, line, error, is_from_assembler, outcome.is_of_rocm);
  }
  return std::nullopt;
}

}  // namespace

CompilerOutcome try_compiler(const Words& command) {
  const TemporaryFolder folder;
  const std::string file = folder.file("messages");
  const int status =
      run_keeping_errors(isatty(STDERR_FILENO) != 0 ? command + Words{"-fdiagnostics-color=always"} : command, file);
  const Words as_hip{"-x", "hip"};
  return {status, read_file(file),
          std::search(command.begin(), command.end(), as_hip.begin(), as_hip.end()) != command.end()};
}

void pass_on(const Toolchain& toolchain, const CompilerOutcome& outcome) {
  const std::optional<std::string> line = outcome.status == 0 ? std::nullopt : explain(toolchain, outcome);
  std::cerr << (line ? *line + '\n' : outcome.messages);
  if (outcome.status != 0) throw CommandFailed{outcome.status};
}

void refuse_vendor_library(const Toolchain& toolchain, const std::string& name) {
  for (const Feature& feature : features()) {
    if (begins_with_any(name, feature.libraries)) {
      throw std::runtime_error("'-l" + name + "': " + refusal(toolchain, feature.name));
    }
  }
}

}  // namespace lockstep::detail::driver
