// Programs include this header by habit. What Lockstep offers of it is in cuda_runtime.h. It has no guard, since CCCL
// may include it after the program has.
#include "cuda_runtime.h"

#define CUDA_VERSION CUDART_VERSION

#if defined(CCCL_VERSION) && CCCL_VERSION >= 3001000
#include "../../common/api/driver_names.hpp"
#endif
