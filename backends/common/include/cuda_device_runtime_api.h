// The part of the runtime API that kernels may call. Every .cu file has it already.
#pragma once

#include <cuda_runtime.h>
