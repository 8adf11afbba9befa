// Stops a program as it loads, if its processor lacks instructions that the machine is compiled for.

#include <cstdio>
#include <cstdlib>

namespace {

[[gnu::constructor]] void check_host() {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")) return;
  std::fputs("lockstep: the emulator needs a processor with AVX2, FMA and BMI2, and this one lacks some.\n", stderr);
  std::_Exit(1);
}

}  // namespace
