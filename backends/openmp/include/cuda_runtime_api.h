// The functions of CUDA's runtime API that the omp backend has.
#pragma once

#include "driver_types.h"
#include "lockstep/backend/rehearsal.h"
#include "texture_types.h"

#include "../../common/api/functions.h"

// The twins that this asks for are C++ overloads.
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#include "cuda_runtime.h"
#endif
