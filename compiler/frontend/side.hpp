// The two sides of a file: what each does to the syntax tree before clang makes code of it, and to that code.
#pragma once

#include <clang/Sema/Sema.h>

#include "kernels.hpp"

namespace lockstep::detail::frontend {

struct File {
  Sema& sema;
  CodeGenerator& generator;
  Declarations declarations;
  std::vector<Kernel> kernels;
  bool is_relocatable;  // -rdc

  // Hands the generator all that the parser has found.
  llvm::function_ref<void()> replay;
};

// Both leave the generator with a finished module, unless they report an error.
void warn_of_narrowed_lanes(const File& file);
void generate_host_side(File& file);
void generate_device_side(File& file);

// What the device's module is sure to need of the host's, or of a GPU, as errors.
void check_device_side(const File& file, llvm::Module& module);

// The declaration that the generator has made this of, if any.
template <class Kind>
const Kind* source_of(const File& file, const llvm::GlobalValue& value) {
  return dyn_cast_or_null<Kind>(file.generator.GetDeclForMangledName(value.getName()));
}

// Erases the annotations that stood for qualifiers, and then all that nothing needs.
void prune(llvm::Module& module);

}  // namespace lockstep::detail::frontend
