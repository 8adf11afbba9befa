// The runtime API's libraries: kernels and variables that a program loads while it runs.
#pragma once

// NOLINTBEGIN(modernize-use-using): C reads this too.
typedef struct CUlib_st* cudaLibrary_t;
// The calls that take a kernel take one of these as well.
typedef struct CUkern_st* cudaKernel_t;

typedef enum cudaJitOption {
  cudaJitMaxRegisters = 0,
  cudaJitThreadsPerBlock = 1,
  cudaJitWallTime = 2,
  cudaJitInfoLogBuffer = 3,
  cudaJitInfoLogBufferSizeBytes = 4,
  cudaJitErrorLogBuffer = 5,
  cudaJitErrorLogBufferSizeBytes = 6,
  cudaJitOptimizationLevel = 7,
  cudaJitFallbackStrategy = 10,
  cudaJitGenerateDebugInfo = 11,
  cudaJitLogVerbose = 12,
  cudaJitGenerateLineInfo = 13,
  cudaJitCacheMode = 14,
  cudaJitPositionIndependentCode = 30,
  cudaJitMinCtaPerSm = 31,
  cudaJitMaxThreadsPerBlock = 32,
  cudaJitOverrideDirectiveValues = 33
} cudaJitOption;

typedef enum cudaJit_CacheMode { cudaJitCacheOptionNone, cudaJitCacheOptionCG, cudaJitCacheOptionCA } cudaJit_CacheMode;
typedef enum cudaJit_Fallback { cudaPreferPtx, cudaPreferBinary } cudaJit_Fallback;
typedef enum cudaLibraryOption {
  cudaLibraryHostUniversalFunctionAndDataTable,
  cudaLibraryBinaryIsPreserved
} cudaLibraryOption;
// NOLINTEND(modernize-use-using)

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* image, cudaJitOption* jit_options,
                                void** jit_values, unsigned jit_count, cudaLibraryOption* options, void** values,
                                unsigned count);
cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t* library, const char* file, cudaJitOption* jit_options,
                                    void** jit_values, unsigned jit_count, cudaLibraryOption* options, void** values,
                                    unsigned count);
cudaError_t cudaLibraryUnload(cudaLibrary_t library);
cudaError_t cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library, const char* name);
cudaError_t cudaLibraryGetKernelCount(unsigned* count, cudaLibrary_t library);
cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t* kernels, unsigned room, cudaLibrary_t library);
cudaError_t cudaLibraryGetGlobal(void** pointer, size_t* bytes, cudaLibrary_t library, const char* name);
cudaError_t cudaLibraryGetManaged(void** pointer, size_t* bytes, cudaLibrary_t library, const char* name);
cudaError_t cudaLibraryGetUnifiedFunction(void** function, cudaLibrary_t library, const char* name);
cudaError_t cudaGetKernel(cudaKernel_t* kernel, const void* function);
cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attribute, int value, int device);

#ifdef __cplusplus
}

// A program may include CUDA's C headers within extern "C".
extern "C++" {
template <class Function>
cudaError_t cudaGetKernel(cudaKernel_t* kernel, Function* function) {
  return cudaGetKernel(kernel, (const void*)function);
}
template <class T>
cudaError_t cudaLibraryGetGlobal(T** pointer, size_t* bytes, cudaLibrary_t library, const char* name) {
  return cudaLibraryGetGlobal((void**)pointer, bytes, library, name);
}
template <class T>
cudaError_t cudaLibraryGetManaged(T** pointer, size_t* bytes, cudaLibrary_t library, const char* name) {
  return cudaLibraryGetManaged((void**)pointer, bytes, library, name);
}
template <class T>
cudaError_t cudaLibraryGetUnifiedFunction(T** function, cudaLibrary_t library, const char* name) {
  return cudaLibraryGetUnifiedFunction((void**)function, library, name);
}
}
#endif
