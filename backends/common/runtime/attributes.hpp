// A device's attributes, which are members of its properties.
#pragma once

#include "calls.hpp"

namespace lockstep::detail::runtime {

inline int attribute_of(const cudaDeviceProp& properties, cudaDeviceAttr attribute) {
  switch (attribute) {
#define LOCKSTEP_ATTRIBUTE(name, code, member) \
  case name: return static_cast<int>(properties.member);
#include "../api/attributes.def"
#undef LOCKSTEP_ATTRIBUTE
  }
  throw Failure{cudaErrorInvalidValue};
}

}  // namespace lockstep::detail::runtime
