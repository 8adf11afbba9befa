#include "instrument.hpp"

#include <sstream>

#include "cccl.hpp"
#include "cursor.hpp"
#include "host_compiler.hpp"
#include "not_offered.hpp"

namespace lockstep::detail::driver {
namespace {

// checker/ defines each of these with the prefix.
bool has_checked_form(const std::string& symbol) {
  return starts_with(symbol, "__tsan_") ||
         contains(split("__ubsan_handle_type_mismatch_v1 lockstep_barrier lockstep_yield lockstep_poll lockstep_ballot "
                        "lockstep_read_lane lockstep_synchronize lockstep_active_lanes lockstep_meet_other_blocks "
                        "lockstep_dynamic_shared lockstep_shared lockstep_shared_offset lockstep_shared_address "
                        "memcpy memmove memset memcmp malloc free _Znwm _Znam _ZdlPv _ZdlPvm "
                        "_ZdaPv _ZdaPvm fread fwrite sincos sincosf modf modff frexp frexpf remquo remquof",
                        " "),
                  symbol);
}

}  // namespace

void refuse_check() {
  throw std::runtime_error("'--check' runs kernels on the CPU; it needs a Lockstep built with -DBACKEND=omp");
}

void require_checker(const Toolchain& toolchain, const Compilation& compilation) {
  if (!compilation.kernels.checks) return;
  if (toolchain.style != Style::host) refuse_check();
  for (const std::string& flag : compilation.flags) {
    if (starts_with(flag, "-fsanitize=")) throw std::runtime_error("'--check' does not combine with '" + flag + "'");
  }
}

Words instrumenting_flags(const std::string& compiler) {
  const Words common = split(
      "-g -O1 -fno-lto -fdata-sections -fsanitize=thread,alignment -U__SANITIZE_THREAD__ -U_FORTIFY_SOURCE "
      "-fno-builtin-memcpy "
      "-fno-builtin-memmove -fno-builtin-memset -fno-builtin-memcmp -fno-builtin-malloc -fno-builtin-free "
      "-fno-optimize-sibling-calls -fno-delete-null-pointer-checks",
      " ");
  if (!is_clang(compiler)) {
    return common +
           split(
               "--param=tsan-distinguish-volatile=1 --param=tsan-instrument-func-entry-exit=0 -Wno-tsan "
               "-finline-small-functions -fexpensive-optimizations -fno-tree-loop-im -fno-tree-sink -fno-thread-jumps "
               "-fno-ipa-reference-addressable -fno-ipa-reference -fno-toplevel-reorder -fno-var-tracking",
               " ");
  }
  Words flags = common + Words{"-gdwarf-4", "-gdwarf-aranges", "-fno-sanitize-thread-func-entry-exit"};
  for (const char* option : {"-tsan-distinguish-volatile", "-tsan-instrument-read-before-write",
                             "-inline-threshold=5000", "-disable-licm-promotion", "-enable-tail-merge=false",
                             "-simplifycfg-sink-common=false", "-simplifycfg-hoist-common=false"}) {
    flags += {"-mllvm", option};
  }
  return flags;
}

// That leaves the real sanitizers usable in other programs, and needs no flag for the linker.
void redirect_calls(const std::string& object) {
  const TemporaryFolder folder;
  const std::string listing = folder.file("symbols"), path = std::filesystem::absolute(object);
  try {
    if (!run_into({"nm", "--undefined-only", "--portability", path}, listing))
      throw std::runtime_error("'--check' needs nm and objcopy, from binutils: " + read_file(listing));
    Words command{"objcopy"};
    std::istringstream lines(read_file(listing));
    for (std::string line; std::getline(lines, line);) {
      const std::string symbol = line.substr(0, line.find(' '));
      if (has_checked_form(symbol)) command += {"--redefine-sym", (symbol + "=lockstep_checked_").append(symbol)};
    }
    run(command + Words{path});
  } catch (...) {
    std::error_code error;
    if (std::filesystem::is_regular_file(path, error)) std::filesystem::remove(path, error);
    throw;
  }
}

void compile_host_code(const Toolchain& toolchain, const Compilation& compilation, const Words& command) {
  const bool checks = compilation.kernels.checks && !compilation.preprocess_only;
  const Words whole = checks ? command + instrumenting_flags(compilation.host_compiler) : command;
  if (const CompilerOutcome outcome = try_compiler(whole); needs_newer_standard(whole, outcome)) {
    run_compiler(toolchain, whole + Words{standard_for_cccl});
    note_newer_standard(compilation);
  } else {
    pass_on(toolchain, outcome);
  }
  if (checks) redirect_calls(compilation.output);
}

}  // namespace lockstep::detail::driver
