// Which side each function and variable of a file belongs to, as the dialect pass has marked them.
#pragma once

#include "clang.hpp"

namespace lockstep::detail::frontend {

// As under nvcc, a qualifier on any declaration of a thing, or of its template, holds for all of them.
const AnnotateAttr* find_qualifier(const Decl& declaration, StringRef word);
inline bool has(const Decl& declaration, StringRef word) { return find_qualifier(declaration, word) != nullptr; }

inline bool is_kernel(const FunctionDecl& function) { return has(function, "__global__"); }
inline bool is_for_device(const FunctionDecl& function) { return is_kernel(function) || has(function, "__device__"); }
bool is_only_for_device(const FunctionDecl& function);

// Whether a system header declares it, and the file does not define it.
bool is_library_function(const FunctionDecl& function);

// __shared__, __managed__, __constant__ or __device__. Empty for any other variable.
StringRef space_of(const VarDecl& variable);

// All that a file declares or instantiates, in functions too, apart from templates themselves.
struct Declarations {
  explicit Declarations(TranslationUnitDecl& file);

  std::vector<FunctionDecl*> functions;
  std::vector<VarDecl*> variables;  // Those that outlive a call.
  std::vector<CXXRecordDecl*> dynamic_classes;
};

// Reports what nvcc refuses too, and leaves each __shared__ variable with neither constructor nor destructor.
void settle_qualifiers(const Declarations& declarations);

}  // namespace lockstep::detail::frontend
