// Asks the CPU what it can run. Uses no template: the linker might take its code from a file that needs more.
#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "../device/file.hpp"
#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__aarch64__)
#include <sys/auxv.h>
#endif

namespace lockstep::detail {
namespace {

#if defined(__x86_64__)
enum Register { eax, ebx, ecx, edx };
enum State : unsigned { none = 0, ymm = 0x6, zmm = 0xe6 };

bool has_bit(unsigned leaf, unsigned subleaf, Register word, unsigned bit) {
  // Each cpuid leaves a virtual machine, so the last answer is kept.
  static unsigned words[4], asked[2];
  if (asked[0] != leaf || asked[1] != subleaf) {
    if (__get_cpuid_count(leaf, subleaf, &words[eax], &words[ebx], &words[ecx], &words[edx]) == 0) return false;
    asked[0] = leaf;
    asked[1] = subleaf;
  }
  return (words[word] >> bit & 1) != 0;
}

unsigned saved_state() {
  unsigned low = 0, high = 0;
  if (has_bit(1, 0, ecx, 27)) asm volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return low;
}

bool has(unsigned leaf, unsigned subleaf, Register word, unsigned bit, State state) {
  static const unsigned saved = saved_state();
  return has_bit(leaf, subleaf, word, bit) && (saved & state) == state;
}
#elif defined(__aarch64__)
bool has(unsigned long word, unsigned bit) { return (getauxval(word) >> bit & 1) != 0; }
#endif

}  // namespace

void require_instruction_set([[maybe_unused]] const char* macros) {
  static char checked[1024];
  if (std::strcmp(checked, macros) == 0) return;
  std::snprintf(checked, sizeof checked, "%s", macros);
  char lacking[512] = "";
  [[maybe_unused]] const auto next = [&](const char* name, auto is_present) {
    if (macros[0] == '1' && !is_present()) {
      const size_t used = std::strlen(lacking);
      std::snprintf(lacking + used, sizeof lacking - used, "%s%s", used == 0 ? "" : ", ", name);
    }
    macros = std::strchr(macros, ' ') + 1;
  };
#define LOCKSTEP_FEATURE(macro, name, ...) next(name, [] { return has(__VA_ARGS__); });
#include "../include/cpu_features.def"
#undef LOCKSTEP_FEATURE
  if (lacking[0] == '\0') return;
  std::fprintf(stderr,
               "lockstep: this program was built for a CPU with %s, which this one lacks. Build it on this machine, or "
               "name an instruction set that both have with lockstep-cc -march=... (CMake: -DLOCKSTEP_CPU_ARCH=...).\n",
               lacking);
  _exit(1);
}

}  // namespace lockstep::detail
