// NVRTC, which compiles CUDA source while a program runs. docs/support.md lists its functions.
#pragma once

#include <stdlib.h>

// Programs test for this to learn that NVRTC is declared.
#define __NVRTC_H__

// NOLINTBEGIN(modernize-use-using): C reads this too.
typedef enum nvrtcResult {
#define LOCKSTEP_RESULT(name) name,
#include "lockstep/nvrtc/results.def"
#undef LOCKSTEP_RESULT
} nvrtcResult;

typedef struct _nvrtcProgram* nvrtcProgram;
// NOLINTEND(modernize-use-using)

#include <lockstep/nvrtc/declarations.h>

// CUDA 12's older names.
#define nvrtcGetNVVMSize nvrtcGetLTOIRSize
#define nvrtcGetNVVM nvrtcGetLTOIR

#if defined(__cplusplus) && defined(NVRTC_GET_TYPE_NAME) && NVRTC_GET_TYPE_NAME
#include <cxxabi.h>

#include <string>
#include <typeinfo>

inline nvrtcResult nvrtcGetTypeName(const std::type_info& type, std::string* name) {
  char* const text = abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr);
  if (text == nullptr) return NVRTC_ERROR_INTERNAL_ERROR;
  *name = text;
  free(text);
  return NVRTC_SUCCESS;
}

// typeid drops const and references, but not from a template's argument.
template <class T>
struct lockstep_named_type {};

template <class T>
nvrtcResult nvrtcGetTypeName(std::string* name) {
  const nvrtcResult result = nvrtcGetTypeName(typeid(lockstep_named_type<T>), name);
  if (result == NVRTC_SUCCESS) *name = name->substr(0, name->size() - 1).substr(name->find('<') + 1);
  return result;
}
#endif
