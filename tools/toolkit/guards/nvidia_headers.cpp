// Refuses the calls that go wrong from a file that was compiled with NVIDIA's headers.
#include "refusal.hpp"

#define LOCKSTEP_OWN_SYMBOL(name, symbol)                                                                \
  LOCKSTEP_REFUSE_SYMBOL(                                                                                \
      name,                                                                                              \
      "Lockstep: a file was compiled with the headers of the NVIDIA CUDA Toolkit, and calls a function " \
      "that has other parameters here. Compile it with lockstep-cc, or without that include folder")
#include "backends/common/api/own_symbols.def"
