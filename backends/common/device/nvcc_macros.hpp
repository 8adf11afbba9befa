// The macros by which programs and build systems know nvcc. The includer defines CUDART_VERSION.
#pragma once

// Tells this from the real nvcc.
#define __LOCKSTEP_NVCC__ 1

#ifndef __NVCC__
#define __NVCC__ 1
#endif
#if CUDART_VERSION >= 13000
#define __CUDACC_VER_MAJOR__ 13
#else
#define __CUDACC_VER_MAJOR__ 12
#endif
#define __CUDACC_VER_MINOR__ (CUDART_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDACC_RELAXED_CONSTEXPR__ 1

// These ask for the lambdas that nvcc wraps in a type of its own. Here every lambda keeps its type, and all its
// abilities.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false
