// Refuses an object that NVIDIA's nvcc has compiled. Each of those registers its kernels by this call.
#include "refusal.hpp"

LOCKSTEP_REFUSE_SYMBOL(__cudaRegisterFatBinary,
                       "Lockstep: an object or a static library was compiled by the NVIDIA nvcc, so its kernels cannot "
                       "run here. Build it again with lockstep-cc")
