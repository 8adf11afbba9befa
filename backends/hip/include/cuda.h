// CUDA's <cuda.h>. <cuda_runtime.h> declares all that is offered of it. It has no guard, since CCCL may include it
// after the program has.
#include <cuda_runtime.h>

#ifdef __HIP_PLATFORM_NVIDIA__
#include_next <cuda.h>
#elif defined(CCCL_VERSION) && CCCL_VERSION >= 3001000
#include "../../common/api/driver_names.hpp"
#endif
