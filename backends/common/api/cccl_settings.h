// The switches by which CCCL learns what this device lacks.
#pragma once

// Under -dc, an algorithm that a kernel calls would launch kernels. With this the calling thread runs it.
#ifndef CUB_DISABLE_CDP
#define CUB_DISABLE_CDP
#endif

// Where a Makefile names a real toolkit's headers, CCCL would take 6-bit and 4-bit floats from there.
#ifndef CCCL_DISABLE_NVFP6_SUPPORT
#define CCCL_DISABLE_NVFP6_SUPPORT
#endif
