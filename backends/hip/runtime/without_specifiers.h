// Undefines CUDA's specifiers, which HIP's headers and Lockstep's each define in their own way. It has no guard.
#undef __host__
#undef __device__
#undef __global__
#undef __shared__
#undef __constant__
#undef __managed__
#undef __forceinline__
#undef __align__
#ifdef __CUDACC__
#undef __noinline__
#endif
