// Defines the functions that name and describe an error. The includer defines LOCKSTEP_NO_DEVICE.

namespace {

struct ErrorText {
  const char* name;
  const char* description;
};

ErrorText text_of(cudaError_t error) {
  switch (error) {
#define LOCKSTEP_ERROR(name, code, description) \
  case name: return {#name, description};
#include "../api/errors.def"
#undef LOCKSTEP_ERROR
  }
  return {"unrecognized error code", "unrecognized error code"};
}

}  // namespace

const char* cudaGetErrorName(cudaError_t error) { return text_of(error).name; }

const char* cudaGetErrorString(cudaError_t error) { return text_of(error).description; }
