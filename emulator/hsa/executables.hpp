// Executables, which hold code objects, and the kernels in them.
#pragma once

#include "code_object.hpp"

namespace lockstep::emulator {

struct Kernel {
  std::string name;  // As the source spells it.
  std::shared_ptr<CodeObject> object;
};

// Its object is null if no loaded kernel has this descriptor.
Kernel find_kernel(uint64_t descriptor);

}  // namespace lockstep::emulator
