// CUDA's <host_defines.h>. <cuda_runtime.h> declares all that is offered of it, and says why there is no guard.
#include <cuda_runtime.h>

#ifdef __HIP_PLATFORM_NVIDIA__
#include_next <host_defines.h>
#endif
