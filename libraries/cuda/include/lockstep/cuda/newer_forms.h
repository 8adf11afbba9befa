// The functions whose parameters changed in CUDA 13. C++ gets both forms, and C the one of its CUDA_VERSION.
#pragma once

// This one takes both in C too, by the number of arguments.
#undef cuCtxCreate
#define LOCKSTEP_FIFTH(first, second, third, fourth, fifth, ...) fifth
#define cuCtxCreate(...) LOCKSTEP_FIFTH(__VA_ARGS__, cuCtxCreate_v4, cuCtxCreate_v2, )(__VA_ARGS__)

// CUDA 12.0 renamed this one, with no _v2.
#define cuGraphInstantiate cuGraphInstantiateWithFlags

#include <lockstep/cuda/overloads.h>
