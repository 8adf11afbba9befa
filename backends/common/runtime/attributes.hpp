// A device's attributes, which are members of its properties.
#pragma once

#include "calls.hpp"

namespace lockstep::detail::runtime {

// What omp and hip answer alike. A device belongs to no NUMA node in particular.
inline void describe_sharing(cudaDeviceProp& device) {
  device.hostRegisterReadOnlySupported = device.ipcEventSupported = 1;
  device.memoryPoolSupportedHandleTypes = cudaMemHandleTypePosixFileDescriptor;
  device.deviceNumaId = device.hostNumaId = -1;
}

inline int attribute_of(const cudaDeviceProp& properties, cudaDeviceAttr attribute) {
  // NOLINTBEGIN(bugprone-branch-clone): a table's rows may be alike.
  switch (attribute) {
#define LOCKSTEP_ATTRIBUTE(name, code, member) \
  case name: return static_cast<int>(properties.member);
#define LOCKSTEP_FIXED_ATTRIBUTE(name, code, value) \
  case name: return value;
#include "../api/attributes.def"
#undef LOCKSTEP_ATTRIBUTE
  }
  // NOLINTEND(bugprone-branch-clone)
  throw Failure{cudaErrorInvalidValue};
}

}  // namespace lockstep::detail::runtime
