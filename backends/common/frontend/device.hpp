// What CUDA gives every .cu file without an #include, where Lockstep's own front end reads it.
#pragma once

// Programs rely on nvcc to include these.
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>
#include <type_traits>
#include <utility>

#include "../device/images.hpp"
#include "../device/nvcc_macros.hpp"
#include "builtins.hpp"
#include "check.hpp"
#include "library.hpp"
#include "repairs.hpp"
#include "spaces.hpp"
#include "synchronization.hpp"

#ifndef __LOCKSTEP_WAVEFRONT_SOURCE__
#include "maskless_warp.hpp"
#endif

#ifdef __CUDA_ARCH__
#include "ptx.hpp"
#endif
