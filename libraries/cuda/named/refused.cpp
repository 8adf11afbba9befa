// Functions that are not offered, but without whose symbols a binary would not start: texture references, graphics, and
// the private tables through which NVIDIA's own libraries use their driver.
#define LOCKSTEP_DEFINES_DRIVER
#include <cuda.h>

#include <cstdio>

namespace {

CUresult refuse(const char* name) {
  std::fprintf(stderr, "lockstep: %s is not offered on this backend; docs/driver-api.md lists what is.\n", name);
  return CUDA_ERROR_NOT_SUPPORTED;
}

}  // namespace

#define LOCKSTEP_REFUSE(name) \
  extern "C" CUresult name() { return refuse(#name); }

LOCKSTEP_REFUSE(cuGetExportTable)
LOCKSTEP_REFUSE(cuProfilerInitialize)
LOCKSTEP_REFUSE(cuMemcpyDtoDAsync)  // Without _v2 it takes addresses of 32 bits.
LOCKSTEP_REFUSE(cuModuleGetTexRef)
LOCKSTEP_REFUSE(cuModuleGetSurfRef)
LOCKSTEP_REFUSE(cuParamSetTexRef)
LOCKSTEP_REFUSE(cuSurfRefGetArray)
LOCKSTEP_REFUSE(cuSurfRefSetArray)
LOCKSTEP_REFUSE(cuTexRefCreate)
LOCKSTEP_REFUSE(cuTexRefDestroy)
LOCKSTEP_REFUSE(cuTexRefGetAddressMode)
LOCKSTEP_REFUSE(cuTexRefGetAddress_v2)
LOCKSTEP_REFUSE(cuTexRefGetArray)
LOCKSTEP_REFUSE(cuTexRefGetFilterMode)
LOCKSTEP_REFUSE(cuTexRefGetFlags)
LOCKSTEP_REFUSE(cuTexRefGetFormat)
LOCKSTEP_REFUSE(cuTexRefSetAddress2D_v3)
LOCKSTEP_REFUSE(cuTexRefSetAddressMode)
LOCKSTEP_REFUSE(cuTexRefSetAddress_v2)
LOCKSTEP_REFUSE(cuTexRefSetArray)
LOCKSTEP_REFUSE(cuTexRefSetFilterMode)
LOCKSTEP_REFUSE(cuTexRefSetFlags)
LOCKSTEP_REFUSE(cuTexRefSetFormat)
LOCKSTEP_REFUSE(cuGraphicsMapResources)
LOCKSTEP_REFUSE(cuGraphicsUnmapResources)
LOCKSTEP_REFUSE(cuGraphicsResourceGetMappedPointer_v2)
LOCKSTEP_REFUSE(cuGraphicsResourceSetMapFlags)
LOCKSTEP_REFUSE(cuGraphicsResourceSetMapFlags_v2)
LOCKSTEP_REFUSE(cuGraphicsSubResourceGetMappedArray)
LOCKSTEP_REFUSE(cuGraphicsUnregisterResource)
